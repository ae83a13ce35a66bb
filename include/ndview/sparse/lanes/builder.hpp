// SparseBuilder: makes the arrays of a new, coalesced sparse tensor.
#pragma once

#include "ndview/sparse/lanes/lanes.hpp"
#include "ndview/sparse/views.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The owning class of a format.
template <SparseFormat Format, class T, class Int>
using owning_t =
    std::conditional_t<Format == SparseFormat::coo, Coo<T, Int>,
                       std::conditional_t<Format == SparseFormat::csr, Csr<T, Int>,
                                          std::conditional_t<Format == SparseFormat::block,
                                                             Block<T, Int>, Bsr<T, Int>>>>;

/// The form of a result.
struct ResultForm {
  const char* operation;
  Addressing addressing;
  index_t height = 1;
  index_t width = 1;
};

/// Writes the index arrays of a result, and leaves its values to be written.
template <class T, class Int>
class SparseBuilder {
 public:
  /// One unit for each slot of `rows`, a grouping along the last axis of the result's grid. With a
  /// `depth` and `run`, one for each element of such blocks.
  SparseBuilder(const ResultForm& target, const Shape& shape, const LaneLayout& rows)
      : operation_(target.operation) {
    Pattern<Int>& pattern = stored_.pattern;
    pattern.shape = pattern.grid = shape;
    pattern.height = target.height;
    pattern.width = target.width;
    if (pattern.unit_size() > 1) pattern.grid = {shape[0] / target.height, shape[1] / target.width};
    pattern.count = rows.values_before(rows.groups.count);
    pattern.addressing = target.addressing;
    if (target.addressing == Addressing::compressed) {
      compress(rows);
    } else if (target.addressing == Addressing::coordinates) {
      list_coordinates(rows);
    } else {
      list_linear(rows);
    }
    start_values();
  }

  /// A copy of a coalesced pattern.
  SparseBuilder(const char* operation, const Pattern<Int>& source)
      : operation_(operation), stored_{source, {}} {
    if (source.is_compressed()) {
      IndexArray(source.offsets, source.offset_stride).copy_to(start_offsets(), source.grid[0] + 1);
    }
    const int axes = source.addressing == Addressing::coordinates ? source.grid.rank() : 1;
    Int* const indices = start_indices(axes);
    for (int axis = 0; axis < axes && source.count > 0; ++axis) {
      IndexArray(source.indices + axis * source.axis_stride, source.unit_stride)
          .copy_to(indices + axis, source.count, axes);
    }
    start_values();
  }

  /// The result, whose values are contiguous.
  [[nodiscard]] const Stored<T, Int>& stored() const { return stored_; }

  /// Its values, as [count, height, width].
  [[nodiscard]] const Tensor<T>& values() const { return values_; }

  template <SparseFormat Format>
  [[nodiscard]] owning_t<Format, T, Int> finish() const {
    return {{Access(), stored_}, joint_owner(offsets_, indices_, values_)};
  }

 private:
  Int* start_offsets() {
    Pattern<Int>& pattern = stored_.pattern;
    const index_t rows = checked_size(operation_, {pattern.grid[0]}, bytes_of<Int>);
    offsets_ = allocate_array<Int>(operation_, {rows + 1});
    pattern.offsets = offsets_.data();
    pattern.offset_stride = 1;
    return offsets_.data();
  }

  void start_values() {
    const Pattern<Int>& pattern = stored_.pattern;
    values_ = allocate_array<T>(operation_, {pattern.count, pattern.height, pattern.width});
    stored_.values = {values_.data(), pattern.unit_size(), pattern.width, 1};
  }

  Int* start_indices(index_t per_unit) {
    Pattern<Int>& pattern = stored_.pattern;
    indices_ = allocate_array<Int>(operation_, {pattern.count, per_unit});
    pattern.indices = indices_.data();
    pattern.unit_stride = per_unit;
    pattern.axis_stride = pattern.count > 0 ? 1 : 0;
    return indices_.data();
  }

  /// Goes by what is stored, so that int32 serves wherever the entries allow it.
  void check_index(index_t largest) const {
    check_fits<Int>(operation_, stored_.pattern.shape, largest);
  }

  void write_positions(Int* out, index_t stride, const LaneLayout& rows) const {
    if (stored_.pattern.grid[-1] > highest_value<Int>) {
      rows.for_each_occupied_lane(
          [&](const SparseLane& lane) { check_index(lane.position(lane.count - 1)); });
    }
    if (rows.depth * rows.run == 1) {
      return rows.groups.positions.copy_to(out, stored_.pattern.count, stride);
    }
    index_t next = 0;
    rows.for_each_occupied_lane([&](const SparseLane& lane) {
      lane.for_each_position([&](index_t /*i*/, index_t position) {
        out[next++ * stride] = static_cast<Int>(position);
      });
    });
  }

  void compress(const LaneLayout& rows) {
    check_index(stored_.pattern.count);
    Int* const offsets = start_offsets();
    index_t row = 0;
    Int total = 0;
    rows.for_each_occupied_lane([&](const SparseLane& lane) {
      while (row <= lane.number) offsets[row++] = total;
      total += static_cast<Int>(lane.count);
    });
    for (const index_t end = offsets_.size(); row < end;) offsets[row++] = total;
    write_positions(start_indices(1), 1, rows);
  }

  void list_coordinates(const LaneLayout& rows) {
    const int rank = stored_.pattern.grid.rank();
    Int* next = start_indices(rank);
    if (rank == 0 || stored_.pattern.count == 0) return;
    write_positions(next + (rank - 1), rank, rows);
    const Shape leading = without_axis(stored_.pattern.grid, rank - 1);
    rows.for_each_occupied_lane([&](const SparseLane& lane) {
      const Shape coordinates = coordinates_of(lane.number, leading);
      for (int axis = 0; axis < rank - 1; ++axis) {
        const index_t coordinate = coordinates.data()[axis];
        check_index(coordinate);
        for (index_t i = 0; i < lane.count; ++i)
          next[i * rank + axis] = static_cast<Int>(coordinate);
      }
      next += lane.count * rank;
    });
  }

  /// Writes linear indices with no check, so they must be known to fit: in int64, or in the type
  /// that the source has them.
  void list_linear(const LaneLayout& rows) {
    const Shape& grid = stored_.pattern.grid;
    const index_t row_length = grid.empty() ? 1 : grid[-1];
    Int* next = start_indices(1);
    rows.for_each_occupied_lane([&](const SparseLane& lane) {
      lane.for_each_position([&](index_t /*i*/, index_t position) {
        *next++ = static_cast<Int>(lane.number * row_length + position);
      });
    });
  }

  const char* operation_;
  Stored<T, Int> stored_;
  Tensor<Int> offsets_;
  Tensor<Int> indices_;
  Tensor<T> values_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
