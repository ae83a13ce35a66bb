// Grouping: a pattern's units sorted into the lanes of one axis. Conversions and operations along
// an axis all start from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "ndview/sparse/formats/key_sorter.hpp"
#include "ndview/sparse/formats/pattern.hpp"
#include "ndview/sparse/lanes/memory.hpp"
#include "ndview/sparse/lanes/scatter.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Borrowed integers of either width, so that their readers are compiled once. By default it is
/// 0, 1, 2, ...
class IndexArray {
 public:
  IndexArray() = default;

  template <SparseIndex Int>
  explicit IndexArray(const Int* first, index_t stride = 1)
      : first_(reinterpret_cast<const std::byte*>(first)),
        step_(stride * bytes_of<Int>),
        bytes_(bytes_of<Int>) {}

  [[nodiscard]] bool is_identity() const { return bytes_ == 0; }

  NDVIEW_INLINE index_t operator[](index_t i) const {
    if (bytes_ == 4) return load<std::int32_t>(i);
    return bytes_ == 8 ? load<std::int64_t>(i) : i;
  }

  /// Writes the first `count` to `out`, `stride` apart.
  template <SparseIndex Int>
  void copy_to(Int* out, index_t count, index_t stride = 1) const {
    if (bytes_ == bytes_of<Int> && step_ == bytes_ && stride == 1 && count > 0) {
      std::memcpy(out, first_, static_cast<std::size_t>(count * bytes_));
      return;
    }
    const IndexArray self = *this;  // which `out` cannot alias
    for (index_t i = 0; i < count; ++i) out[i * stride] = static_cast<Int>(self[i]);
  }

 private:
  // By memcpy, because `long` and `long long` may not alias.
  template <class Int>
  NDVIEW_INLINE Int load(index_t i) const {
    Int value;
    std::memcpy(&value, first_ + i * step_, sizeof value);
    return value;
  }

  const std::byte* first_ = nullptr;
  index_t step_ = 0;
  index_t bytes_ = 0;
};

/// The units of a pattern, arranged as the rows of a CSR matrix are. A *group* is one such row, and
/// holds the units of one lane of the grid. A *slot* is one entry of a group: a position along the
/// axis at which a unit is stored. Further units at that position are its duplicates.
struct Grouping {
  index_t count = 0;     ///< the number of groups
  IndexArray lanes;      ///< each group's lane, as a row-major number over the other axes
  IndexArray offsets;    ///< each group's first slot, and then the number of slots
  IndexArray positions;  ///< each slot's position, ascending within a group
  IndexArray units;      ///< the first unit stored at each slot

  index_t duplicate_count = 0;
  IndexArray duplicate_slots;  ///< each duplicate's slot, ascending
  IndexArray duplicate_units;  ///< each duplicate's unit, in storage order within a slot

  Owner owner;  ///< keeps alive the arrays that are not the pattern's own

  [[nodiscard]] index_t slot_count() const { return offsets[count]; }

  /// Calls `body(slot, unit)` for each duplicate of the slots [first, last).
  template <std::invocable<index_t, index_t> Body>
  void for_each_duplicate(index_t first, index_t last, Body body) const {
    index_t i =
        first_not(0, duplicate_count, [&](index_t k) { return duplicate_slots[k] < first; });
    for (; i < duplicate_count && duplicate_slots[i] < last; ++i) {
      body(duplicate_slots[i], duplicate_units[i]);
    }
  }
};

/// Which lanes get a group.
enum class Listed {
  all,
  as_needed,  ///< where nearly all are empty, only the others
};

/// Groups a pattern in time and memory that follow its units and listed lanes. `N` holds
/// any unit, lane or position.
template <class Int, class N>
class Grouper {
 public:
  Grouper(const Pattern<Int>& pattern, int axis, Listed listed)
      : pattern_(pattern),
        to_lanes_(to_lanes(pattern.grid, axis)),
        lane_count_(element_count(without_axis(pattern.grid, axis))) {
    const bool is_in_order = pattern.order == Order::coalesced && axis == pattern.grid.rank() - 1;
    if (listed == Listed::as_needed && lane_count_ / 4 > pattern.count) {
      group_occupied_lanes();
    } else if (is_in_order && pattern.addressing == Addressing::coordinates) {
      find_lane_ends();
      result_.positions =
          IndexArray(pattern.indices + axis * pattern.axis_stride, pattern.unit_stride);
    } else {
      group(lane_count_, [](index_t /*unit*/, index_t lane) { return lane; });
    }
    result_.offsets = IndexArray(arrays_->offsets.data());
    result_.owner = arrays_;
  }

  [[nodiscard]] const Grouping& result() const { return result_; }

 private:
  struct Arrays {
    std::vector<N> lanes;
    Tensor<N> offsets;
    Tensor<N> all_slots;
    std::vector<Keyed<N>> duplicates;
  };

  N* start_offsets(index_t groups) {
    result_.count = groups;
    arrays_->offsets = allocate_zeroed_array<N>("sparse", {groups + 2});
    return arrays_->offsets.data();
  }

  Keyed<N>* start_slots() {
    arrays_->all_slots = allocate_array<N>("sparse", {pattern_.count, 2});
    return reinterpret_cast<Keyed<N>*>(arrays_->all_slots.data());
  }

