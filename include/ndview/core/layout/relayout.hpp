// The arithmetic behind every view of a view but `slice`: one layout in, another out.
#pragma once

#include <utility>

#include "ndview/core/layout/layout.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A new layout, and how many elements its first one lies past the old first one.
struct Relayout {
  explicit Relayout(const Layout& result, index_t first = 0)
      : layout(result), offset(result.size() == 0 ? 0 : first) {
    layout.zero_strides_if_empty();
  }

  Layout layout;
  index_t offset;
};

inline Layout without_axis(const Layout& layout, int axis) {
  return {without_axis(layout.shape, axis), without_axis(layout.strides, axis)};
}

/// Axes `first` up to `last` of `layout`.
inline Layout axes_between(const Layout& layout, index_t first, index_t last) {
  Layout part;
  for (auto axis = static_cast<int>(first); axis < last; ++axis) part.append_from(layout, axis);
  return part;
}

inline Relayout selected(const Layout& layout, index_t axis, index_t index) {
  const int at = checked_axis("select", layout.shape, axis);
  const index_t position = checked_index("select", layout.shape, at, index);
  return Relayout(without_axis(layout, at), position * layout.stride(at));
}

inline Relayout narrowed(const Layout& layout, index_t axis, index_t start, index_t length) {
  const int at = checked_axis("narrow", layout.shape, axis);
  const index_t extent = layout.extent(at);
  const index_t first = start < 0 ? start + extent : start;
  if (first < 0 || length < 0 || length > extent - first) {
    fail(ErrorKind::index, "narrow",
         {length, " elements from ", start, " do not fit axis ", at, " of shape ", layout.shape});
  }
  Relayout result(layout, length == 0 ? 0 : first * layout.stride(at));
  result.layout.shape.data()[at] = length;
  if (length == 0) result.layout.zero_strides_if_empty();
  return result;
}

/// `shape` with its -1 worked out, checked to hold as many elements as `from`.
inline Shape resolved_shape(const char* operation, const Shape& from, const Shape& shape,
                            index_t element_bytes) {
  int unknown = 0;
  while (unknown < shape.rank() && shape.data()[unknown] != -1) ++unknown;
  const bool infers = unknown < shape.rank();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axis != unknown && shape.data()[axis] < 0) {
      fail(ErrorKind::shape, operation,
           {"shape ", shape, " may hold one -1 and no other negative"});
    }
  }
  const index_t size = element_count(from);
  const index_t known = checked_size(operation, without_axis(shape, unknown), element_bytes);
  if (infers ? known == 0 || size % known != 0 : known != size) {
    fail(ErrorKind::shape, operation, {"shape ", from, " cannot become ", shape});
  }
  return infers ? with_entry(shape, unknown, size / known) : shape;
}

inline Relayout reshaped(const char* operation, const Layout& layout, const Shape& shape,
                         index_t element_bytes) {
  Layout result = row_major(
      operation, resolved_shape(operation, layout.shape, shape, element_bytes), element_bytes);
  if (is_row_major(layout)) return Relayout(result);

  // From the innermost axis out, new axes divide up a run of evenly spaced old elements. An axis
  // that does not divide what is left of the run needs the next old axis to continue it.
  int next_old = layout.rank() - 1;
  index_t run = 1;
  index_t spacing = 1;
  for (int axis = result.rank() - 1; axis >= 0; --axis) {
    const index_t extent = result.extent(axis);
    for (; run % extent != 0; --next_old) {
      if (layout.extent(next_old) == 1) continue;
      const index_t stride = layout.stride(next_old);
      if (run == 1) {
        spacing = stride;
      } else if (stride - spacing != (run - 1) * spacing) {
        fail(ErrorKind::layout, operation,
             {"shape ", layout.shape, " with strides ", layout.strides, " cannot become ", shape,
              " without a copy; clone it first"});
      }
      run *= layout.extent(next_old);
    }
    result.strides.data()[axis] = spacing;
    run /= extent;
    if (run > 1) spacing *= extent;
  }
  return Relayout(result);
}

inline Relayout permuted(const Layout& layout, const Shape& axes) {
  Layout result;
  unsigned seen = 0;
  for (const index_t axis : axes) {
    const int at = checked_axis("permute", layout.shape, axis);
    seen |= 1U << at;
    result.append_from(layout, at);
  }
  if (axes.rank() != layout.rank() || seen != (1U << layout.rank()) - 1) {
    fail(ErrorKind::axis, "permute",
         {axes, " must name each axis of shape ", layout.shape, " once"});
  }
  return Relayout(result);
}

inline Relayout transposed(const Layout& layout) {
  Layout result;
  for (int axis = layout.rank() - 1; axis >= 0; --axis) result.append_from(layout, axis);
  return Relayout(result);
}

inline Relayout with_axes_swapped(Layout layout, index_t first, index_t second) {
  const int a = checked_axis("swap_axes", layout.shape, first);
  const int b = checked_axis("swap_axes", layout.shape, second);
  std::swap(layout.shape.data()[a], layout.shape.data()[b]);
  std::swap(layout.strides.data()[a], layout.strides.data()[b]);
  return Relayout(layout);
}

inline Relayout squeezed(const Layout& layout) {
  Layout result;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if (layout.extent(axis) != 1) result.append_from(layout, axis);
  }
  return Relayout(result);
}

