// argmax, argmin and top-k.
#pragma once

#include "ndview/ops/ranking/argmax_engine.hpp"
#include "ndview/ops/ranking/topk_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define NDVIEW_COMPILE(T)                                       \
  template void run_argmax<T, true>(const AxisCall&, bool);     \
  template void run_argmax<T, false>(const AxisCall&, bool);    \
  template index_t run_argmax_row<T, true>(const T*, index_t);  \
  template index_t run_argmax_row<T, false>(const T*, index_t); \
  template index_t try_argmax_row<T, true>(const T*, index_t);  \
  template index_t try_argmax_row<T, false>(const T*, index_t); \
  template void run_topk<T>(const AxisCall&, index_t, bool)
// NOLINTEND(bugprone-macro-parentheses)

NDVIEW_COMPILE(float);
NDVIEW_COMPILE(double);
NDVIEW_COMPILE(float16);
NDVIEW_COMPILE(bfloat16);
NDVIEW_COMPILE(float8_e4m3fn);
NDVIEW_COMPILE(float8_e4m3fnuz);
NDVIEW_COMPILE(float8_e5m2);
NDVIEW_COMPILE(float8_e5m2fnuz);
NDVIEW_COMPILE(std::int8_t);
NDVIEW_COMPILE(std::int16_t);
NDVIEW_COMPILE(std::int32_t);
NDVIEW_COMPILE(std::int64_t);
NDVIEW_COMPILE(std::uint8_t);
NDVIEW_COMPILE(std::uint16_t);
NDVIEW_COMPILE(std::uint32_t);
NDVIEW_COMPILE(std::uint64_t);

#undef NDVIEW_COMPILE

}  // namespace ndv::detail::inline NDVIEW_COMPILED
