// amax and amin of a sparse tensor.
#pragma once

#include "ndview/ops/reduce/extremes.hpp"
#include "ndview/sparse/ops/argmax.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <bool Largest, class T, class Int>
T sparse_extreme(const char* operation, const Stored<const T, Int>& stored) {
  const index_t size = element_count(stored.pattern.shape);
  if (size == 0) fail(ErrorKind::shape, operation, {"shape ", stored.pattern.shape, " is empty"});
  const Tensor<const T> values = distinct_values(operation, stored);
  BestSoFar<Largest, T> best;
  if (!values.empty()) best.offer(Largest ? amax(values) : amin(values), 0, false);
  if (values.size() < size) best.offer(T{}, 1, false);
  return best.value;
}

template <bool Largest, Sparse S>
auto sparse_extremes(const char* operation, const S& s, index_t axis,
                     const ReduceOptions& options) {
  const ArgmaxOptions search{.keepdims = options.keepdims, .executor = options.executor};
  return sparse_search<Largest>(operation, s, axis, search).values_and_indices().values;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `amax(to_dense(s))`: an unstored element is 0, and may win.
template <detail::Sparse S>
[[nodiscard]] typename S::value_type amax(const S& s) {
  return detail::sparse_extreme<true>("amax", detail::stored_of(s));
}

/// `amax(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> amax(const S& s, Index axis,
                                                  const ReduceOptions& options = {}) {
  return detail::sparse_extremes<true>("amax", s, axis, options);
}

/// `amax`, written to `out`.
template <detail::Dense Out, detail::Sparse S>
void amax_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  detail::deliver("amax_into", out, detail::sparse_extremes<true>("amax_into", s, axis, options));
}

/// `amin(to_dense(s))`: an unstored element is 0, and may win.
template <detail::Sparse S>
[[nodiscard]] typename S::value_type amin(const S& s) {
  return detail::sparse_extreme<false>("amin", detail::stored_of(s));
}

/// `amin(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> amin(const S& s, Index axis,
                                                  const ReduceOptions& options = {}) {
  return detail::sparse_extremes<false>("amin", s, axis, options);
}

/// `amin`, written to `out`.
template <detail::Dense Out, detail::Sparse S>
void amin_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  detail::deliver("amin_into", out, detail::sparse_extremes<false>("amin_into", s, axis, options));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
