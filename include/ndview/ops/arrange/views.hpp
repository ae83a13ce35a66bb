// moveaxis, sliding_window and rot90: views, which share the buffer of a tensor. Each takes its
// argument by value, because only then can Clang follow a view's lifetime through it.
#pragma once

#include "ndview/core/view/tensor_view.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

// NOLINTBEGIN(performance-unnecessary-value-param): see above

/// A view of `x` with axis `from` at position `to`, and the others in their order.
template <detail::Dense X>
[[nodiscard]] auto moveaxis(X x NDVIEW_LIFETIMEBOUND, Index from, Index to) {
  const int source = detail::checked_axis("moveaxis", x.shape(), from);
  const int target = detail::checked_axis("moveaxis", x.shape(), to);
  Shape axes;
  for (int axis = 0, other = 0; axis < x.rank(); ++axis) {
    if (other == source) ++other;
    axes.push_back(axis == target ? source : other++);
  }
  return x.permute(axes);
}

/// A view of every run of `size` positions along `axis`, `step` apart. The window is a new last
/// axis. It is read-only, because windows share elements. An error if the axis has no such window.
///
/// ```cpp
/// std::cout << ndv::sliding_window(ndv::arange(5), 3, 0, 2) << '\n';
/// ```
/// ```text
/// [[0 1 2]
///  [2 3 4]]
/// ```
template <detail::Dense X>
[[nodiscard]] auto sliding_window(X x NDVIEW_LIFETIMEBOUND, Index size, Index axis,
                                  Index step = 1) {
  const int along = detail::checked_axis("sliding_window", x.shape(), axis);
  if (size < 0 || size > x.extent(along) || step < 1) {
    detail::fail(ErrorKind::argument, "sliding_window",
                 {"axis ", index_t{axis}, " of shape ", x.shape(), " has no windows of size ",
                  index_t{size}, " at step ", index_t{step}});
  }
  const index_t windows = (x.extent(along) - size) / step + 1;
  detail::Layout layout{
      detail::with_entry(x.shape(), along, windows),
      detail::with_entry(x.strides(), along, windows > 1 ? step * x.stride(along) : 0)};
  layout.append(size, x.stride(along));
  return x.as_strided(layout.shape, layout.strides).as_const();
}

/// A view of `x` after `k` quarter turns from the first of two axes towards the second.
template <detail::Dense X>
[[nodiscard]] X rot90(X x NDVIEW_LIFETIMEBOUND, Index k = 1, const Shape& axes = {0, 1}) {
  if (axes.rank() != 2 || detail::checked_axis("rot90", x.shape(), axes[0]) ==
                              detail::checked_axis("rot90", x.shape(), axes[1])) {
    detail::fail(ErrorKind::axis, "rot90",
                 {axes, " is not two different axes of shape ", x.shape()});
  }
  for (index_t left = k & 3; left > 0; --left) x = x.flip(axes[1]).swap_axes(axes[0], axes[1]);
  return x;
}

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
