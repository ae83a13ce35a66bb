// vecdot: the dot products of lanes, as in comparing embeddings. It needs no Eigen.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/reduce_options.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/apply.hpp"
#include "ndview/ops/reduce/paired_sum.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Floating T>
void sum_products(compute_t<T>* totals, const PanelShape& shape, const Panel<const T>& a,
                  const Panel<const T>& b) {
  using F = compute_t<T>;
  const auto scale = [&](F* tile, const PanelShape& part, index_t block, index_t row,
                         index_t column) {
    alignas(cache_line_bytes) F factors[paired_tile_size<F>];
    stage(factors, part, b.from(block, row, column));
    kernel_of<formula::Multiply, F>()(
        {1, part.blocks * part.block_size(), tile, 0, {{tile, 0, false}, {factors, 0, false}}});
  };
  VectorFold<T>().template fold_tiles<paired_tile_size<F>>(totals, shape, a, false, scale);
}

/// The dot product of two lanes, given that the quick way came to `result`, which is not finite.
template <Floating T>
double careful_dot(double result, const TensorView<const T, 1>& a,
                   const TensorView<const T, 1>& b) {
  for (index_t i = 0, length = a.size(); i < length; ++i) {
    const T x = a.data()[i * a.stride(0)];
    const T y = b.data()[i * b.stride(0)];
    if (is_nan(result) ? is_nan(x) || is_nan(y) : !is_finite(x) || !is_finite(y)) return result;
  }
  return wide_sum(0, a.size(), [&](index_t i) { return WideFloat(a(i)) * WideFloat(b(i)); })
      .value();
}

template <Floating T>
Tensor<T> dot_products(const char* operation, const TensorView<const T>& a,
                       const TensorView<const T>& b, index_t axis, const ReduceOptions& options) {
  if (a.shape()[checked_axis(operation, a.shape(), axis)] !=
          b.shape()[checked_axis(operation, b.shape(), axis)] ||
      (axis >= 0 && a.rank() != b.rank())) {
    fail(ErrorKind::shape, operation,
         {"shapes ", a.shape(), " and ", b.shape(), " do not share axis ", axis,
          a.rank() != b.rank() && axis >= 0 ? "; count it from the end" : ""});
  }
  const Shape shape = common_shape(operation, {&a.shape(), &b.shape()});
  const int along = checked_axis(operation, shape, axis);
  const Shape result = reduced_shape(shape, along, options.keepdims);

  // The planner follows the memory of the first, so that is the one which is repeated less.
  const auto first = (a.size() < b.size() ? b : a).broadcast_to(shape);
  const auto second = (a.size() < b.size() ? a : b).broadcast_to(shape);
  if (first.empty()) return zeros<T>(result);
  const auto sums = paired_sums<T, T>(operation, result, first, second.data(), layout_of(second),
                                      along, options.executor, sum_products<T>);
  if (!all_finite(sums)) recompute_non_finite(sums, first, second, along, careful_dot<T>);
  return in_type<T>(sums);
}

template <class Out, ArrayLike A, ArrayLike B>
auto write_vecdot(const char* operation, const Out& out, const A& a, const B& b, index_t axis,
                  const ReduceOptions& options) {
  using T = shared_t<A, B>;
  require_elements<Takes::floats, T>();
  return deliver(operation, out, dot_products<T>(operation, as_view(a), as_view(b), axis, options));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The dot product of each lane of `a` along `axis` with that of `b`, summed pairwise. The other
/// axes broadcast, so `vecdot(corpus, query)` compares one vector with every row.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> vecdot(const A& a, const B& b, Index axis = -1,
                                                const ReduceOptions& options = {}) {
  return detail::write_vecdot("vecdot", detail::NewTensor(), a, b, axis, options);
}

/// `vecdot` along the last axis.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> vecdot(const A& a, const B& b,
                                                const ReduceOptions& options) {
  return vecdot(a, b, -1, options);
}

/// `vecdot`, written to `out`. It allocates the sums.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void vecdot_into(const Out& out, const A& a, const B& b, Index axis = -1,
                 const ReduceOptions& options = {}) {
  detail::write_vecdot("vecdot_into", out, a, b, axis, options);
}

/// `vecdot_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void vecdot_into(const Out& out, const A& a, const B& b, const ReduceOptions& options) {
  vecdot_into(out, a, b, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
