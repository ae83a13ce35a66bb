// LaneSearch: the best element of every lane of a sparse tensor, stored or not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/sparse/lanes/batch.hpp"
#include "ndview/sparse/lanes/interleaved.hpp"
#include "ndview/sparse/ops/ranking.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// What an element that is not stored counts as.
enum class Unstored { zero, masked };

/// The best element of one lane so far.
template <bool Largest, class T>
struct BestSoFar {
  index_t position = -1;
  T value{};

  NDVIEW_INLINE void offer(T candidate, index_t at, bool select_last) {
    const std::int64_t new_rank = merit(candidate);
    const std::int64_t old_rank = merit(value);
    if (position < 0 || new_rank > old_rank ||
        (new_rank == old_rank && (at > position) == select_last)) {
      *this = {at, candidate};
    }
  }

 private:
  NDVIEW_INLINE static std::int64_t merit(T x) {
    return is_nan(x) ? INT64_MAX : Largest ? rank_of(x) : ~rank_of(x);
  }
};

template <bool Largest, class T>
struct LaneSearch {
  T* values;           ///< one for each lane, or null
  index_t* positions;  ///< one for each lane
  Unstored unstored;
  const ArgmaxOptions& options;

  template <class Int>
  void run(const Stored<const T, Int>& stored, int axis) const {
    if (has_interleaved_lanes(stored.pattern, axis)) return in_one_pass(stored, axis);
    lane_by_lane(SparseLanes<T>(stored, axis, Listed::all));
  }

 private:
  void store_best(index_t lane, const BestSoFar<Largest, T>& best_so_far) const {
    positions[lane] = best_so_far.position;
    if (values != nullptr) values[lane] = best_so_far.value;
  }

  /// The dense kernels find the best stored value, which then meets one unstored 0.
  void lane_by_lane(const SparseLanes<T>& lanes) const {
    const bool last = options.select_last;
    const auto settle = [&](const SparseLane& lane, const T* stored, index_t best) {
      BestSoFar<Largest, T> best_so_far;
      if (lane.count > 0) best_so_far = {lane.position(best), stored[best]};
      const index_t gaps = unstored == Unstored::zero ? lanes.extent - lane.count : 0;
      if (gaps > 0) best_so_far.offer(T{}, lane.unstored_position(last ? gaps - 1 : 0), last);
      store_best(lane.number, best_so_far);
    };
    for_each_batch(lanes, options.executor, [&](const LaneBatch<T>& batch) {
      std::vector<dependent_t<index_t, T>> best(batch.lanes().size());
      batch.for_each_matrix([&](const LaneMatrix<T>& in) {
        // Of no value or one, there is nothing to choose.
        if (in.length > 1) {
          const TensorView out(best.data(), {in.rows});
          run_argmax<canonical_t<T>, Largest>({erased(in.view()), 1, {}, {}, erased(out)}, last);
        }
        for (index_t row = 0; row < in.rows; ++row) {
          settle(*in.lanes[row], in.values + row * in.length, in.length > 1 ? best.data()[row] : 0);
        }
      });
    });
  }

  /// The best of each lane is updated as its entries pass.
  template <class Int>
  void in_one_pass(const Stored<const T, Int>& stored, int axis) const {
    struct Progress {
      BestSoFar<Largest, T> best_so_far;
      index_t next = 0;  ///< the position after the last entry
    };
    const Shape& shape = stored.pattern.shape;
    const index_t count = element_count(without_axis(shape, axis));
    std::vector<Progress> lanes;
    lanes.reserve(static_cast<std::size_t>(count));
    prefer_huge_pages(lanes.data(), count * bytes_of<Progress>);
    lanes.resize(static_cast<std::size_t>(count));
    const bool last = options.select_last;
    const auto pass_gap = [last, counts = unstored == Unstored::zero](Progress& lane, index_t end) {
      if (counts && lane.next < end) lane.best_so_far.offer(T{}, last ? end - 1 : lane.next, last);
    };
    scatter_units(
        stored.pattern, to_lanes(shape, axis),
        [first = lanes.data()](index_t /*unit*/, index_t lane) -> Progress& { return first[lane]; },
        [pass_gap, last, value = stored.values](Progress& lane, index_t unit, index_t position) {
          pass_gap(lane, position);
          lane.next = position + 1;
          lane.best_so_far.offer(value(unit), position, last);
        });
    for (index_t number = 0; Progress & lane : lanes) {
      pass_gap(lane, shape[axis]);
      store_best(number++, lane.best_so_far);
    }
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
