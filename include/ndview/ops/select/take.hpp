// take, take_along_axis and compress. Negative indices count from the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/select/nonzero.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A view, a tensor or a container of indices. As a parameter's default, `BracedIndices` lets a
/// braced list be one too.
template <class Indices>
concept IndexSource = Dense<Indices> || Buffer<const Indices&>;
using BracedIndices = std::initializer_list<index_t>;

template <IndexSource Indices>
decltype(auto) index_view(const Indices& indices) {
  if constexpr (Dense<Indices>) {
    return indices;
  } else {
    return TensorView(indices);
  }
}

/// How each element of a result finds its index, and the start of the lane that the index is into.
/// Both layouts broadcast to `shape`.
struct TakePlan {
  Shape shape;
  Layout lanes;
  Layout indices;
  int axis;
};

/// Every index is taken from every lane.
inline TakePlan plan_take(const char* operation, const Layout& x, const Layout& indices,
                          index_t axis) {
  TakePlan plan{{}, {}, {}, checked_axis(operation, x.shape, axis)};
  for (int a = 0; a < x.rank(); ++a) {
    if (a != plan.axis) {
      plan.lanes.append_from(x, a);
      plan.indices.append(1, 0);
      continue;
    }
    for (int own = 0; own < indices.rank(); ++own) {
      plan.lanes.append(indices.extent(own), 0);
      plan.indices.append_from(indices, own);
    }
  }
  plan.shape = plan.lanes.shape;
  return plan;
}

/// Each lane has its own indices.
inline TakePlan plan_take_along(const char* operation, const Layout& x, const Layout& indices,
                                index_t axis) {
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
    for (index_t i = 0; i < run.extent; ++i) {
      const index_t index = Index(indices[at.of[0] + i * run.stride.of[0]]);
      if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(length)) continue;
      checked_index(operation, shape, axis, index);
      wraps = true;
    }
  };
  for_each_run(check_run, layout);
  return wraps;
}

template <class T, Integer Int>
void take_patch(const Patch<3> patch, T* out, const T* x, const Int* indices, const Loop<1> along,
                bool wraps) {
  const auto offset = [along](Int index) {
    const index_t position = Index(index);
    return (position < 0 ? position + along.extent : position) * along.stride.of[0];
  };
  const auto [to, from, next] = patch.run.stride.of;
  for (index_t row = 0; row < patch.rows.extent; ++row) {
    T* const target = out + patch.offset(0, row);
    const T* const source = x + patch.offset(1, row);
    const Int* const picks = indices + patch.offset(2, row);
    if (next == 0 && to == 1 && from == 1) {
      std::copy_n(source + offset(*picks), patch.run.extent, target);
    } else if (next == 1 && to == 1 && from == 0 && along.stride.of[0] == 1 && !wraps) {
      // The fewer the instructions, the more cache misses are in flight.
      for (index_t i = 0; i < patch.run.extent; ++i) target[i] = source[picks[i]];
    } else {
      for (index_t i = 0; i < patch.run.extent; ++i) {
        target[i * to] = source[i * from + offset(picks[i * next])];
      }
    }
  }
}

template <Dense Out, Dense X, Dense Indices>
void write_taken(const char* operation, const Out& out, const X& x, const Indices& indices,
                 const TakePlan& plan, const ElementwiseOptions& options) {
  using T = value_t<X>;
  require_indices<value_t<Indices>>();
  checked_values<T>(operation, "the output", out, plan.shape);
  const bool wraps =
      check_taken(operation, indices.data(), layout_of(indices), x.shape(), plan.axis);
  if (out.empty()) return;
  const Loop<1> along{x.extent(plan.axis), {{x.stride(plan.axis)}}};
  const auto write = [&](T* target, const Layout& to) {
    const Layout* const layouts[] = {&to, &plan.lanes, &plan.indices};
    Patches<3>(layouts).run(options.executor, [&](const Patch<3>& patch) {
      take_patch<T>(patch, target, x.data(), indices.data(), along, wraps);
    });
  };
  if (!may_overlap(footprint_of(out), footprint_of(x)) &&
      !may_overlap(footprint_of(out), footprint_of(indices))) {
    return write(out.data(), layout_of(out));
  }
  const Tensor<T> apart = allocate<T>(operation, plan.shape);
  write(apart.data(), layout_of(apart));
  copy_into(out, apart);
}

