// Axes: the axes that a reduction runs over, as given and as checked.
#pragma once

#include <ranges>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/layout/relayout.hpp"
#include "ndview/core/view/strided.hpp"

namespace ndv {

/// The axes that a reduction runs over: one, a braced list, or any range of integers.
class Axes {
 public:
  // Not an initializer_list, which GCC 12 would take `{.keepdims = true}` to be.
  /// One axis, or a braced list of them.
  template <detail::IndexLike First, detail::IndexLike... Rest>
  NDVIEW_PER_BUILD Axes(const First& first, const Rest&... rest)
      : list_{Index(first), Index(rest)...} {}

  /// The axes in a range of integers.
  template <std::ranges::input_range R>
    requires(!detail::Dense<R> && detail::IndexRange<const R&>)
  NDVIEW_PER_BUILD Axes(const R& axes) : list_(axes) {}

  /// The axes, as they were given.
  [[nodiscard]] const Shape& list() const noexcept { return list_; }

 private:
  Shape list_;
};

namespace detail::inline NDVIEW_BUILD {

/// Several axes, for a function that also has an overload for one. With `Axes` as the default of a
/// template parameter, `{1, 2}` is one of these, while `{1}` stays an `Index`.
template <class A>
concept AxisList = !IndexLike<A> && std::convertible_to<const A&, Axes>;

/// A checked choice of axes of one shape.
struct ReducedAxes {
  /// No `axes` means all of them.
  NDVIEW_NOINLINE ReducedAxes(const char* operation, const Shape& shape, const Axes* axes,
                              bool keepdims) {
    if (axes == nullptr) {
      bits = (1U << shape.rank()) - 1;
    } else {
      for (const index_t axis : axes->list()) {
        const unsigned bit = 1U << checked_axis(operation, shape, axis);
        if ((bits & bit) != 0) {
          fail(ErrorKind::axis, operation,
               {"axes ", axes->list(), " name an axis of shape ", shape, " twice"});
        }
        bits |= bit;
      }
    }
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const bool is_reduced = has(axis);
      if (is_reduced) count *= shape.data()[axis];
      if (!is_reduced || keepdims) result.push_back(is_reduced ? 1 : shape.data()[axis]);
    }
  }

  [[nodiscard]] bool has(int axis) const { return (bits >> axis & 1) != 0; }

  /// The axes of `layout` that are not reduced. It is that of the input or of the result.
  [[nodiscard]] Layout kept(const Layout& layout, bool has_all_axes) const {
    Layout rest;
    for (int axis = 0; axis < layout.rank(); ++axis) {
      if (!has_all_axes || !has(axis)) rest.append_from(layout, axis);
    }
    return rest;
  }

  /// The axes of `input` that are kept, and then at least one for those that are reduced: in their
  /// order, and joined wherever one stride can walk them.
  [[nodiscard]] NDVIEW_NOINLINE Layout reduced_last(const Layout& input) const {
    LoopNest<1> reduced;
    for (int axis = 0; axis < input.rank(); ++axis) {
      if (has(axis)) reduced.push({input.extent(axis), {{input.stride(axis)}}});
    }
    Layout grouped = kept(input, true);
    const int first = grouped.rank();
    for (int loops = reduced.depth(); loops > 0 || grouped.rank() == first; --loops)
      grouped.append(1, 0);
    for (int axis = grouped.rank() - 1; axis >= first; --axis) {
      const Loop<1> loop = reduced.pop();
      grouped.shape.data()[axis] = loop.extent;
      grouped.strides.data()[axis] = loop.stride.of[0];
    }
    return grouped;
  }

  unsigned bits = 0;  ///< bit i stands for axis i
  Shape result;
  index_t count = 1;  ///< of the elements behind each result
};

/// A contiguous `x`, with its axes from `first` on as one.
template <Dense X>
auto joined_from(const X& x, int first) {
  Shape shape = axes_between(layout_of(x), 0, first).shape;
  shape.push_back(x.size_from(first));
  return x.reshape(shape);
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
