// take, take_along_axis and compress. Negative indices count from the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/select/nonzero.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// How each element of a result finds its index, and the start of the lane that the index is into.
/// Both layouts broadcast to `shape`.
struct TakeLayouts {
  Shape shape;
  Layout lanes;
  Layout indices;
  int axis;
};

/// Every index is taken from every lane.
inline TakeLayouts layouts_of_take(const char* operation, const Layout& x, const Layout& indices,
                                   index_t axis) {
  TakeLayouts layouts{{}, {}, {}, checked_axis(operation, x.shape, axis)};
  for (int a = 0; a < x.rank(); ++a) {
    if (a != layouts.axis) {
      layouts.lanes.append_from(x, a);
      layouts.indices.append(1, 0);
      continue;
    }
    for (int own = 0; own < indices.rank(); ++own) {
      layouts.lanes.append(indices.extent(own), 0);
      layouts.indices.append_from(indices, own);
    }
  }
  layouts.shape = layouts.lanes.shape;
  return layouts;
}

/// Each lane has its own indices.
inline TakeLayouts layouts_of_take_along(const char* operation, const Layout& x,
                                         const Layout& indices, index_t axis) {
  const int along = checked_axis(operation, x.shape, axis);
  for (int a = 0; a < x.rank(); ++a) {
    if (indices.rank() != x.rank() || (a != along && x.extent(a) != indices.extent(a) &&
                                       x.extent(a) != 1 && indices.extent(a) != 1)) {
      fail(ErrorKind::shape, operation,
           {"indices of shape ", indices.shape, " do not match shape ", x.shape, " beside axis ",
            axis});
    }
  }
  const Layout lanes{with_entry(x.shape, along, 1), x.strides};
  return {common_shape(operation, {&lanes.shape, &indices.shape}), lanes, indices, along};
}

/// Refuses an index that is out of range, and returns whether any is negative.
template <Integer Int>
bool check_taken(const char* operation, const Int* indices, const Layout& layout,
                 const Shape& shape, int axis) {
  const index_t length = shape[axis];
  bool wraps = false;
  const auto check_run = [&](Offsets<1> at, Loop<1> run) {
    const Int* const first = indices + at.of[0];
    index_t i = 0;
    // Compilers vectorise this loop, which passes over blocks that need no closer look.
    using Unsigned = std::make_unsigned_t<Int>;
    const auto last = static_cast<Unsigned>(smaller(length - 1, Index(highest_value<Int>)));
    for (constexpr index_t block = 64;
         run.stride.of[0] == 1 && length > 0 && i + block <= run.extent; i += block) {
      Unsigned outside = 0;
      for (index_t k = 0; k < block; ++k)
        outside |= static_cast<Unsigned>(static_cast<Unsigned>(first[i + k]) > last);
      if (outside != 0) break;
    }
    for (; i < run.extent; ++i) {
      const index_t index = Index(first[i * run.stride.of[0]]);
      if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(length)) continue;
      checked_index(operation, shape, axis, index);
      wraps = true;
    }
  };
  for_each_run(check_run, layout);
  return wraps;
}

/// The operands of the panel are the output, the starts of the lanes, and the indices.
template <class T, Integer Int>
void take_panel(const PlannedPanel<3>& panel, const Loop<1> along, bool wraps) {
  T* const out = panel.operands[0].as<T>().data;
  const T* const x = panel.operands[1].as<const T>().data;
  const Int* const indices = panel.operands[2].as<const Int>().data;
  const auto offset = [along](Int index) {
    const index_t position = Index(index);
    return (std::is_signed_v<Int> && position < 0 ? position + along.extent : position) *
           along.stride.of[0];
  };
  const Loop<3> rows = panel.rows();
  const Loop<3> row = panel.row();
  if (row.stride.of[0] == 1 && row.stride.of[1] == 1 && row.stride.of[2] == 0) {
    const auto copy_rows = [=](auto length) {
      for (index_t i = 0; i < rows.extent; ++i) {
        const T* const source = x + i * rows.stride.of[1] + offset(indices[i * rows.stride.of[2]]);
        if constexpr (std::is_trivially_copyable_v<T>) {
          std::memcpy(out + i * rows.stride.of[0], source,
                      static_cast<std::size_t>(length * bytes_of<T>));
        } else {
          std::copy_n(source, index_t{length}, out + i * rows.stride.of[0]);
        }
      }
    };
    if (!with_short_length(row.extent, copy_rows)) copy_rows(row.extent);
    return;
  }
  for_each_long_run(rows, row, [=](Offsets<3> at, Loop<3> run) {
    T* const target = out + at.of[0];
    const T* const source = x + at.of[1];
    const Int* const picks = indices + at.of[2];
    const auto [to, from, next] = run.stride.of;
    if (next == 1 && to == 1 && from == 0 && along.stride.of[0] == 1 && !wraps) {
      // The fewer the instructions, the more cache misses are in flight.
      index_t i = 0;
      for (; i + 2 <= run.extent; i += 2) {
        target[i] = source[picks[i]];
        target[i + 1] = source[picks[i + 1]];
      }
      if (i < run.extent) target[i] = source[picks[i]];
    } else {
      for (index_t i = 0; i < run.extent; ++i)
        target[i * to] = source[i * from + offset(picks[i * next])];
    }
  });
}

