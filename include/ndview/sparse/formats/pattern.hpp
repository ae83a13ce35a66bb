// Pattern: where a sparse tensor's entries are, in the one form that all four formats share.
#pragma once

#include <concepts>
#include <type_traits>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/layout/layout.hpp"

namespace ndv {

/// How a sparse tensor stores its entries.
enum class SparseFormat {
  coo,    ///< an index for each value
  csr,    ///< compressed rows
  block,  ///< a pair of coordinates for each dense block
  bsr,    ///< compressed rows of dense blocks
};

/// The index type of a sparse tensor: int32 or int64, without const, as indices are always
/// read-only.
template <class Int>
concept SparseIndex =
    std::signed_integral<Int> && !std::is_const_v<Int> && (sizeof(Int) == 4 || sizeof(Int) == 8);

namespace detail::inline NDVIEW_BUILD {

/// `T`, but dependent on `On`: a template given it is compiled only by programs that get that far.
template <class T, class On>
using dependent_t = std::conditional_t<never<On>, void, T>;

/// How the index arrays say where a unit is.
enum class Addressing {
  linear,       ///< one row-major number for each unit
  coordinates,  ///< one number for each unit and axis
  compressed,   ///< an offset for each row, and a column for each unit
};

enum class Order {
  unsorted,
  sorted,     ///< row-major, with duplicates
  coalesced,  ///< row-major, without
};

/// The first `k` in [first, last) for which `is_before(k)` fails, given that it then stays false.
template <std::predicate<index_t> IsBefore>
index_t first_not(index_t first, index_t last, IsBefore is_before) {
  while (first < last) {
    const index_t middle = first + (last - first) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

/// What each coordinate counts for in a row-major number over every axis but `skipped`.
inline Shape row_major_weights(const Shape& shape, int skipped = -1) {
  Shape weights = shape;
  index_t weight = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    weights.data()[axis] = axis == skipped ? 0 : weight;
    if (axis != skipped) weight *= shape.data()[axis];
  }
  return weights;
}

/// Two linear functions of a unit's grid coordinates, `a` and `b`: a weight for each axis.
struct Projection {
  Shape a;
  Shape b;
};

/// To a unit's lane along `axis`, and its position in that lane.
inline Projection to_lanes(const Shape& grid, int axis) {
  Projection projection{row_major_weights(grid, axis), {}};
  for (int other = 0; other < grid.rank(); ++other) projection.b.push_back(other == axis ? 1 : 0);
  return projection;
}

/// Refuses a result whose index arrays would have to hold `largest`, and cannot.
template <SparseIndex Int>
void check_fits(const char* operation, const Shape& shape, index_t largest) {
  if (largest <= highest_value<Int>) return;
  fail(ErrorKind::overflow, operation,
       {"shape ", shape, " needs the index ", largest, ", which is too large for ",
        dtype_name(dtype_of<Int>)});
}

/// Every format stores `count` units at places on a grid. A unit is a block of `height` by `width`
/// elements; in COO and CSR it is one element, and the grid is the shape.
template <SparseIndex Int>
struct Pattern {
  Shape shape;
  Shape grid;
  index_t height = 1;
  index_t width = 1;
  index_t count = 0;
  Addressing addressing = Addressing::linear;
  Order order = Order::coalesced;
  const Int* offsets = nullptr;
  index_t offset_stride = 0;
  const Int* indices = nullptr;
  index_t unit_stride = 0;
  index_t axis_stride = 0;

  [[nodiscard]] bool is_compressed() const { return addressing == Addressing::compressed; }
  [[nodiscard]] index_t unit_size() const { return height * width; }

  [[nodiscard]] NDVIEW_INLINE index_t offset(index_t row) const {
    return offsets[row * offset_stride];
  }
  [[nodiscard]] NDVIEW_INLINE index_t index(index_t unit, int axis = 0) const {
    return indices[unit * unit_stride + axis * axis_stride];
  }

  /// What a sorted pattern is sorted by: the unit's row-major number or, if compressed, its column.
  [[nodiscard]] index_t key(index_t unit) const {
    if (addressing != Addressing::coordinates) return index(unit);
    index_t flat = 0;
    for (int axis = 0; axis < grid.rank(); ++axis) {
      flat = flat * grid.data()[axis] + index(unit, axis);
    }
    return flat;
  }

  /// Where a unit is on the grid. Only a compressed pattern needs to be told the row.
  [[nodiscard]] Shape place(index_t unit, index_t row = 0) const {
    if (is_compressed()) return {row, index(unit)};
    if (addressing == Addressing::linear) return coordinates_of(index(unit), grid);
    Shape coordinates;
    for (int axis = 0; axis < grid.rank(); ++axis) coordinates.push_back(index(unit, axis));
    return coordinates;
  }

  /// Calls `body(unit, a, b)` for each unit in storage order.
  template <std::invocable<index_t, index_t, index_t> Body>
  void project(const Projection& projection, Body body) const {
    const index_t* const a = projection.a.data();
    const index_t* const b = projection.b.data();
    if (grid.rank() == 2 && addressing != Addressing::linear) {
      project_matrix([&body, a0 = a[0], a1 = a[1], b0 = b[0], b1 = b[1]](index_t unit, index_t row,
                                                                         index_t column) {
        body(unit, row * a0 + column * a1, row * b0 + column * b1);
      });
      return;
    }
    const bool is_linear = addressing == Addressing::linear;
    for (index_t unit = 0; unit < count; ++unit) {
      index_t flat = is_linear ? index(unit) : 0;
      index_t a_sum = 0;
      index_t b_sum = 0;
      for (int axis = grid.rank() - 1; axis >= 0; --axis) {
        index_t coordinate = is_linear ? flat : index(unit, axis);
        if (is_linear && axis > 0) {
          coordinate = flat % grid.data()[axis];
          flat /= grid.data()[axis];
        }
        a_sum += coordinate * a[axis];
        b_sum += coordinate * b[axis];
      }
      body(unit, a_sum, b_sum);
    }
  }

  /// Calls `body(unit, rest)` in storage order for each unit whose grid coordinates start with
  /// `prefix`. `rest` is its row-major number among the remaining axes.
  template <std::invocable<index_t, index_t> Body>
  void for_each_under(const Shape& prefix, Body body) const {
    index_t first = is_compressed() ? offset(prefix[0]) : 0;
    index_t last = is_compressed() ? offset(prefix[0] + 1) : count;
    const index_t keys = element_count(grid, prefix.rank());
    index_t low = 0;
    for (int axis = is_compressed() ? 1 : 0; axis < prefix.rank(); ++axis) {
      low = low * grid[axis] + prefix[axis];
    }
    low *= keys;
    if (order != Order::unsorted) {
      first = first_not(first, last, [&](index_t unit) { return key(unit) < low; });
      last = first_not(first, last, [&](index_t unit) { return key(unit) < low + keys; });
    }
    for (index_t unit = first; unit < last; ++unit) {
      const index_t rest = key(unit) - low;
      if (rest >= 0 && rest < keys) body(unit, rest);
    }
  }

 private:
  // The members are copied first, because the compiler must assume that `body` writes to them.
  template <class Body>
  void project_matrix(Body body) const {
    const Int* const first = indices;
    const index_t step = unit_stride;
    if (!is_compressed()) {
      for (index_t unit = 0, end = count, next = axis_stride; unit < end; ++unit) {
        body(unit, first[unit * step], first[unit * step + next]);
      }
      return;
    }
    for (index_t row = 0, unit = 0, rows = grid.data()[0]; row < rows; ++row) {
      for (const index_t end = offset(row + 1); unit < end; ++unit) {
        body(unit, row, first[unit * step]);
      }
    }
  }
};

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
