// percentile and median, by selection rather than sorting.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <type_traits>

#include "ndview/engine/tasks.hpp"
#include "ndview/ops/reduce/reduce.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// The value at `q` percent of the way through the sorted `values`, which it reorders.
template <Real T>
mean_t<T> interpolated(T* values, index_t count, double q) {
  using Result = mean_t<T>;
  T* const end = values + count;
  const T* const nan = std::find_if(values, end, [](T value) { return is_nan(value); });
  if (nan != end) return convert<Result>(*nan);
  // Divided last, so that a whole rank is exact.
  const double place = q * static_cast<double>(count - 1) / 100;
  const auto below = static_cast<index_t>(place);
  const double past = place - static_cast<double>(below);
  std::nth_element(values, values + below, end);
  const auto low = convert<double>(values[below]);
  if (past == 0) return round_result<Result>(low);
  const auto high = convert<double>(*std::min_element(values + below + 1, end));
  if (!is_finite(low) || !is_finite(high)) return round_result<Result>(low + high);
  // Each step rises with `past` and stays between its ends, and the median is the exact mean.
  const double middle = std::midpoint(low, high);
  return round_result<Result>(past < 0.5 ? std::lerp(low, middle, 2 * past)
                                         : std::lerp(middle, high, 2 * past - 1));
}

template <class Out, ArrayLike X>
auto percentiles(const char* operation, const Out& out, const X& array, double q, const Axes* axes,
                 const ReduceOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::ordered, T>();
  const auto& x = as_view(array);
  if (is_nan(q) || q < 0 || q > 100) {
    fail(ErrorKind::argument, operation,
         {"q = ", q, " is not from 0 to 100, for shape ", x.shape()});
  }
  const ReducedAxes reduced(operation, x.shape(), axes, options.keepdims);
  if (reduced.count == 0) {
    fail(ErrorKind::shape, operation,
         {"shape ", x.shape(), " has no elements along the reduced axes, and so no result"});
  }
  return produce_contiguous<mean_t<T>>(operation, out, reduced.result, {}, [&](mean_t<T>* results) {
    const Tensor<T> rows =
        clone(Access::make<TensorView<const T>>(reduced.reduced_last(layout_of(x)), x.data()));
    for_each_in_tasks(options.executor, element_count(reduced.result), rows.size(), [&](index_t i) {
      results[i] = interpolated(rows.data() + i * reduced.count, reduced.count, q);
    });
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The value that `q` percent of the elements along `axes` lie below, interpolated linearly. NaN if
/// any of them is. Integers give double. An error if there are none, or `q` is not from 0 to 100.
template <detail::ArrayLike X>
[[nodiscard]] auto percentile(const X& x, double q, const Axes& axes,
                              const ReduceOptions& options = {}) {
  return detail::percentiles("percentile", detail::NewTensor(), x, q, &axes, options);
}

/// `percentile` of all the elements, as a scalar.
template <detail::ArrayLike X>
[[nodiscard]] auto percentile(const X& x, double q) {
  return *detail::percentiles("percentile", detail::NewTensor(), x, q, nullptr, {}).data();
}

/// `percentile` along `axes`, written to `out`. It allocates a copy of `x`.
template <detail::Dense Out, detail::ArrayLike X>
void percentile_into(const Out& out, const X& x, double q, const Axes& axes,
                     const ReduceOptions& options = {}) {
  detail::percentiles("percentile_into", out, x, q, &axes, options);
}

/// The 50th `percentile`: of an even number of elements, the mean of the middle two.
template <detail::ArrayLike X>
[[nodiscard]] auto median(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::percentiles("median", detail::NewTensor(), x, 50, &axes, options);
}

/// `median` of all the elements, as a scalar.
template <detail::ArrayLike X>
[[nodiscard]] auto median(const X& x) {
  return *detail::percentiles("median", detail::NewTensor(), x, 50, nullptr, {}).data();
}

/// `median` along `axes`, written to `out`. It allocates a copy of `x`.
template <detail::Dense Out, detail::ArrayLike X>
void median_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::percentiles("median_into", out, x, 50, &axes, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
