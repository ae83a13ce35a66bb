// unravel_index: from flat, row-major positions to an index along each axis.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/unaliased.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// `size` is that of `shape`.
inline void check_flat_index(const char* operation, index_t flat, const Shape& shape,
                             index_t size) {
  if (flat >= 0 && flat < size) return;
  fail(ErrorKind::index, operation, {"flat index ", flat, " is out of range for shape ", shape});
}

template <class Out, Dense X>
auto unravelled(const char* operation, const Out& out, const X& flat, const Shape& shape) {
  require_elements<Takes::indices, value_t<X>>();
  const index_t size = checked_size(operation, shape, 1);
  for (const Index position : flat.flat()) check_flat_index(operation, position, shape, size);
  Shape stacked{shape.rank()};
  for (const index_t extent : flat.shape()) stacked.push_back(extent);
  return produce<index_t>(
      operation, out, stacked, {footprint_of(flat)}, [&](const TensorView<index_t>& result) {
        const index_t step = result.stride(0);
        for_each_pair(without_axis(layout_of(result), 0), layout_of(flat),
                      [&](index_t to, index_t from) {
                        const Shape indices = coordinates_of(Index(flat.data()[from]), shape);
                        for (int axis = 0; axis < shape.rank(); ++axis)
                          result.data()[to + axis * step] = indices.data()[axis];
                      });
      });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The index along each axis of `shape` of a flat, row-major position, such as `argmax(x)` gives.
[[nodiscard]] inline Shape unravel_index(Index flat, const Shape& shape) {
  detail::check_flat_index("unravel_index", flat, shape,
                           detail::checked_size("unravel_index", shape, 1));
  return detail::coordinates_of(flat, shape);
}

/// `unravel_index` for an array of positions: `result[axis]` has the shape of `flat`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<index_t> unravel_index(const X& flat, const Shape& shape) {
  return detail::unravelled("unravel_index", detail::NewTensor(), detail::as_view(flat), shape);
}

/// `unravel_index`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void unravel_index_into(const Out& out, const X& flat, const Shape& shape) {
  detail::unravelled("unravel_index_into", out, detail::as_view(flat), shape);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
