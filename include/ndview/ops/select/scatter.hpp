// Writing to chosen elements. Every index is checked first; of several puts to one element the
// last stays; and indices, masks and values may overlap the target.
#pragma once

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"
#include "ndview/ops/elementwise/where.hpp"
#include "ndview/ops/select/nonzero.hpp"
#include "ndview/ops/select/take.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A contiguous copy of `indices` along `axis` of `shape`, none of them negative.
template <Dense Indices>
Tensor<index_t> copied_positions(const char* operation, const Indices& indices, const Shape& shape,
                                 int axis) {
  require_elements<Takes::indices, value_t<Indices>>();
  const auto position = [&](Index index) { return checked_index(operation, shape, axis, index); };
  return map_function(operation, NewTensor(), position, {},
                      Input<value_t<Indices>>(operation, indices));
}

/// A contiguous copy of `values`, an array or a scalar, for writing to `x`.
template <Dense X, ArrayOrScalar Values>
auto copied_values(const char* operation, const X& x, const Values& values) {
  check_distinct(operation, layout_of(x));
  using T = shared_t<X, Values>;
  return clone(Input<T>(operation, as_operand<T>(operation, values)).view());
}

/// Writes `values`, or the one value, to the row-major `positions` of `x`.
template <Dense X, ArrayOrScalar Values>
void put_flat(const char* operation, const X& x, const Tensor<index_t>& positions,
              const Values& values) {
  const auto given = copied_values(operation, x, values);
  const index_t count = positions.size();
  if (given.size() != count && given.size() != 1) {
    fail(
        ErrorKind::shape, operation,
        {"values of shape ", given.shape(), " do not fit ", count, " places in shape ", x.shape()});
  }
  const index_t step = given.size() == 1 ? 0 : 1;
  const LoopNest<1> nest = loops_over(layout_of(x));
  value_t<X>* const target = writable_data(x);
  for (index_t i = 0; i < count; ++i) {
    target[nest.offsets_at(positions.data()[i]).of[0]] = given.data()[i * step];
  }
}

template <Dense X, Dense Indices, ArrayOrScalar Values>
void put_in_lanes(const char* operation, const X& x, const Indices& indices, const Values& values,
                  int axis) {
  const TakeLayouts layouts =
      layouts_of_take_along(operation, layout_of(x), layout_of(indices), axis);
  const Tensor<index_t> positions = copied_positions(operation, indices, x.shape(), axis);
  const auto given = copied_values(operation, x, values);
  const auto spread = [&](const Layout& layout) {
    return broadcast(operation, layout, layouts.shape, 1).layout;
  };
  value_t<X>* const target = writable_data(x);
  const index_t stride = x.stride(axis);
  loops_over(spread(layouts.lanes), spread(layout_of(positions)), spread(layout_of(given)))
      .for_each([&](Offsets<3> at) {
        target[at.of[0] + positions.data()[at.of[1]] * stride] = given.data()[at.of[2]];
      });
}

/// `positions` are checked, and `values` has a slice of `x` for each and does not overlap it.
template <Element T>
void add_to_slices(const TensorView<T>& x, const Tensor<index_t>& positions,
                   const TensorView<const T>& values) {
  if (values.empty()) return;
  const Layout slice = axes_between(layout_of(x), 1, x.rank());
  const Layout addend = axes_between(layout_of(values), positions.rank(), values.rank());
  const bool are_elements = slice.size() == 1;
  LoopNest<1> nest = loops_over(axes_between(layout_of(values), 0, positions.rank()));
  const Loop<1> run = nest.pop();
  const index_t* next = positions.data();
  nest.for_each([&, data = x.data(), step = x.stride(0)](Offsets<1> at) {
    for (index_t i = 0; i < run.extent; ++i) {
      T* const target = data + *next++ * step;
      const T* const source = values.data() + at.of[0] + i * run.stride.of[0];
      if (are_elements) {
        *target =
            round_result<T>(convert<wrapping_t<T>>(*target) + convert<wrapping_t<T>>(*source));
      } else {
        const auto sum = Access::make<TensorView<T>>(slice, target);
        apply_into<formula::Add>("add_at", sum, {}, sum,
                                 Access::make<TensorView<const T>>(addend, source));
      }
    }
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Writes to the flat, row-major `indices` of `x`: one of `values` each, or a single value to all.
template <detail::Dense X, detail::ArrayLike Indices = detail::BracedIndices,
          detail::ArrayOrScalar Values = detail::List>
void put(const X& x, const Indices& indices, const Values& values) {
  const auto positions = detail::copied_positions("put", detail::as_view(indices), {x.size()}, 0);
  detail::put_flat("put", x, positions, values);
}

/// The reverse of `take_along_axis`: writes `values`, which broadcast, to `indices` along `axis`.
template <detail::Dense X, detail::ArrayLike Indices, detail::ArrayOrScalar Values = detail::List>
void put_along_axis(const X& x, const Indices& indices, const Values& values, Index axis) {
  detail::put_in_lanes("put_along_axis", x, detail::as_view(indices), values,
                       detail::checked_axis("put_along_axis", x.shape(), axis));
}

/// NumPy's `x[mask] = values`: one of `values` for each true element in turn, or a single value.
template <detail::Dense X, detail::ArrayLike Mask = detail::BracedMask,
          detail::ArrayOrScalar Values = detail::List>
void place(const X& x, const Mask& mask, const Values& values) {
  detail::check_shape("place", "the mask", detail::as_view(mask).shape(), x.shape());
  detail::put_flat("place", x, flatnonzero(mask), values);
}

/// Overwrites `x` with `values` wherever `mask` is true. Both broadcast to the shape of `x`.
template <detail::Dense X, detail::ArrayLike Mask = detail::BracedMask,
          detail::ArrayOrScalar Values = detail::List>
void put_where(const X& x, const Mask& mask, const Values& values) {
  detail::choose<detail::shared_t<X, Values>>("put_where", detail::as_view(x), mask, values, x, {});
}

/// NumPy's `add.at`: `x[i] += value` for each of `indices` in turn, so one that repeats adds up.
/// `values` broadcast to the shape of `take(x, indices, 0)`.
template <detail::Dense X, detail::ArrayLike Indices = detail::BracedIndices,
          detail::ArrayOrScalar Values = detail::List>
void add_at(const X& x, const Indices& indices, const Values& values) {
  using T = detail::shared_t<X, Values>;
  constexpr const char* operation = "add_at";
  detail::require_elements<detail::Takes::numbers, T>();
  const auto target =
      detail::Access::make<TensorView<T>>(detail::layout_of(x), detail::writable_data(x));
  const auto positions = detail::copied_positions(operation, detail::as_view(indices), x.shape(),
                                                  detail::checked_axis(operation, x.shape(), 0));
  detail::check_distinct(operation, detail::layout_of(x));
  const auto& operand = detail::as_operand<T>(operation, values);
  const detail::Input<T> input(operation, operand);
  Tensor<const T> given(input.view(), nullptr);
  if (detail::clobbers(detail::footprint_of(target), {input.footprint()}, detail::InPlace::never))
    given = clone(given);
  const Shape shape =
      detail::layouts_of_take(operation, detail::layout_of(x), detail::layout_of(positions), 0)
          .shape;
  const detail::Layout spread =
      detail::broadcast(operation, detail::layout_of(given), shape, 1).layout;
  detail::add_to_slices(target, positions,
                        detail::Access::make<TensorView<const T>>(spread, given.data()));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
