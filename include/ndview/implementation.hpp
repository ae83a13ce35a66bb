// Compiles the kernels once for a whole project. Define NDVIEW_SEPARATE_COMPILATION in every file
// that includes ndview, and include this header in exactly one of them. The others then see neither
// the kernels nor xsimd.
#pragma once

#ifndef NDVIEW_SEPARATE_COMPILATION
#error "define NDVIEW_SEPARATE_COMPILATION for every file of the project, this one too"
#endif

#include <cstdint>

#include "ndview/ops/engine/argmax.hpp"
#include "ndview/ops/engine/cast.hpp"
#include "ndview/ops/engine/softmax.hpp"
#include "ndview/ops/engine/topk.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define NDVIEW_COMPILE_ORDERED(T)                            \
  template void run_argmax<T, true>(const AxisCall&, bool);  \
  template void run_argmax<T, false>(const AxisCall&, bool); \
  template void run_topk<T>(const AxisCall&, index_t, bool)

#define NDVIEW_COMPILE_FLOATING(T)                                            \
  template void run_softmax<T, false>(const AxisCall&, SoftmaxParameters);    \
  template void run_softmax<T, true>(const AxisCall&, SoftmaxParameters);     \
  template void run_logsumexp<T>(const AxisCall&);                            \
  template void run_softmax_of_picked<T>(const AxisCall&, SoftmaxParameters); \
  NDVIEW_COMPILE_ORDERED(T)

#define NDVIEW_COMPILE_CAST(To, From) template void run_vector_cast(To*, const From*, index_t)

#define NDVIEW_COMPILE_FLOAT_CASTS(T) \
  NDVIEW_COMPILE_CAST(float, T);      \
  NDVIEW_COMPILE_CAST(T, float)
// NOLINTEND(bugprone-macro-parentheses)

NDVIEW_COMPILE_FLOAT_CASTS(float16);
NDVIEW_COMPILE_FLOAT_CASTS(bfloat16);
NDVIEW_COMPILE_FLOAT_CASTS(std::int8_t);
NDVIEW_COMPILE_FLOAT_CASTS(std::uint8_t);
NDVIEW_COMPILE_CAST(std::int32_t, std::int8_t);
NDVIEW_COMPILE_CAST(std::int32_t, std::uint8_t);
NDVIEW_COMPILE_CAST(std::int32_t, std::int16_t);
NDVIEW_COMPILE_CAST(std::int32_t, std::uint16_t);

NDVIEW_COMPILE_FLOATING(float);
NDVIEW_COMPILE_FLOATING(double);
NDVIEW_COMPILE_FLOATING(float16);
NDVIEW_COMPILE_FLOATING(bfloat16);
NDVIEW_COMPILE_FLOATING(float8_e4m3fn);
NDVIEW_COMPILE_FLOATING(float8_e4m3fnuz);
NDVIEW_COMPILE_FLOATING(float8_e5m2);
NDVIEW_COMPILE_FLOATING(float8_e5m2fnuz);

NDVIEW_COMPILE_ORDERED(std::int8_t);
NDVIEW_COMPILE_ORDERED(std::int16_t);
NDVIEW_COMPILE_ORDERED(std::int32_t);
NDVIEW_COMPILE_ORDERED(std::int64_t);
NDVIEW_COMPILE_ORDERED(std::uint8_t);
NDVIEW_COMPILE_ORDERED(std::uint16_t);
NDVIEW_COMPILE_ORDERED(std::uint32_t);
NDVIEW_COMPILE_ORDERED(std::uint64_t);

#undef NDVIEW_COMPILE_ORDERED
#undef NDVIEW_COMPILE_FLOATING
#undef NDVIEW_COMPILE_CAST
#undef NDVIEW_COMPILE_FLOAT_CASTS

}  // namespace ndv::detail::inline NDVIEW_BUILD
