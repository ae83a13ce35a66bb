// unravel_index: from flat, row-major positions to an index along each axis.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/allocate.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// `size` is that of `shape`.
inline Shape checked_coordinates(index_t flat, const Shape& shape, index_t size) {
  if (flat < 0 || flat >= size) {
    fail(ErrorKind::index, "unravel_index",
         {"flat index ", flat, " is out of range for shape ", shape});
  }
  return coordinates_of(flat, shape);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The index along each axis of `shape` of a flat, row-major position, such as `argmax(x)` gives.
[[nodiscard]] inline Shape unravel_index(Index flat, const Shape& shape) {
  return detail::checked_coordinates(flat, shape, detail::checked_size("unravel_index", shape, 1));
}

/// `unravel_index` for an array of positions: `result[axis]` has the shape of `flat`.
template <detail::Dense X>
[[nodiscard]] Tensor<index_t> unravel_index(const X& flat, const Shape& shape) {
  detail::require_elements<detail::Takes::indices, detail::value_t<X>>();
  const index_t size = detail::checked_size("unravel_index", shape, 1);
  Shape stacked{shape.rank()};
  for (const index_t extent : flat.shape()) stacked.push_back(extent);
  auto result = detail::allocate<index_t>("unravel_index", stacked);

  const index_t count = flat.size();
  index_t next = 0;
  for (const Index position : flat.flat()) {
    const Shape indices = detail::checked_coordinates(position, shape, size);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      result.data()[axis * count + next] = indices.data()[axis];
    }
    ++next;
  }
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
