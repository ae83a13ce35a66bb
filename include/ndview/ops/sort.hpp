// sort and argsort: a top-k of the whole axis. So they are stable, -0 ties with +0, and NaN ranks
// above +inf.
#pragma once

#include "ndview/ops/topk.hpp"

namespace ndv {

/// The options of `sort` and `argsort`.
struct SortOptions {
  /// Largest first. Equal elements still keep their order.
  bool descending = false;
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

template <Dense Values, Dense Indices, Dense X>
void write_sorted(const char* operation, const Values& values, const Indices& indices, const X& x,
                  index_t axis, const SortOptions& options) {
  const index_t length = x.extent(checked_axis(operation, x.shape(), axis));
  write_topk(operation, values, indices, x, length, axis, {options.descending, options.executor});
}

template <Dense X>
ValuesAndIndices<value_t<X>> sorted(const char* operation, const X& x, index_t axis,
                                    const SortOptions& options) {
  ValuesAndIndices<value_t<X>> result{allocate<value_t<X>>(operation, x.shape()),
                                      allocate<index_t>(operation, x.shape())};
  write_sorted(operation, result.values, result.indices, x, axis, options);
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A copy of `x` with each lane along `axis` in ascending order.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> sort(const X& x, Index axis = -1,
                                              const SortOptions& options = {}) {
  return detail::sorted("sort", x, axis, options).values;
}

/// `sort` along the last axis.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> sort(const X& x, const SortOptions& options) {
  return sort(x, -1, options);
}

/// `sort`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void sort_into(const Out& out, const X& x, Index axis = -1, const SortOptions& options = {}) {
  const auto indices = detail::allocate<index_t>("sort_into", x.shape());
  detail::write_sorted("sort_into", out, indices, x, axis, options);
}

/// `sort_into` along the last axis.
template <detail::Dense Out, detail::Dense X>
void sort_into(const Out& out, const X& x, const SortOptions& options) {
  sort_into(out, x, -1, options);
}

/// The positions along `axis` that would sort each lane. Equal elements keep their order.
template <detail::Dense X>
[[nodiscard]] Tensor<index_t> argsort(const X& x, Index axis = -1,
                                      const SortOptions& options = {}) {
  return detail::sorted("argsort", x, axis, options).indices;
}

/// `argsort` along the last axis.
template <detail::Dense X>
[[nodiscard]] Tensor<index_t> argsort(const X& x, const SortOptions& options) {
  return argsort(x, -1, options);
}

/// `argsort`, written to integers of any type that can hold the axis.
template <detail::Dense Out, detail::Dense X>
void argsort_into(const Out& out, const X& x, Index axis = -1, const SortOptions& options = {}) {
  const auto values = detail::allocate<detail::value_t<X>>("argsort_into", x.shape());
  detail::write_sorted("argsort_into", values, out, x, axis, options);
}

/// `argsort_into` along the last axis.
template <detail::Dense Out, detail::Dense X>
void argsort_into(const Out& out, const X& x, const SortOptions& options) {
  argsort_into(out, x, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
