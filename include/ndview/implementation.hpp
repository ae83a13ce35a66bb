// Compiles the kernels once for a whole project. Define NDVIEW_SEPARATE_COMPILATION in every file
// that includes ndview, and include this header in exactly one of them. The others then see neither
// the kernels nor xsimd.
#pragma once

#ifndef NDVIEW_SEPARATE_COMPILATION
#error "define NDVIEW_SEPARATE_COMPILATION for every file of the project, this one too"
#endif

#include <cstdint>

#include "ndview/engine/convert_engine.hpp"
#include "ndview/ops/ranking/argmax_engine.hpp"
#include "ndview/ops/ranking/topk_engine.hpp"
#include "ndview/ops/reduce/kernels.hpp"
#include "ndview/ops/softmax/engine.hpp"
#include "ndview/ops/sort/argsort_engine.hpp"
#include "ndview/ops/sort/sort_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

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

#define NDVIEW_COMPILE_FORMULA(name)                                 \
  template void run_formula<Formula::name, float>(const VectorJob&); \
  template void run_formula<Formula::name, double>(const VectorJob&)

#define NDVIEW_COMPILE_COMPARISON(K) template void run_comparison<K>(const VectorJob&, Relation, K)

#define NDVIEW_COMPILE_INTEGER(K)                           \
  template void run_extremes(const FoldJob<K>&, K);         \
  template void run_sort(const AxisCall&, SortOrder<K>);    \
  template void run_argsort(const AxisCall&, SortOrder<K>); \
  NDVIEW_COMPILE_COMPARISON(K)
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

NDVIEW_COMPILE_FORMULA(add);
NDVIEW_COMPILE_FORMULA(subtract);
NDVIEW_COMPILE_FORMULA(multiply);
NDVIEW_COMPILE_FORMULA(divide);
NDVIEW_COMPILE_FORMULA(exp);
NDVIEW_COMPILE_FORMULA(log);
NDVIEW_COMPILE_FORMULA(tanh);
NDVIEW_COMPILE_FORMULA(sigmoid);
NDVIEW_COMPILE_FORMULA(clip);
NDVIEW_COMPILE_FORMULA(where);
NDVIEW_COMPILE_FORMULA(quantize);
NDVIEW_COMPILE_FORMULA(dequantize);

NDVIEW_COMPILE_COMPARISON(float);
NDVIEW_COMPILE_COMPARISON(double);
NDVIEW_COMPILE_INTEGER(std::int8_t);
NDVIEW_COMPILE_INTEGER(std::int16_t);
NDVIEW_COMPILE_INTEGER(std::int32_t);
NDVIEW_COMPILE_INTEGER(std::int64_t);

template void run_formula<Formula::quantize, float, std::int8_t>(const VectorJob&);
template void run_formula<Formula::quantize, float, std::uint8_t>(const VectorJob&);
template void run_formula<Formula::dequantize, float, std::int8_t>(const VectorJob&);
template void run_formula<Formula::dequantize, float, std::uint8_t>(const VectorJob&);
template void run_fold(Fold, const FoldJob<float>&);
template void run_fold(Fold, const FoldJob<double>&);
template index_t run_count_flags(const bool*, index_t);
template index_t run_list_flags(index_t*, const bool*, index_t);

#undef NDVIEW_COMPILE_FORMULA
#undef NDVIEW_COMPILE_COMPARISON
#undef NDVIEW_COMPILE_INTEGER
#undef NDVIEW_COMPILE_ORDERED
#undef NDVIEW_COMPILE_FLOATING
#undef NDVIEW_COMPILE_CAST
#undef NDVIEW_COMPILE_FLOAT_CASTS

}  // namespace ndv::detail::inline NDVIEW_COMPILED
