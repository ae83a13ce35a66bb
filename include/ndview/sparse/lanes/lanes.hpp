// SparseLanes: the stored values of any sparse tensor as contiguous rows along one axis, in order
// and with duplicates added up. Every operation along an axis is written against this alone.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "ndview/sparse/formats/stored.hpp"
#include "ndview/sparse/lanes/grouping.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Where the stored values of one lane lie along the axis.
struct SparseLane {
  index_t number;  ///< row-major, over the other axes
  index_t count;   ///< of stored values
  const IndexArray* slot_positions;
  index_t first_slot;
  index_t run;  ///< the values in a slot: a block's extent along the axis

  [[nodiscard]] NDVIEW_INLINE index_t position(index_t i) const {
    if (run == 1) return (*slot_positions)[first_slot + i];
    return (*slot_positions)[first_slot + i / run] * run + i % run;
  }

  /// Calls `body(i, position(i))` for each stored value.
  template <std::invocable<index_t, index_t> Body>
  void for_each_position(Body body) const {
    for (index_t i = 0, slot = first_slot; i < count; ++slot) {
      const index_t start = (*slot_positions)[slot] * run;
      for (index_t within = 0; within < run; ++within) body(i++, start + within);
    }
  }

  /// The position of the unstored element that is number `gap` among the unstored ones.
  [[nodiscard]] index_t unstored_position(index_t gap) const {
    // Nearly always, the first value is already past it.
    if (count == 0 || position(0) > gap) return gap;
    return gap + first_not(0, count, [&](index_t i) { return position(i) - i <= gap; });
  }
};

/// The lanes of a grouping whose units span `depth` lanes and `run` positions.
struct LaneLayout {
  Grouping groups;
  index_t depth = 1;
  index_t run = 1;
  index_t extent = 0;  ///< of the axis

  /// How many values the groups before `group` hold.
  [[nodiscard]] NDVIEW_INLINE index_t values_before(index_t group) const {
    return groups.offsets[group] * depth * run;
  }

  /// Calls `body(lane)` for the lanes of the groups [first, last), in order.
  template <std::invocable<const SparseLane&> Body>
  void for_each_lane(index_t first, index_t last, Body body) const {
    for (index_t group = first; group < last; ++group) {
      const index_t slot = groups.offsets[group];
      const index_t count = (groups.offsets[group + 1] - slot) * run;
      const index_t number = groups.lanes[group] * depth;
      for (index_t i = 0; i < depth; ++i) {
        body(SparseLane{number + i, count, &groups.positions, slot, run});
      }
    }
  }

  /// The same for all the lanes that hold something, in time that follows their number.
  template <std::invocable<const SparseLane&> Body>
  void for_each_occupied_lane(Body body) const {
    for (index_t group = 0; group < groups.count; ++group) {
      if (groups.offsets[group + 1] > groups.offsets[group]) for_each_lane(group, group + 1, body);
    }
  }
};

template <class T>
class SparseLanes : public LaneLayout {
 public:
  template <class Int>
  SparseLanes(const Stored<const T, Int>& stored, int axis, Listed listed)
      : LaneLayout{group_along(stored.pattern, axis, listed),
                   axis == 0 ? stored.pattern.width : stored.pattern.height,
                   axis == 0 ? stored.pattern.height : stored.pattern.width,
                   stored.pattern.shape[axis]},
        values_(stored.values),
        is_transposed_(axis == 0) {}

  /// Whether an array with the layout of `values` already holds the lanes one after another.
  template <class U>
  [[nodiscard]] bool is_in_lane_order(const UnitValues<U>& values) const {
    return groups.units.is_identity() && depth * run == 1 && values.unit_stride == 1;
  }

  /// The values of the groups from `first` on if they need no gathering, or else null.
  [[nodiscard]] const T* borrow(index_t first) const {
    return is_in_lane_order(values_) ? values_.data + values_before(first) : nullptr;
  }

  /// Writes the values of the groups [first, last) to `out`, one lane after another.
  void gather(T* out, index_t first, index_t last) const {
    pair_up(out, values_, first, last, [](T& packed, const T& stored) { packed = stored; });
    if (groups.duplicate_count == 0) return;
    index_t group = first;
    const auto add = [&](index_t slot, index_t unit) {
      while (groups.offsets[group + 1] <= slot) ++group;
      const index_t start = groups.offsets[group];
      T* const target = out + values_before(group) - values_before(first) + (slot - start) * run;
      pair_unit(target, (groups.offsets[group + 1] - start) * run, oriented(values_), unit,
                [](T& packed, const T& stored) { packed = added(packed, stored); });
    };
    groups.for_each_duplicate(groups.offsets[first], groups.offsets[last], add);
  }

  /// The reverse of `gather`, into other values for the same pattern, which has no duplicates.
  void scatter(const UnitValues<T>& out, const T* in, index_t first, index_t last) const {
    pair_up(in, out, first, last, [](const T& packed, T& stored) { stored = packed; });
  }

 private:
  /// With a row of a unit in each lane.
  template <class U>
  [[nodiscard]] UnitValues<U> oriented(UnitValues<U> values) const {
    if (is_transposed_) std::swap(values.row_stride, values.column_stride);
    return values;
  }

  template <class Packed, class U, class Move>
  void pair_up(Packed* packed, const UnitValues<U>& values, index_t first, index_t last,
               Move move) const {
    const UnitValues<U> stored = oriented(values);
    const IndexArray units = groups.units;
    if (depth * run == 1) {
      for (index_t slot = groups.offsets[first], end = groups.offsets[last]; slot < end; ++slot) {
        move(*packed++, stored(units[slot]));
      }
      return;
    }
    for (index_t group = first; group < last; ++group) {
      const index_t start = groups.offsets[group];
      const index_t units_in_group = groups.offsets[group + 1] - start;
      for (index_t i = 0; i < units_in_group; ++i) {
        pair_unit(packed + i * run, units_in_group * run, stored, units[start + i], move);
      }
      packed += units_in_group * run * depth;
    }
  }

  template <class Packed, class U, class Move>
  void pair_unit(Packed* packed, index_t lane_length, const UnitValues<U>& stored, index_t unit,
                 Move move) const {
    for (index_t row = 0, length = run; row < depth; ++row, packed += lane_length) {
      U* const line = &stored(unit, row);
      for (index_t i = 0; i < length; ++i) move(packed[i], line[i * stored.column_stride]);
    }
  }

  UnitValues<const T> values_;
  bool is_transposed_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
