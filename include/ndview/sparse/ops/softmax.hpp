// softmax and log_softmax of a sparse tensor, with an unstored element as 0 or as masked.
#pragma once

#include "ndview/ops/softmax/softmax.hpp"
#include "ndview/sparse/lanes/batch.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/sparse/ops/to_dense.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Every element of the result is non-zero in general, so nothing is saved by skipping the unstored
/// ones: the entries are written to the output, which is normalised in place.
template <bool Logarithms, class T, class Int>
void write_sparse_softmax(const char* operation, const TensorView<T>& out,
                          const Stored<const T, Int>& stored, index_t axis,
                          const SoftmaxOptions& options) {
  checked_softmax_axis<T>(operation, stored.pattern.shape, axis, options);
  write_dense(operation, out, stored);
  write_softmax<Logarithms>(operation, out, out, axis, options);
}

template <bool Logarithms, class T, class Int>
Tensor<T> new_sparse_softmax(const char* operation, const Stored<const T, Int>& stored,
                             index_t axis, const SoftmaxOptions& options) {
  checked_softmax_axis<T>(operation, stored.pattern.shape, axis, options);
  Tensor<T> result = densified(operation, stored);
  write_softmax<Logarithms>(operation, result.view(), result.view(), axis, options);
  return result;
}

/// Normalises each lane into `out`, which has the lanes' own pattern and may be their values.
template <bool Logarithms, class T>
void normalise_lanes(const char* operation, const UnitValues<T>& out, const SparseLanes<T>& lanes,
                     const SoftmaxOptions& options) {
  const SoftmaxOptions on_this_thread{options.temperature, options.masked_rows_to_zero};
  const bool writes_directly = lanes.is_in_lane_order(out);
  for_each_batch(lanes, options.executor, [&](LaneBatch<T>& batch) {
    T* const results =
        writes_directly ? out.data + lanes.values_before(batch.first_group()) : batch.buffer();
    batch.for_each_matrix([&](const LaneMatrix<T>& in) {
      const TensorView<T> target(in.copy != nullptr ? in.copy : results + in.lanes[0]->start,
                                 {in.rows, in.length});
      write_softmax<Logarithms>(operation, target, in.view(), 1, on_this_thread);
      for (index_t row = 0; in.copy != nullptr && row < in.rows; ++row) {
        batch.copy_lane(results + in.lanes[row]->start, in.copy + row * in.length, in.length);
      }
    });
    if (!writes_directly) lanes.scatter(out, results, batch.first_group(), batch.last_group());
  });
}

template <bool Logarithms, class T, class Int>
SparseBuilder<T, Int> stored_softmax(const char* operation, const Stored<const T, Int>& source,
                                     index_t axis, const SoftmaxOptions& options) {
  const int along = checked_softmax_axis<T>(operation, source.pattern.shape, axis, options);
  const bool is_coalesced = source.pattern.order == Order::coalesced;
  const SparseBuilder<T, Int> result =
      is_coalesced ? SparseBuilder<T, Int>(operation, source.pattern)
                   : with_same_units<Int>(form_of(operation, source.pattern), source);
  const Stored<T, Int>& out = result.stored();
  const Stored<const T, Int> in =
      is_coalesced ? source : Stored<const T, Int>{out.pattern, out.values};
  normalise_lanes<Logarithms>(operation, out.values, SparseLanes<T>(in, along, Listed::as_needed),
                              options);
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `softmax(to_dense(s), axis)`: an unstored element is 0, and the result is dense.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> softmax(const S& s, Index axis = -1,
                                                     const SoftmaxOptions& options = {}) {
  return detail::new_sparse_softmax<false>("softmax", detail::stored_of(s), axis, options);
}

/// `softmax` along the last axis.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> softmax(const S& s, const SoftmaxOptions& options) {
  return softmax(s, -1, options);
}

/// `softmax`, written to `out`.
template <detail::Dense Out, detail::Sparse S>
void softmax_into(const Out& out, const S& s, Index axis = -1, const SoftmaxOptions& options = {}) {
  detail::write_sparse_softmax<false>("softmax_into",
                                      detail::output_view<typename S::value_type>(out),
                                      detail::stored_of(s), axis, options);
}

/// `softmax_into` along the last axis.
template <detail::Dense Out, detail::Sparse S>
void softmax_into(const Out& out, const S& s, const SoftmaxOptions& options) {
  softmax_into(out, s, -1, options);
}

/// The softmax of the stored entries of each lane, as `torch.sparse.softmax`: an unstored element
/// is masked, and stays unstored. The result has the format and the pattern of `coalesce(s)`.
template <detail::Sparse S>
[[nodiscard]] auto softmax_stored(const S& s, Index axis = -1, const SoftmaxOptions& options = {}) {
  return detail::stored_softmax<false>("softmax_stored", detail::stored_of(s), axis, options)
      .template finish<S::format()>();
}

/// `softmax_stored` along the last axis.
template <detail::Sparse S>
[[nodiscard]] auto softmax_stored(const S& s, const SoftmaxOptions& options) {
  return softmax_stored(s, -1, options);
}

/// `log_softmax(to_dense(s), axis)`: an unstored element is 0, and the result is dense.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> log_softmax(const S& s, Index axis = -1,
                                                         const SoftmaxOptions& options = {}) {
  return detail::new_sparse_softmax<true>("log_softmax", detail::stored_of(s), axis, options);
}

/// `log_softmax` along the last axis.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> log_softmax(const S& s,
                                                         const SoftmaxOptions& options) {
  return log_softmax(s, -1, options);
}

/// `log_softmax`, written to `out`.
template <detail::Dense Out, detail::Sparse S>
void log_softmax_into(const Out& out, const S& s, Index axis = -1,
                      const SoftmaxOptions& options = {}) {
  detail::write_sparse_softmax<true>("log_softmax_into",
                                     detail::output_view<typename S::value_type>(out),
                                     detail::stored_of(s), axis, options);
}

/// `log_softmax_into` along the last axis.
template <detail::Dense Out, detail::Sparse S>
void log_softmax_into(const Out& out, const S& s, const SoftmaxOptions& options) {
  log_softmax_into(out, s, -1, options);
}

/// The logarithm of each entry of `softmax_stored`.
template <detail::Sparse S>
[[nodiscard]] auto log_softmax_stored(const S& s, Index axis = -1,
                                      const SoftmaxOptions& options = {}) {
  return detail::stored_softmax<true>("log_softmax_stored", detail::stored_of(s), axis, options)
      .template finish<S::format()>();
}

/// `log_softmax_stored` along the last axis.
template <detail::Sparse S>
[[nodiscard]] auto log_softmax_stored(const S& s, const SoftmaxOptions& options) {
  return log_softmax_stored(s, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