  void find_lane_ends() {
    N* const offsets = start_offsets(lane_count_);
    pattern_.project(to_lanes_, [=](index_t unit, index_t lane, index_t /*position*/) {
      offsets[lane + 1] = static_cast<N>(unit + 1);
    });
    for (index_t lane = 0; lane < lane_count_; ++lane) {
      offsets[lane + 1] = static_cast<N>(larger(offsets[lane + 1], offsets[lane]));
    }
  }

  void group_occupied_lanes() {
    Keyed<N>* const by_lane = start_slots();
    pattern_.project(to_lanes_, [=](index_t unit, index_t lane, index_t /*position*/) {
      by_lane[unit] = {static_cast<N>(lane), static_cast<N>(unit)};
    });
    sort_(by_lane, pattern_.count);
    std::vector<N>& lanes = arrays_->lanes;
    const Tensor<N> groups = allocate_array<N>("sparse", {pattern_.count});
    N* const group_of = groups.data();
    for (index_t i = 0; i < pattern_.count; ++i) {
      if (lanes.empty() || lanes.back() != by_lane[i].key) lanes.push_back(by_lane[i].key);
      group_of[by_lane[i].unit] = static_cast<N>(lanes.size() - 1);
    }
    result_.lanes = IndexArray(lanes.data());
    group(std::ssize(lanes), [=](index_t unit, index_t /*lane*/) { return group_of[unit]; });
  }

  /// A counting sort by group, then a sort of each group.
  template <class GroupOf>
  void group(index_t groups, GroupOf group_of) {
    // Shifted by one, each group's start is its cursor, and ends as the next group's start.
    N* const cursors = start_offsets(groups) + 1;
    pattern_.project(to_lanes_, [=](index_t unit, index_t lane, index_t /*position*/) {
      ++cursors[group_of(unit, lane) + 1];
    });
    for (index_t group = 0; group < groups; ++group) cursors[group + 1] += cursors[group];
    Keyed<N>* const all_slots = start_slots();
    scatter_units(
        pattern_, to_lanes_,
        [=](index_t unit, index_t lane) -> Keyed<N>& {
          return all_slots[cursors[group_of(unit, lane)]++];
        },
        [](Keyed<N>& slot, index_t unit, index_t position) {
          slot = {static_cast<N>(position), static_cast<N>(unit)};
        });
    // Row-major order is ascending along every axis.
    if (pattern_.order != Order::coalesced) sort_and_merge(all_slots, cursors);
    if (pattern_.count == 0) return;
    result_.positions = IndexArray(&all_slots->key, 2);
    result_.units = IndexArray(&all_slots->unit, 2);
  }

  void sort_and_merge(Keyed<N>* all_slots, N* ends) {
    std::vector<Keyed<N>>& duplicates = arrays_->duplicates;
    N kept = 0;
    for (index_t group = 0, next = 0; group < result_.count; ++group) {
      const index_t end = ends[group];
      sort_(all_slots + next, end - next);
      for (N previous = -1; next < end; ++next) {
        const Keyed<N> slot = all_slots[next];
        if (slot.key == previous) {
          duplicates.push_back({kept - 1, slot.unit});
        } else {
          all_slots[kept++] = slot;
        }
        previous = slot.key;
      }
      ends[group] = kept;
    }
    if (duplicates.empty()) return;
    result_.duplicate_count = std::ssize(duplicates);
    result_.duplicate_slots = IndexArray(&duplicates[0].key, 2);
    result_.duplicate_units = IndexArray(&duplicates[0].unit, 2);
  }

  const Pattern<Int>& pattern_;
  Projection to_lanes_;
  index_t lane_count_;
  KeySorter<N> sort_;
  std::shared_ptr<Arrays> arrays_ = std::make_shared<Arrays>();
  Grouping result_;
};

/// The units of `pattern` in lanes along `axis`. Coalesced compressed rows are borrowed as they
/// are.
template <class Int>
Grouping group_along(const Pattern<Int>& pattern, int axis, Listed listed) {
  if (pattern.is_compressed() && pattern.order == Order::coalesced && axis == 1) {
    Grouping rows;
    rows.count = pattern.grid[0];
    rows.offsets = IndexArray(pattern.offsets, pattern.offset_stride);
    rows.positions = IndexArray(pattern.indices, pattern.unit_stride);
    return rows;
  }
  const index_t lanes = element_count(without_axis(pattern.grid, axis));
  if (larger(larger(lanes, pattern.grid[axis]), pattern.count) < INT32_MAX) {
    return Grouper<Int, std::int32_t>(pattern, axis, listed).result();
  }
  return Grouper<Int, std::int64_t>(pattern, axis, listed).result();
}

/// As `group_along` the last axis, which is row-major order. Rank 0 is one lane of one place.
template <class Int>
Grouping group_rows(Pattern<Int> pattern) {
  if (pattern.grid.rank() == 0) {
    static constexpr Int origin = 0;
    pattern.grid = {1};
    pattern.addressing = Addressing::linear;
    pattern.indices = &origin;
    pattern.unit_stride = 0;
  }
  return group_along(pattern, pattern.grid.rank() - 1, Listed::as_needed);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
