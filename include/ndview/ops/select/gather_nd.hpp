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

namespace detail::inline NDVIEW_BUILD {

template <class Out, Dense X, Dense Indices>
auto gathered(const char* operation, const Out& out, const X& x, const Indices& indices,
              const GatherNdOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::indices, value_t<Indices>>();
  const Layout& from = layout_of(x);
  const Layout lists = axes_between(layout_of(indices), 0, indices.rank() - 1);
  const index_t shared = options.batch_dims;
  if (shared < 0 || shared >= indices.rank() || indices.extent(-1) > x.rank() - shared ||
      axes_between(from, 0, shared).shape != axes_between(lists, 0, shared).shape) {
    fail(ErrorKind::shape, operation,
         {"indices of shape ", indices.shape(), " do not fit shape ", x.shape(),
          " with batch_dims = ", shared});
  }
  const auto first = static_cast<int>(shared);
  const auto coordinates = static_cast<int>(indices.extent(-1));
  const Layout part = axes_between(from, first + coordinates, x.rank());
  Shape shape = lists.shape;
  for (const index_t extent : part.shape) shape.push_back(extent);

  const index_t step = indices.stride(-1);
  const auto offset_of = [&](index_t list) {
    index_t offset = 0;
    for (int i = 0; i < coordinates; ++i) {
      const Index index = indices.data()[list + i * step];
      offset += checked_index(operation, from.shape, first + i, index) * from.stride(first + i);
    }
    return offset;
  };
  // A new tensor may be left half written, but the caller's may not.
  if constexpr (Dense<Out>) loops_over(lists).for_each([&](Offsets<1> at) { offset_of(at.of[0]); });

  Layout batches = axes_between(from, 0, first);
  for (int axis = first; axis < lists.rank(); ++axis) batches.append(lists.extent(axis), 0);
  return produce<T>(operation, out, shape, {footprint_of(x), footprint_of(indices)},
                    [&](const TensorView<T>& result) {
                      const Layout to = axes_between(layout_of(result), lists.rank(), shape.rank());
                      const bool are_elements = part.size() == 1;
                      loops_over(lists, batches, axes_between(layout_of(result), 0, lists.rank()))
                          .for_each([&](Offsets<3> at) {
                            const T* const source = x.data() + at.of[1] + offset_of(at.of[0]);
                            if (are_elements) {
                              result.data()[at.of[2]] = *source;
                            } else {
                              copy_elements<T>(result.data() + at.of[2], to, source, part);
                            }
                          });
                    });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `x.at(i, j, ...)` for each list of coordinates along the last axis of `indices`, as ONNX's
/// GatherND: indices of shape [n..., m] give the shape [n...] followed by that of `x` from axis m.
///
/// ```cpp
/// std::cout << ndv::gather_nd(ndv::tensor({{1, 2}, {3, 4}}), ndv::tensor({{1, 0}, {0, 1}})) <<
/// '\n';
/// ```
/// ```text
/// [3 2]
/// ```
template <detail::ArrayLike X, detail::ArrayLike Indices>
[[nodiscard]] Tensor<detail::value_t<X>> gather_nd(const X& x, const Indices& indices,
                                                   const GatherNdOptions& options = {}) {
  return detail::gathered("gather_nd", detail::NewTensor(), detail::as_view(x),
                          detail::as_view(indices), options);
}

/// `gather_nd`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Indices>
void gather_nd_into(const Out& out, const X& x, const Indices& indices,
                    const GatherNdOptions& options = {}) {
  detail::gathered("gather_nd_into", out, detail::as_view(x), detail::as_view(indices), options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
