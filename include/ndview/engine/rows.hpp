// The direct path: views that are contiguous rows go to a kernel with no plan.
#pragma once

#include <cstdint>

#include "ndview/core/view/allocate.hpp"
#include "ndview/core/view/array_like.hpp"
#include "ndview/engine/tasks.hpp"

namespace ndv::detail {

/// `count` adjacent, contiguous lanes along the last axis. A `length` of 0 stands for a layout that
/// needs a plan.
struct Rows {
  [[nodiscard]] NDVIEW_INLINE index_t size() const { return count * length; }

  index_t count = 0;
  index_t length = 0;
};

}  // namespace ndv::detail

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most rows that are quicker to take one at a time than as a panel.
inline constexpr index_t most_single_rows = 20;

/// The length of a layout that is one contiguous axis, and otherwise 0.
NDVIEW_INLINE index_t row_length(const Layout& layout) {
  return layout.rank() == 1 && layout.stride(0) == 1 ? layout.extent(0) : 0;
}

/// What an inlined function passes on when its view is not one row. GCC keeps the original in
/// registers only if its address is never taken.
template <Dense X>
NDVIEW_INLINE TensorView<element_t<X>> copy_of_view(const X& x) {
  return Access::make<TensorView<element_t<X>>>(Trailing<0>{layout_of(x)}, x.data());
}

/// The rows of a layout of one to three axes.
NDVIEW_INLINE Rows rows_of(const Layout& layout) {
  const index_t a = layout.extent(0);
  const index_t b = layout.extent(1);
  const index_t c = layout.extent(2);
  if (layout.rank() == 1) [[likely]]
    return {1, row_length(layout)};
  if (layout.rank() == 2 && layout.stride(1) == 1 && (a == 1 || layout.stride(0) == b))
    return {a, b};
  if (layout.rank() == 3 && layout.stride(2) == 1 && (b == 1 || layout.stride(1) == c) &&
      (a == 1 || layout.stride(0) == b * c)) {
    return {a * b, c};
  }
  return {};
}

/// The rows of a layout, if `axis` runs along them and the planner would make them one panel.
NDVIEW_INLINE Rows rows_along(const Layout& layout, index_t axis) {
  const Rows rows = rows_of(layout);
  const bool is_one_panel = rows.count == 1 || (rows.length > 1 && rows.size() < 2 * grain);
  return is_one_panel && (axis == -1 || axis == layout.rank() - 1) ? rows : Rows();
}

/// Whether `other` has the extents of `layout`, which has rows, on every axis but the last of
/// those.
NDVIEW_INLINE bool has_leading_extents(const Layout& other, const Layout& layout) {
  return (layout.rank() < 2 || other.extent(0) == layout.extent(0)) &&
         (layout.rank() < 3 || other.extent(1) == layout.extent(1));
}

/// Whether `other` has a contiguous row of `length`, which is not 0, for each row of `layout`.
NDVIEW_INLINE bool has_rows_of(index_t length, const Layout& other, const Layout& layout) {
  if (layout.rank() == 1) [[likely]]
    return row_length(other) == length;
  return other.rank() == layout.rank() && rows_of(other).length == length &&
         has_leading_extents(other, layout);
}

/// Whether two runs of elements share no memory.
template <class A, class B>
NDVIEW_INLINE bool are_apart(const A* a, index_t a_count, const B* b, index_t b_count) {
  const auto past = reinterpret_cast<std::uintptr_t>(a) - reinterpret_cast<std::uintptr_t>(b);
  return past >= static_cast<std::uintptr_t>(b_count) * sizeof(B) &&
         0 - past >= static_cast<std::uintptr_t>(a_count) * sizeof(A);
}

/// Whether `count` results can go straight to `out`: it is `in`, or shares no memory with it.
template <class Out, class In>
NDVIEW_INLINE bool is_same_or_apart(const Out* out, const In* in, index_t count) {
  return are_apart(out, count, in, count) ||
         (sizeof(Out) == sizeof(In) && static_cast<const void*>(out) == in);
}

/// Whether `out` can take one result for each of the `rows` of `x`, one after another.
template <Dense Out, Dense X>
NDVIEW_INLINE bool takes_one_per_row(const Out& out, const X& x, Rows rows, bool keepdims) {
  const Layout& to = layout_of(out);
  const bool fits = keepdims ? has_rows_of(1, to, layout_of(x))
                             : to.rank() == x.rank() - 1 && has_leading_extents(to, layout_of(x)) &&
                                   (to.rank() == 0 || rows_of(to).length > 0);
  return fits && are_apart(out.data(), rows.count, x.data(), rows.size());
}

/// A new tensor with the shape of `layout`, which has these `rows`.
template <Element T>
NDVIEW_INLINE Tensor<T> allocate_rows(const Layout& layout, Rows rows) {
  Tensor<T> result =
      Access::make<Tensor<T>>(Trailing<0, 3>{layout}, Allocation{rows.size() * bytes_of<T>});
  // An axis of extent 1 may have had any stride.
  index_t* const strides = const_cast<index_t*>(result.strides().data());
  if (layout.rank() == 3) strides[1] = rows.length;
  if (layout.rank() > 1) strides[0] = layout.extent(1) * strides[1];
  return result;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
