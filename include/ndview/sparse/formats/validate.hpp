// The checks that turn a caller's arrays into a Stored, which is then trusted.
#pragma once

#include <cstdint>

#include "ndview/sparse/formats/stored.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The dense size may be far beyond memory, but an element's row-major number must fit `index_t`.
inline void check_sparse_shape(const char* operation, const Shape& shape) {
  checked_count(operation, shape, INT64_MAX);
}

/// How many blocks of `height` by `width` a matrix has each way; an error unless they tile it.
inline Shape block_grid(const char* operation, const Shape& shape, index_t height, index_t width) {
  check_rank(operation, shape, 2);
  if (height <= 0 || width <= 0 || shape[0] % height != 0 || shape[1] % width != 0) {
    fail(ErrorKind::shape, operation,
         {"blocks of ", Shape{height, width}, " do not tile shape ", shape});
  }
  return {shape[0] / height, shape[1] / width};
}

/// The order of units [first, last), which are one row if the pattern is compressed.
template <class Int>
Order order_of(const Pattern<Int>& pattern, index_t first, index_t last, Order so_far) {
  index_t previous = -1;
  for (index_t unit = first; unit < last && so_far != Order::unsorted; ++unit) {
    const index_t key = pattern.key(unit);
    if (key <= previous) so_far = key == previous ? Order::sorted : Order::unsorted;
    previous = key;
  }
  return so_far;
}

template <class Int>
Order order_of(const Pattern<Int>& pattern) {
  Order order = Order::coalesced;
  if (!pattern.is_compressed()) return order_of(pattern, 0, pattern.count, order);
  for (index_t row = 0, rows = pattern.grid[0]; row < rows; ++row) {
    order = order_of(pattern, pattern.offset(row), pattern.offset(row + 1), order);
  }
  return order;
}

/// Checks the arrays of one view, in the name of its class.
template <class T, SparseIndex Int>
class Validator {
 public:
  /// `values` is [nnz] or, with `value_rank` 3, [blocks, height, width].
  Validator(const char* operation, const Shape& shape, const TensorView<T>& values, int value_rank)
      : operation_(operation), has_blocks_(value_rank == 3) {
    check_sparse_shape(operation, shape);
    if (values.rank() != value_rank) {
      fail(ErrorKind::shape, operation,
           {has_blocks_ ? "blocks" : "values", " has shape ", values.shape(), ", but must have ",
            has_blocks_ ? "[count, height, width]" : "[nnz]"});
    }
    pattern_.shape = pattern_.grid = shape;
    pattern_.count = values.extent(0);
    values_ = {values.data(), values.stride(0)};
    if (!has_blocks_) return;
    pattern_.height = values.extent(1);
    pattern_.width = values.extent(2);
    pattern_.grid = block_grid(operation, shape, pattern_.height, pattern_.width);
    values_.row_stride = values.stride(1);
    values_.column_stride = values.stride(2);
  }

  Stored<T, Int> linear(const TensorView<const Int>& indices) {
    take(Addressing::linear, "indices", indices, {pattern_.count});
    check_range("linear index ", 0, element_count(pattern_.grid));
    return finish();
  }

  Stored<T, Int> coordinates(const TensorView<const Int>& indices) {
    const int rank = pattern_.grid.rank();
    take(Addressing::coordinates, has_blocks_ ? "block_coords" : "indices", indices,
         {pattern_.count, rank});
    pattern_.axis_stride = indices.stride(1);
    for (int axis = 0; axis < rank; ++axis) check_range("index ", axis, pattern_.grid[axis]);
    return finish();
  }

  Stored<T, Int> compressed(const TensorView<const Int>& offsets,
                            const TensorView<const Int>& columns) {
    check_rank(operation_, pattern_.shape, 2);
    take(Addressing::compressed, has_blocks_ ? "block_columns" : "columns", columns,
         {pattern_.count});
    if (offsets.rank() != 1 || offsets.extent(0) - 1 != pattern_.grid[0]) {
      fail(ErrorKind::shape, operation_,
           {"row_offsets has shape ", offsets.shape(), ", but must have one entry more than the ",
            pattern_.grid[0], has_blocks_ ? " block rows" : " rows", " of shape ", pattern_.shape});
    }
    pattern_.offsets = offsets.data();
    pattern_.offset_stride = offsets.stride(0);
    check_offsets();
    check_range("column ", 0, pattern_.grid[1]);
    return finish();
  }

 private:
  void take(Addressing addressing, const char* name, const TensorView<const Int>& indices,
            const Shape& expected) {
    if (indices.shape() != expected) {
      fail(ErrorKind::shape, operation_,
           {name, " has shape ", indices.shape(), ", but must have ", expected, " for ",
            pattern_.count, has_blocks_ ? " blocks" : " values", " in shape ", pattern_.shape});
    }
    pattern_.addressing = addressing;
    pattern_.indices = indices.data();
    pattern_.unit_stride = indices.stride(0);
  }

  void check_range(const char* what, int axis, index_t extent) const {
    for (index_t unit = 0; unit < pattern_.count; ++unit) {
      const index_t index = pattern_.index(unit, axis);
      if (index < 0 || index >= extent) fail_range(what, axis, unit);
    }
  }

  [[noreturn]] NDVIEW_COLD void fail_range(const char* what, int axis, index_t unit) const {
    const bool is_list = pattern_.addressing == Addressing::coordinates;
    const Shape place = is_list ? pattern_.place(unit) : Shape();
    const MessagePart index =
        is_list ? MessagePart(place) : MessagePart(pattern_.index(unit, axis));
    if (has_blocks_) {
      fail(ErrorKind::index, operation_,
           {what, index, " of block ", unit, " is out of range for the ", pattern_.grid,
            " blocks of shape ", pattern_.shape});
    }
    fail(ErrorKind::index, operation_,
         {what, index, " of entry ", unit, " is out of range for shape ", pattern_.shape});
  }

  void check_offsets() const {
    const index_t rows = pattern_.grid[0];
    if (pattern_.offset(0) != 0) fail_offset(0, "must be ", 0);
    for (index_t row = 1; row <= rows; ++row) {
      const index_t before = pattern_.offset(row - 1);
      if (pattern_.offset(row) < before) fail_offset(row, "must not fall from ", before);
    }
    if (pattern_.offset(rows) != pattern_.count) {
      fail_offset(rows, has_blocks_ ? "must end at the block count, " : "must end at nnz, ",
                  pattern_.count);
    }
  }

  [[noreturn]] NDVIEW_COLD void fail_offset(index_t row, const char* rule, index_t bound) const {
    fail(ErrorKind::index, operation_,
         {"row_offsets[", row, "] is ", pattern_.offset(row), ", but ", rule, bound, ", in shape ",
          pattern_.shape});
  }

  Stored<T, Int> finish() {
    pattern_.order = order_of(pattern_);
    return {pattern_, values_};
  }

  const char* operation_;
  bool has_blocks_;
  Pattern<Int> pattern_;
  UnitValues<T> values_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
