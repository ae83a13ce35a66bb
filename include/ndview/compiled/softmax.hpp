// The softmax family.
#pragma once

#include "ndview/ops/softmax/totals_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define NDVIEW_COMPILE_TOTALS(T, R)                                                          \
  template void run_logsumexp<T, R>(const AxisCall&);                                        \
  template void run_logsumexp_rows<T, R>(R*, const T*, Rows);                                \
  template void run_cross_entropy<T, R>(const AxisCall&, index_t (*)(const void*), index_t); \
  template void run_softmax_of_picked<T, R>(const AxisCall&, double, bool)

#define NDVIEW_COMPILE(T)                                                     \
  template void run_softmax<T, false>(const AxisCall&, double, bool);         \
  template void run_softmax<T, true>(const AxisCall&, double, bool);          \
  template void run_softmax_rows<T, false>(T*, const T*, Rows, double, bool); \
  template void run_softmax_rows<T, true>(T*, const T*, Rows, double, bool);  \
  template void run_usual_softmax_row<T, false>(T*, const T*, index_t);       \
  template void run_usual_softmax_row<T, true>(T*, const T*, index_t);        \
  NDVIEW_COMPILE_TOTALS(T, T)

#define NDVIEW_COMPILE_NARROW(T)                                               \
  NDVIEW_COMPILE(T);                                                           \
  template void run_widening_softmax<T, false>(const AxisCall&, double, bool); \
  template void run_widening_softmax<T, true>(const AxisCall&, double, bool);  \
  NDVIEW_COMPILE_TOTALS(T, float)
// NOLINTEND(bugprone-macro-parentheses)

NDVIEW_COMPILE(float);
NDVIEW_COMPILE(double);
NDVIEW_COMPILE_NARROW(float16);
NDVIEW_COMPILE_NARROW(bfloat16);
NDVIEW_COMPILE_NARROW(float8_e4m3fn);
NDVIEW_COMPILE_NARROW(float8_e4m3fnuz);
NDVIEW_COMPILE_NARROW(float8_e5m2);
NDVIEW_COMPILE_NARROW(float8_e5m2fnuz);

#undef NDVIEW_COMPILE_NARROW
#undef NDVIEW_COMPILE
#undef NDVIEW_COMPILE_TOTALS

}  // namespace ndv::detail::inline NDVIEW_COMPILED