template <Dense X, Dense Indices>
Tensor<value_t<X>> new_taken(const char* operation, const X& x, const Indices& indices,
                             const TakePlan& plan, const ElementwiseOptions& options) {
  auto result = allocate<value_t<X>>(operation, plan.shape);
  write_taken(operation, result, x, indices, plan, options);
  return result;
}

/// Every one of `indices`, from every lane along `axis`.
template <Dense X, Dense Indices>
Tensor<value_t<X>> taken_from_each(const char* operation, const X& x, const Indices& indices,
                                   index_t axis, const ElementwiseOptions& options = {}) {
  const TakePlan plan = plan_take(operation, layout_of(x), layout_of(indices), axis);
  return new_taken(operation, x, indices, plan, options);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The slices of `x` at `indices` along `axis`, whose place the axes of `indices` take: ONNX's
/// Gather. The indices are a view or container of integers, or a braced list.
template <detail::Dense X, detail::IndexSource Indices = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> take(const X& x, const Indices& indices, Index axis,
                                              const ElementwiseOptions& options = {}) {
  return detail::taken_from_each("take", x, detail::index_view(indices), axis, options);
}

/// The elements of `x` at flat, row-major positions.
template <detail::Dense X, detail::IndexSource Indices = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> take(const X& x, const Indices& indices) {
  return take(detail::raveled(x), indices, 0);
}

/// `take`, written to `out`.
template <detail::Dense Out, detail::Dense X, detail::IndexSource Indices = detail::BracedIndices>
void take_into(const Out& out, const X& x, const Indices& indices, Index axis,
               const ElementwiseOptions& options = {}) {
  const auto& picks = detail::index_view(indices);
  const auto plan =
      detail::plan_take("take_into", detail::layout_of(x), detail::layout_of(picks), axis);
  detail::write_taken("take_into", out, x, picks, plan, options);
}

/// From each lane along `axis`, the elements at that lane of `indices`, which has the rank of `x`,
/// as `topk` and `argsort` give them. The other axes broadcast.
template <detail::Dense X, detail::Dense Indices>
[[nodiscard]] Tensor<detail::value_t<X>> take_along_axis(const X& x, const Indices& indices,
                                                         Index axis,
                                                         const ElementwiseOptions& options = {}) {
  const auto plan = detail::plan_take_along("take_along_axis", detail::layout_of(x),
                                            detail::layout_of(indices), axis);
  return detail::new_taken("take_along_axis", x, indices, plan, options);
}

/// `take_along_axis`, written to `out`.
template <detail::Dense Out, detail::Dense X, detail::Dense Indices>
void take_along_axis_into(const Out& out, const X& x, const Indices& indices, Index axis,
                          const ElementwiseOptions& options = {}) {
  const auto plan = detail::plan_take_along("take_along_axis_into", detail::layout_of(x),
                                            detail::layout_of(indices), axis);
  detail::write_taken("take_along_axis_into", out, x, indices, plan, options);
}

/// The slices of `x` along `axis` whose `condition`, of rank 1, is not zero. As in NumPy, a short
/// condition leaves the rest out.
template <detail::Dense Condition, detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> compress(const Condition& condition, const X& x,
                                                  Index axis,
                                                  const ElementwiseOptions& options = {}) {
  detail::check_rank("compress", condition.shape(), 1);
  return detail::taken_from_each("compress", x, detail::nonzero_positions("compress", condition),
                                 axis, options);
}

/// `compress` of the elements of `x` in row-major order. A condition may also have the shape of
/// `x`: that is NumPy's `x[condition]`.
template <detail::Dense Condition, detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> compress(const Condition& condition, const X& x) {
  if (condition.rank() != 1) {
    detail::check_shape("compress", "the condition", condition.shape(), x.shape());
  }
  return detail::taken_from_each("compress", detail::raveled(x),
                                 detail::nonzero_positions("compress", condition), 0);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
