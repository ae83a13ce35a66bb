// The softmax family.
#pragma once

#include "ndview/ops/softmax/engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define NDVIEW_COMPILE(T)                                                     \
  template void run_softmax<T, false>(const AxisCall&, double, bool);         \
  template void run_softmax<T, true>(const AxisCall&, double, bool);          \
  template void run_softmax_rows<T, false>(T*, const T*, Rows, double, bool); \
  template void run_softmax_rows<T, true>(T*, const T*, Rows, double, bool);  \
  template void run_logsumexp<T>(const AxisCall&);                            \
  template void run_logsumexp_rows<T>(T*, const T*, Rows);                    \
  template void run_softmax_of_picked<T>(const AxisCall&, double, bool)
// NOLINTEND(bugprone-macro-parentheses)

NDVIEW_COMPILE(float);
NDVIEW_COMPILE(double);
NDVIEW_COMPILE(float16);
NDVIEW_COMPILE(bfloat16);
NDVIEW_COMPILE(float8_e4m3fn);
NDVIEW_COMPILE(float8_e4m3fnuz);
NDVIEW_COMPILE(float8_e5m2);
NDVIEW_COMPILE(float8_e5m2fnuz);

#undef NDVIEW_COMPILE

}  // namespace ndv::detail::inline NDVIEW_COMPILED
