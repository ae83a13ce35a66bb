// Axes: the axes that a reduction runs over, as given and as checked.
#pragma once

#include <ranges>

#include "ndview/core/view/strided.hpp"

namespace ndv {

/// The axes that a reduction runs over: one, a braced list, or any range of integers.
class Axes {
 public:
  // Not an initializer_list, which GCC 12 would take `{.keepdims = true}` to be.
  template <detail::IndexLike First, detail::IndexLike... Rest>
  NDVIEW_PER_BUILD Axes(const First& first, const Rest&... rest)
      : list_{Index(first), Index(rest)...} {}

  template <std::ranges::input_range R>
    requires(!detail::Dense<R> && detail::IndexLike<std::ranges::range_value_t<R>>)
  NDVIEW_PER_BUILD Axes(const R& axes) : list_(axes) {}

  /// The axes, as they were given.
  [[nodiscard]] const Shape& list() const noexcept { return list_; }

 private:
  Shape list_;
};

namespace detail::inline NDVIEW_BUILD {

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
      const bool is_reduced = (bits >> axis & 1) != 0;
      if (is_reduced) count *= shape.data()[axis];
      if (!is_reduced || keepdims) result.push_back(is_reduced ? 1 : shape.data()[axis]);
    }
  }

  unsigned bits = 0;  ///< bit i stands for axis i
  Shape result;
  index_t count = 1;  ///< of the elements behind each result
};

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
