// LaneBatch: how ragged lanes reach the dense kernels. Lanes with equally many stored values form a
// dense matrix, so short ones share vectors just as dense rows do, and nothing is padded.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include "ndview/engine/tasks.hpp"
#include "ndview/parallel/executor.hpp"
#include "ndview/sparse/lanes/lanes.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A lane, and where its values start among those of its batch.
struct BatchedLane : SparseLane {
  index_t start;
};

/// Some lanes of one length, as a row-major matrix.
template <class T>
struct LaneMatrix {
  const BatchedLane* const* lanes;
  index_t rows;
  index_t length;
  const T* values;
  T* copy;  ///< the same as `values` if they were copied together; null if they lay together

  [[nodiscard]] TensorView<const T> view() const { return {values, {rows, length}}; }
};

/// The lanes of the groups [first, last), with their values one after another.
template <class T>
class LaneBatch {
  using LaneList = std::vector<dependent_t<BatchedLane, T>>;
  using LaneOrder = std::vector<const dependent_t<BatchedLane, T>*>;

 public:
  LaneBatch(const SparseLanes<T>& source, index_t first, index_t last)
      : first_(first),
        last_(last),
        size_(source.values_before(last) - source.values_before(first)),
        values_(source.borrow(first)) {
    lanes_.reserve(static_cast<std::size_t>((last - first) * source.depth));
    index_t start = 0;
    source.for_each_lane(first, last, [&](const SparseLane& lane) {
      lanes_.push_back({lane, start});
      start += lane.count;
    });
    if (values_ != nullptr) return;
    source.gather(buffer(), first, last);
    values_ = buffer();
  }

  [[nodiscard]] index_t first_group() const { return first_; }
  [[nodiscard]] index_t last_group() const { return last_; }
  [[nodiscard]] const LaneList& lanes() const { return lanes_; }
  [[nodiscard]] const T* values() const { return values_; }

  /// Room for as many values as the batch has. It may be where `values()` are.
  T* buffer() {
    if (!buffer_.owner()) buffer_ = allocate<T>("sparse", {size_});
    return buffer_.data();
  }

  /// Calls `visit(matrix)` until every lane has been in one, empty lanes too.
  template <std::invocable<const LaneMatrix<T>&> Visit>
  void for_each_matrix(Visit visit) const {
    const LaneOrder order = by_length();
    T tile[tile_capacity];
    for (auto *next = order.data(), *end = next + order.size(); next != end;) {
      const index_t length = next[0]->count;
      const auto count_while = [&](auto joins) {
        index_t rows = 1;
        while (next + rows != end && next[rows]->count == length && joins(rows)) ++rows;
        return rows;
      };
      const index_t adjacent = count_while([&](index_t row) { return next[row] == next[0] + row; });
      LaneMatrix<T> matrix{next, adjacent, length, values_ + next[0]->start, nullptr};
      if (length < short_limit && adjacent < enough_rows) {
        matrix.rows = count_while([&](index_t row) { return (row + 1) * length <= tile_capacity; });
        matrix.values = matrix.copy = tile;
        for (index_t row = 0; row < matrix.rows; ++row) {
          copy_lane(tile + row * length, values_ + next[row]->start, length);
        }
      }
      visit(matrix);
      next += matrix.rows;
    }
  }

  static void copy_lane(T* to, const T* from, index_t length) {
    if (length > 0) std::memcpy(to, from, static_cast<std::size_t>(length) * sizeof(T));
  }

 private:
  /// From this length on, a call for one lane costs less than copying it.
  static constexpr index_t short_limit = 128;
  static constexpr index_t enough_rows = 16;
  static constexpr index_t tile_capacity = 16384 / bytes_of<T>;

  /// Short lanes by length, then the long ones; otherwise in order.
  [[nodiscard]] LaneOrder by_length() const {
    index_t next[short_limit + 1] = {};
    for (const BatchedLane& lane : lanes_) ++next[smaller(lane.count, short_limit)];
    for (index_t start = 0; index_t & count : next) start += std::exchange(count, start);
    LaneOrder order(lanes_.size());
    for (const BatchedLane& lane : lanes_) {
      order.data()[next[smaller(lane.count, short_limit)]++] = &lane;
    }
    return order;
  }

  index_t first_;
  index_t last_;
  index_t size_;
  const T* values_;
  Tensor<T> buffer_;
  LaneList lanes_;
};

/// Calls `work(batch)` for batches that fit the cache. Where they are cut depends on the lanes
/// alone, so results do not depend on the threads.
template <class T, std::invocable<LaneBatch<T>&> Work>
void for_each_batch(const SparseLanes<T>& lanes, const Executor& executor, Work work) {
  constexpr index_t cost_per_batch = 1 << 15;
  constexpr index_t cost_per_lane = 16;
  const auto cost_before = [&](index_t group) {
    return lanes.values_before(group) + group * lanes.depth * cost_per_lane;
  };
  const auto first_group = [&](index_t batch) {
    return first_not(0, lanes.groups.count,
                     [&](index_t group) { return cost_before(group) < batch * cost_per_batch; });
  };
  const auto run = [&](index_t number) {
    const index_t first = first_group(number);
    const index_t last = first_group(number + 1);
    if (first == last) return;
    LaneBatch<T> batch(lanes, first, last);
    work(batch);
  };
  const index_t cost = cost_before(lanes.groups.count);
  for_each_in_tasks(executor, divide_up(cost, cost_per_batch), cost, run);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
