// gather_nd: the elements or subviews at lists of coordinates.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/copy.hpp"

namespace ndv {

/// The options of `gather_nd`.
struct GatherNdOptions {
  /// How many leading axes `x` and the indices share. Coordinates then start after those.
  Index batch_dims = 0;
};

namespace ops::inline NDVIEW_BUILD {

/// `x.at(i, j, ...)` for each list of coordinates along the last axis of `indices`, as ONNX's
/// GatherND: indices of shape [n..., m] give the shape [n...] followed by that of `x` from axis m.
template <detail::Dense X, detail::Dense Indices>
[[nodiscard]] Tensor<detail::value_t<X>> gather_nd(const X& x, const Indices& indices,
                                                   const GatherNdOptions& options = {}) {
  using T = detail::value_t<X>;
  detail::require_elements<detail::Takes::indices, detail::value_t<Indices>>();
  const detail::Layout& from = detail::layout_of(x);
  const detail::Layout lists =
      detail::axes_between(detail::layout_of(indices), 0, indices.rank() - 1);
  const index_t shared = options.batch_dims;
  if (shared < 0 || shared >= indices.rank() || indices.extent(-1) > x.rank() - shared ||
      detail::axes_between(from, 0, shared).shape != detail::axes_between(lists, 0, shared).shape) {
    detail::fail(ErrorKind::shape, "gather_nd",
                 {"indices of shape ", indices.shape(), " do not fit shape ", x.shape(),
                  " with batch_dims = ", shared});
  }
  const auto first = static_cast<int>(shared);
  const auto coordinates = static_cast<int>(indices.extent(-1));
  const detail::Layout part = detail::axes_between(from, first + coordinates, x.rank());
  Shape shape = lists.shape;
  for (const index_t extent : part.shape) shape.push_back(extent);
  Tensor<T> result = detail::allocate<T>("gather_nd", shape);

  detail::Layout batches = detail::axes_between(from, 0, first);
  for (int axis = first; axis < lists.rank(); ++axis) batches.append(lists.extent(axis), 0);
  const detail::Layout to =
      detail::axes_between(detail::layout_of(result), lists.rank(), shape.rank());
  const index_t part_size = part.size();
  const index_t step = indices.stride(-1);
  T* next = result.data();
  detail::loops_over(lists, batches).for_each([&](detail::Offsets<2> at) {
    const T* source = x.data() + at.of[1];
    for (int i = 0; i < coordinates; ++i) {
      const Index index = indices.data()[at.of[0] + i * step];
      source +=
          detail::checked_index("gather_nd", from.shape, first + i, index) * from.stride(first + i);
    }
    if (part_size == 1) {
      *next = *source;
    } else {
      detail::copy_elements<T>(next, to, source, part);
    }
    next += part_size;
  });
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
