// var and stddev, in two passes: the mean, and then the squares of the distances from it.
#pragma once

#include <algorithm>
#include <cmath>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/apply.hpp"
#include "ndview/ops/reduce/paired_sum.hpp"
#include "ndview/ops/reduce/sum.hpp"

namespace ndv {

/// The options of `var` and `stddev`.
struct VarianceOptions {
  /// Keeps each reduced axis, with extent 1.
  bool keepdims = false;
  /// Is taken from the count that divides the sum: 0 as in NumPy, or 1 as in PyTorch.
  Index ddof = 0;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

template <VectorFloat F>
void sum_squared_deviations(F* totals, const PanelShape& shape, const Panel<const F>& in,
                            const Panel<const F>& means) {
  const auto centre = [&](F* tile, const PanelShape& part, index_t block, index_t row,
                          index_t column) {
    const MapKernel subtract = kernel_of<formula::Subtract, F>();
    const Panel<const F> mean = means.from(block, row, column);
    if (part.width == 1 && part.length >= widest_vector_bytes) {
      return subtract({part.blocks,
                       part.length,
                       tile,
                       part.length,
                       {{tile, part.length, false}, {mean.data, mean.steps.block, true}}});
    }
    alignas(cache_line_bytes) F repeated[paired_tile_size<F>];
    stage(repeated, part, mean);
    subtract(
        {1, part.blocks * part.block_size(), tile, 0, {{tile, 0, false}, {repeated, 0, false}}});
  };
  VectorFold<F>{Fold::sum_of_squares}.template fold_tiles<paired_tile_size<F>>(totals, shape, in,
                                                                               false, centre);
}

/// For each result, the sum of the squared distances of its elements from their mean.
template <VectorFloat F>
Tensor<F> squared_deviations(const char* operation, const TensorView<const F>& x,
                             const ReducedAxes& reduced, const Executor& executor) {
  if (x.empty()) return zeros<F>(reduced.result);
  const auto grouped =
      Access::make<TensorView<const F>>(reduced.reduced_last(layout_of(x)), x.data());
  Shape axes;
  for (int axis = reduced.kept(layout_of(x), true).rank(); axis < grouped.rank(); ++axis)
    axes.push_back(axis);
  const Tensor<F> means = mean(grouped, axes, {.keepdims = true, .executor = executor});

  // Summing along the longest axis leaves the least for the others.
  const auto longest =
      static_cast<int>(*std::max_element(axes.begin(), axes.end(), [&](index_t a, index_t b) {
        return grouped.extent(a) < grouped.extent(b);
      }));
  const auto repeated = means.view().broadcast_to(grouped.shape());
  Tensor<F> sums = paired_sums<F, F>(operation, with_entry(grouped.shape(), longest, 1), grouped,
                                     repeated.data(), layout_of(repeated), longest, executor,
                                     sum_squared_deviations<F>);
  if (axes.rank() > 1) sums = sum(sums, axes, {.executor = executor});
  return sums.reshape(reduced.result);
}

/// The variances or, with `Root`, the standard deviations.
template <bool Root, class Out, ArrayLike X>
auto variances(const char* operation, const Out& out, const X& array, const Axes* axes,
               const VarianceOptions& options) {
  require_elements<Takes::ordered, value_t<X>>();
  using R = mean_t<value_t<X>>;
  using F = compute_t<R>;
  const auto& x = as_view(array);
  const ReducedAxes reduced(operation, x.shape(), axes, options.keepdims);
  if (options.ddof < 0) {
    fail(ErrorKind::argument, operation,
         {"ddof = ", index_t{options.ddof}, " is negative, for shape ", x.shape()});
  }
  const Tensor<F> results =
      squared_deviations<F>(operation, asarray<F>(x), reduced, options.executor);
  apply_into<formula::Divide>(operation, results, {options.executor}, results,
                              static_cast<F>(larger(reduced.count - options.ddof, 0)));
  if constexpr (Root) apply_into<formula::Sqrt>(operation, results, {options.executor}, results);
  return deliver(operation, out, in_type<R>(results));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The mean squared distance from the mean: a `double` for integers and `bool`, and NaN for no
/// elements.
[[nodiscard]] auto var(const detail::ArrayLike auto& x) {
  return *detail::variances<false>("var", detail::NewTensor(), x, nullptr, {}).data();
}
/// `var` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto var(const X& x, const Axes& axes, const VarianceOptions& options = {}) {
  return detail::variances<false>("var", detail::NewTensor(), x, &axes, options);
}
/// `var` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<VarianceOptions> O = VarianceOptions>
[[nodiscard]] auto var(const X& x, const O& options) {
  return detail::variances<false>("var", detail::NewTensor(), x, nullptr, options);
}
/// `var` along `axes`, written to `out`. It allocates the means and the sums, and a copy of
/// integers or narrow floats.
template <detail::Dense Out, detail::ArrayLike X>
void var_into(const Out& out, const X& x, const Axes& axes, const VarianceOptions& options = {}) {
  detail::variances<false>("var_into", out, x, &axes, options);
}
/// `var` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<VarianceOptions> O = VarianceOptions>
void var_into(const Out& out, const X& x, const O& options = {}) {
  detail::variances<false>("var_into", out, x, nullptr, options);
}

/// The square root of `var`: NumPy's `std`.
[[nodiscard]] auto stddev(const detail::ArrayLike auto& x) {
  return *detail::variances<true>("stddev", detail::NewTensor(), x, nullptr, {}).data();
}
/// `stddev` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto stddev(const X& x, const Axes& axes, const VarianceOptions& options = {}) {
  return detail::variances<true>("stddev", detail::NewTensor(), x, &axes, options);
}
/// `stddev` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<VarianceOptions> O = VarianceOptions>
[[nodiscard]] auto stddev(const X& x, const O& options) {
  return detail::variances<true>("stddev", detail::NewTensor(), x, nullptr, options);
}
/// `stddev` along `axes`, written to `out`. It allocates the means and the sums, and a copy of
/// integers or narrow floats.
template <detail::Dense Out, detail::ArrayLike X>
void stddev_into(const Out& out, const X& x, const Axes& axes,
                 const VarianceOptions& options = {}) {
  detail::variances<true>("stddev_into", out, x, &axes, options);
}
/// `stddev` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<VarianceOptions> O = VarianceOptions>
void stddev_into(const Out& out, const X& x, const O& options = {}) {
  detail::variances<true>("stddev_into", out, x, nullptr, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