template <class Out, Dense X, Dense Indices>
auto taken(const char* operation, const Out& out, const X& x, const Indices& indices,
           const TakeLayouts& layouts, const ElementwiseOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::indices, value_t<Indices>>();
  const bool wraps =
      check_taken(operation, indices.data(), layout_of(indices), x.shape(), layouts.axis);
  const Loop<1> along{x.extent(layouts.axis), {{x.stride(layouts.axis)}}};
  return produce<T>(operation, out, layouts.shape, {footprint_of(x), footprint_of(indices)},
                    [&](const TensorView<T>& target) {
                      if (target.empty()) return;
                      for_each_panel<3>({erased(target), erased(x.data(), layouts.lanes),
                                         erased(indices.data(), layouts.indices)},
                                        no_axis, options.executor,
                                        [&](const PlannedPanel<3>& panel) {
                                          take_panel<T, value_t<Indices>>(panel, along, wraps);
                                        });
                    });
}

/// Every one of `indices`, from every lane along `axis`.
template <class Out, Dense X, Dense Indices>
auto taken_from_each(const char* operation, const Out& out, const X& x, const Indices& indices,
                     index_t axis, const ElementwiseOptions& options = {}) {
  return taken(operation, out, x, indices,
               layouts_of_take(operation, layout_of(x), layout_of(indices), axis), options);
}

/// From each lane along `axis`, its own lane of `indices`.
template <class Out, Dense X, Dense Indices>
auto taken_along(const char* operation, const Out& out, const X& x, const Indices& indices,
                 index_t axis, const ElementwiseOptions& options) {
  return taken(operation, out, x, indices,
               layouts_of_take_along(operation, layout_of(x), layout_of(indices), axis), options);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The slices of `x` at `indices` along `axis`, whose place the axes of `indices` take: ONNX's
/// Gather. The indices may be a braced list.
///
/// ```cpp
/// std::cout << ndv::take(ndv::tensor({{1, 2, 3}, {4, 5, 6}}), {2, 0}, 1) << '\n';
/// ```
/// ```text
/// [[3 1]
///  [6 4]]
/// ```
template <detail::ArrayLike X, detail::ArrayLike Indices = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> take(const X& x, const Indices& indices, Index axis,
                                              const ElementwiseOptions& options = {}) {
  return detail::taken_from_each("take", detail::NewTensor(), detail::as_view(x),
                                 detail::as_view(indices), axis, options);
}

/// The elements of `x` at flat, row-major positions.
template <detail::ArrayLike X, detail::ArrayLike Indices = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> take(const X& x, const Indices& indices) {
  return take(ravel(detail::as_view(x)), indices, 0);
}

/// `take`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Indices = detail::BracedIndices>
void take_into(const Out& out, const X& x, const Indices& indices, Index axis,
               const ElementwiseOptions& options = {}) {
  detail::taken_from_each("take_into", out, detail::as_view(x), detail::as_view(indices), axis,
                          options);
}

/// From each lane along `axis`, the elements at that lane of `indices`, which has the rank of `x`,
/// as `topk` and `argsort` give them. The other axes broadcast.
///
/// ```cpp
/// auto x = ndv::tensor({{5, 1}, {2, 8}});
/// std::cout << ndv::take_along_axis(x, ndv::argmax(x, 1, {.keepdims = true}), 1) << '\n';
/// ```
/// ```text
/// [[5]
///  [8]]
/// ```
template <detail::ArrayLike X, detail::ArrayLike Indices>
[[nodiscard]] Tensor<detail::value_t<X>> take_along_axis(const X& x, const Indices& indices,
                                                         Index axis,
                                                         const ElementwiseOptions& options = {}) {
  return detail::taken_along("take_along_axis", detail::NewTensor(), detail::as_view(x),
                             detail::as_view(indices), axis, options);
}

/// `take_along_axis`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Indices>
void take_along_axis_into(const Out& out, const X& x, const Indices& indices, Index axis,
                          const ElementwiseOptions& options = {}) {
  detail::taken_along("take_along_axis_into", out, detail::as_view(x), detail::as_view(indices),
                      axis, options);
}

/// The slices of `x` along `axis` whose `condition`, of rank 1, is not zero. As in NumPy, a short
/// condition leaves the rest out.
template <detail::ArrayLike Condition = detail::BracedMask, detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> compress(const Condition& condition, const X& x,
                                                  Index axis,
                                                  const ElementwiseOptions& options = {}) {
  const auto& mask = detail::as_view(condition);
  detail::check_rank("compress", mask.shape(), 1);
  return detail::taken_from_each("compress", detail::NewTensor(), detail::as_view(x),
                                 detail::nonzero_positions("compress", mask), axis, options);
}

/// `compress` of the elements of `x` in row-major order. A condition may also have the shape of
/// `x`: that is NumPy's `x[condition]`.
template <detail::ArrayLike Condition = detail::BracedMask, detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> compress(const Condition& condition, const X& x) {
  const auto& mask = detail::as_view(condition);
  const auto& in = detail::as_view(x);
  if (mask.rank() != 1) detail::check_shape("compress", "the condition", mask.shape(), in.shape());
  return detail::taken_from_each("compress", detail::NewTensor(), ravel(in),
                                 detail::nonzero_positions("compress", mask), 0);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
