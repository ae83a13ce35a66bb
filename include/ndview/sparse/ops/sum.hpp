// sum of a sparse tensor along an axis.
#pragma once

#include "ndview/ops/reduce/sum.hpp"
#include "ndview/sparse/formats/base.hpp"
#include "ndview/sparse/lanes/batch.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T, class Int>
Tensor<sum_t<T>> sparse_sum(const Stored<const T, Int>& stored, index_t axis,
                            const ReduceOptions& options) {
  const Shape& shape = stored.pattern.shape;
  const int along = checked_axis("sum", shape, axis);
  auto result = allocate_array<sum_t<T>>("sum", reduced_shape(shape, along, options.keepdims));
  const SparseLanes<T> lanes(stored, along, Listed::all);
  for_each_batch(lanes, options.executor, [&](const LaneBatch<T>& batch) {
    const Tensor<sum_t<T>> sums = allocate<sum_t<T>>("sum", {batch.lanes().size()});
    batch.for_each_matrix([&](const LaneMatrix<T>& in) {
      sum_into(TensorView(sums.data(), {in.rows}), in.view(), 1);
      for (index_t row = 0; row < in.rows; ++row)
        result.data()[in.lanes[row]->number] = sums.data()[row];
    });
  });
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The sum of each lane along `axis`. Floats are summed pairwise, narrow ones in float32; integers
/// and `bool` give 64-bit integers.
template <detail::Sparse S>
[[nodiscard]] Tensor<detail::sum_t<typename S::value_type>> sum(const S& s, Index axis,
                                                                const ReduceOptions& options = {}) {
  return detail::sparse_sum(detail::stored_of(s), axis, options);
}

/// `sum`, written to `out`, which has the element type that `sum` gives.
template <detail::Dense Out, detail::Sparse S>
void sum_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  const int along = detail::checked_axis("sum_into", s.shape(), axis);
  detail::check_output("sum_into", "the output", detail::layout_of(out),
                       detail::reduced_shape(s.shape(), along, options.keepdims));
  copy_into(out, sum(s, axis, options));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
