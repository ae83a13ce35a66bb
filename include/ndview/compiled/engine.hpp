// The element-wise engine, and the vector casts.
#pragma once

#include "ndview/engine/convert_engine.hpp"
#include "ndview/engine/map_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template void run_vector_cast(float*, const float16*, index_t);
template void run_vector_cast(float*, const bfloat16*, index_t);
template void run_vector_cast(float*, const std::int8_t*, index_t);
template void run_vector_cast(float*, const std::uint8_t*, index_t);
template void run_vector_cast(float16*, const float*, index_t);
template void run_vector_cast(bfloat16*, const float*, index_t);
template void run_vector_cast(std::int8_t*, const float*, index_t);
template void run_vector_cast(std::uint8_t*, const float*, index_t);
template void run_vector_cast(std::int32_t*, const std::int8_t*, index_t);
template void run_vector_cast(std::int32_t*, const std::int16_t*, index_t);
template void run_vector_cast(std::int32_t*, const std::uint8_t*, index_t);
template void run_vector_cast(std::int32_t*, const std::uint16_t*, index_t);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
