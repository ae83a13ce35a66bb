// topk of a sparse tensor. The dense kernels rank the stored values of each lane, and unstored
// zeros are merged in.
#pragma once

#include <cstdint>

#include "ndview/ops/ranking/topk.hpp"
#include "ndview/sparse/formats/base.hpp"
#include "ndview/sparse/lanes/batch.hpp"
#include "ndview/sparse/ops/ranking.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Fills `result`, whose axis has extent `k` and is followed by `inner` elements.
template <class T>
void rank_lanes(const ValuesAndIndices<T>& result, index_t k, index_t inner,
                const SparseLanes<T>& lanes, const TopkOptions& options) {
  // `ranked` lists the best of the lane's `stored` values, best first.
  const auto merge = [&](const SparseLane& lane, const T* stored, const index_t* ranked) {
    const index_t gaps = lanes.extent - lane.count;
    index_t at = lane.number / inner * k * inner + lane.number % inner;
    index_t zero = gaps > 0 ? lane.unstored_position(0) : 0;
    for (index_t taken = 0, gap = 0; taken + gap < k; at += inner) {
      const auto beats_zero = [&](index_t i) {
        const std::int64_t rank = rank_of(stored[i]);
        if (rank == rank_of(T{})) return lane.position(i) < zero;
        return (rank > rank_of(T{})) == options.largest;
      };
      if (gap == gaps || (taken < lane.count && beats_zero(ranked[taken]))) {
        result.values.data()[at] = stored[ranked[taken]];
        result.indices.data()[at] = lane.position(ranked[taken++]);
      } else {
        result.values.data()[at] = T{};
        result.indices.data()[at] = zero;
        if (++gap < gaps) zero = lane.unstored_position(gap);
      }
    }
  };
  for_each_batch(lanes, options.executor, [&](const LaneBatch<T>& batch) {
    batch.for_each_matrix([&](const LaneMatrix<T>& in) {
      const index_t picks = smaller(k, in.length);
      const Tensor<index_t> ranked =
          topk(in.view(), picks, 1, {.largest = options.largest}).indices;
      for (index_t row = 0; row < in.rows; ++row) {
        merge(*in.lanes[row], in.values + row * in.length, ranked.data() + row * picks);
      }
    });
  });
}

template <class T, class Int>
ValuesAndIndices<T> sparse_topk(const char* operation, const Stored<const T, Int>& stored,
                                index_t k, index_t axis, const TopkOptions& options) {
  const Shape& shape = stored.pattern.shape;
  ValuesAndIndices<T> result = allocate_topk<T>(operation, shape, k, axis);
  if (result.values.empty()) return result;
  const int along = checked_axis(operation, shape, axis);
  rank_lanes(result, k, element_count(shape, along + 1), SparseLanes<T>(stored, along, Listed::all),
             options);
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `topk(to_dense(s), k, axis)`: an unstored element is 0, and may be picked.
template <detail::Sparse S>
[[nodiscard]] ValuesAndIndices<typename S::value_type> topk(const S& s, Index k, Index axis = -1,
                                                            const TopkOptions& options = {}) {
  return detail::sparse_topk("topk", detail::stored_of(s), k, axis, options);
}

/// `topk` along the last axis.
template <detail::Sparse S>
[[nodiscard]] ValuesAndIndices<typename S::value_type> topk(const S& s, Index k,
                                                            const TopkOptions& options) {
  return topk(s, k, -1, options);
}

/// `topk`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::Sparse S>
void topk_into(const Values& values, const Indices& indices, const S& s, Index k, Index axis = -1,
               const TopkOptions& options = {}) {
  constexpr const char* operation = "topk_into";
  const Shape shape = detail::topk_shape(operation, s.shape(), k, axis);
  detail::write_picked<typename S::value_type>(
      operation, values, indices, shape, s.extent(axis),
      [&] { return detail::sparse_topk(operation, detail::stored_of(s), k, axis, options); });
}

/// `topk_into` along the last axis.
template <detail::Dense Values, detail::Dense Indices, detail::Sparse S>
void topk_into(const Values& values, const Indices& indices, const S& s, Index k,
               const TopkOptions& options) {
  topk_into(values, indices, s, k, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