inline Relayout squeezed(const Layout& layout, index_t axis) {
  const int at = checked_axis("squeeze", layout.shape, axis);
  if (layout.extent(at) != 1) {
    fail(ErrorKind::shape, "squeeze",
         {"axis ", axis, " of shape ", layout.shape, " is not 1 long"});
  }
  return Relayout(without_axis(layout, at));
}

inline Relayout unsqueezed(const char* operation, const Layout& layout, index_t axis) {
  const int rank = layout.rank() + 1;
  if (rank > max_rank) {
    fail(ErrorKind::shape, operation, {"shape ", layout.shape, " already has ", max_rank, " axes"});
  }
  if (axis < -rank || axis >= rank) {
    fail(ErrorKind::axis, operation, {"axis ", axis, " is out of range for shape ", layout.shape});
  }
  const auto at = static_cast<int>(axis < 0 ? axis + rank : axis);
  Layout result;
  for (int before = 0; before < at; ++before) result.append_from(layout, before);
  result.append(1, element_count(layout.shape, at));
  for (int after = at; after < layout.rank(); ++after) result.append_from(layout, after);
  return Relayout(result);
}

inline Relayout flipped(const Layout& layout, index_t axis) {
  const int at = checked_axis("flip", layout.shape, axis);
  return Relayout({layout.shape, with_entry(layout.strides, at, -layout.stride(at))},
                  (layout.extent(at) - 1) * layout.stride(at));
}

inline Relayout broadcast(const char* operation, const Layout& layout, const Shape& shape,
                          index_t element_bytes) {
  checked_size(operation, shape, element_bytes);
  const int added = shape.rank() - layout.rank();
  bool fits = added >= 0;
  Layout result;
  for (int axis = 0; fits && axis < shape.rank(); ++axis) {
    const index_t extent = shape.data()[axis];
    const bool kept = axis >= added && layout.extent(axis - added) == extent;
    fits = kept || axis < added || layout.extent(axis - added) == 1;
    result.append(extent, kept ? layout.stride(axis - added) : 0);
  }
  if (!fits) {
    fail(ErrorKind::shape, operation, {"shape ", layout.shape, " does not broadcast to ", shape});
  }
  return Relayout(result);
}

inline Relayout diagonal_of(const Layout& layout, index_t offset, index_t axis1, index_t axis2) {
  const int rows = checked_axis("diagonal", layout.shape, axis1);
  const int columns = checked_axis("diagonal", layout.shape, axis2);
  if (rows == columns) {
    fail(ErrorKind::axis, "diagonal",
         {"axis ", rows, " of shape ", layout.shape, " is named twice"});
  }
  Layout result;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if (axis != rows && axis != columns) result.append_from(layout, axis);
  }
  const index_t first_row = offset < 0 ? -larger(offset, -layout.extent(rows)) : 0;
  const index_t first_column = offset > 0 ? smaller(offset, layout.extent(columns)) : 0;
  const index_t length =
      smaller(layout.extent(rows) - first_row, layout.extent(columns) - first_column);
  result.append(length, length > 1 ? layout.stride(rows) + layout.stride(columns) : 1);
  if (length == 0) return Relayout(result);
  return Relayout(result, first_row * layout.stride(rows) + first_column * layout.stride(columns));
}

inline Relayout restrided(const Layout& layout, const Shape& shape, const Shape& strides,
                          index_t offset, index_t element_bytes) {
  const Layout result = strided("as_strided", shape, strides, element_bytes);
  if (result.size() == 0) return Relayout(result);
  const Reach have = reach_of(layout);
  const Reach need = reach_of(result);
  if (layout.size() == 0 || offset < have.lowest - need.lowest ||
      offset > have.highest - need.highest) {
    fail(ErrorKind::index, "as_strided",
         {"shape ", shape, " with strides ", strides, " at offset ", offset,
          " leaves the memory of shape ", layout.shape, " with strides ", layout.strides});
  }
  return Relayout(result, offset);
}

/// The layout of the same bytes, counted in elements of another size. The last axis takes up the
/// difference, as in NumPy's `view`.
inline Layout reinterpreted(const Layout& layout, index_t old_bytes, index_t new_bytes) {
  if (old_bytes == new_bytes) return layout;
  const int last = layout.rank() - 1;
  bool fits = last >= 0 && layout.extent(last) * old_bytes % new_bytes == 0 &&
              (layout.stride(last) == 1 || layout.extent(last) == 1 || layout.size() == 0);
  Layout result;
  for (int axis = 0; fits && axis < last; ++axis) {
    const index_t bytes = layout.extent(axis) > 1 ? layout.stride(axis) * old_bytes : 0;
    fits = bytes % new_bytes == 0;
    result.append(layout.extent(axis), bytes / new_bytes);
  }
  if (!fits) {
    fail(ErrorKind::layout, "reinterpret",
         {"shape ", layout.shape, " with strides ", layout.strides, " cannot go from ", old_bytes,
          "-byte to ", new_bytes, "-byte elements: that needs a contiguous last axis,",
          " and whole new elements in each row and between rows"});
  }
  result.append(layout.extent(last) * old_bytes / new_bytes, 1);
  return strided("reinterpret", result.shape, result.strides, new_bytes);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
