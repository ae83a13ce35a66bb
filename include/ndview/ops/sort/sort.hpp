// sort and argsort. They are stable, -0 ties with +0, and NaN ranks above +inf.
#pragma once

#include <concepts>
#include <limits>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/ranking/sort_order.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/sort/argsort_engine.hpp"
#include "ndview/ops/sort/sort_engine.hpp"
#endif

namespace ndv {

/// The options of `sort` and `argsort`.
struct SortOptions {
  /// Largest first. Equal elements still keep their order.
  bool descending = false;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

// These engines are compiled once for each width of element.

template <VectorInteger K>
void run_sort(const AxisCall& call, SortOrder<K> order);

template <VectorInteger K>
void run_argsort(const AxisCall& call, SortOrder<K> order);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// The order of `sort`, for single elements.
template <class T>
bool sorts_before(const T& a, const T& b) {
  static_assert(!ComplexNumber<T>, "complex numbers have no order: use real elements or strings");
  if constexpr (Floating<T>) {
    return rank_of(a) < rank_of(b);
  } else {
    return a < b;
  }
}

template <Dense Out, Dense X>
void write_sort(const char* operation, const Out& out, const X& x, index_t axis,
                const SortOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::ordered, T>();
  const int along = checked_axis(operation, x.shape(), axis);
  check_values<T>(operation, "the output", out, x.shape());
  run_into(out, NoOutput(), x, along, options.executor,
           [&](const AxisCall& call) { run_sort(call, sort_order<T>(options.descending)); });
}

template <Dense Out, Dense X>
void write_argsort(const char* operation, const Out& out, const X& x, index_t axis,
                   const SortOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::ordered, T>();
  const int along = checked_axis(operation, x.shape(), axis);
  check_indices(operation, "the output", out, x.shape(), x.extent(along));
  run_into(NoOutput(), out, x, along, options.executor,
           [&](const AxisCall& call) { run_argsort(call, sort_order<T>(options.descending)); });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A copy of `x` with each lane along `axis` in ascending order. NaN goes last.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> sort(const X& x, Index axis = -1,
                                              const SortOptions& options = {}) {
  auto result = detail::allocate<detail::value_t<X>>("sort", detail::as_view(x).shape());
  detail::write_sort("sort", result, detail::as_view(x), axis, options);
  return result;
}

/// `sort` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> sort(const X& x, const SortOptions& options) {
  return sort(x, -1, options);
}

/// `sort`, written to `out`, which may be `x`. It may allocate a long lane or two.
template <detail::Dense Out, detail::ArrayLike X>
void sort_into(const Out& out, const X& x, Index axis = -1, const SortOptions& options = {}) {
  detail::write_sort("sort_into", detail::as_view(out), detail::as_view(x), axis, options);
}

/// `sort_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X>
void sort_into(const Out& out, const X& x, const SortOptions& options) {
  sort_into(out, x, -1, options);
}

/// The positions along `axis` that would sort each lane. Equal elements keep their order.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<index_t> argsort(const X& x, Index axis = -1,
                                      const SortOptions& options = {}) {
  auto result = detail::allocate<index_t>("argsort", detail::as_view(x).shape());
  detail::write_argsort("argsort", result, detail::as_view(x), axis, options);
  return result;
}

/// `argsort` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<index_t> argsort(const X& x, const SortOptions& options) {
  return argsort(x, -1, options);
}

/// `argsort`, written to integers of any type that can hold the axis. It allocates as `sort_into`
/// does.
template <detail::Dense Out, detail::ArrayLike X>
void argsort_into(const Out& out, const X& x, Index axis = -1, const SortOptions& options = {}) {
  detail::write_argsort("argsort_into", detail::as_view(out), detail::as_view(x), axis, options);
}

/// `argsort_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X>
void argsort_into(const Out& out, const X& x, const SortOptions& options) {
  argsort_into(out, x, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
