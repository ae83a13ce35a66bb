// From the operands of an element-wise function to a kernel or a plain loop.
#pragma once

#include <cfloat>
#include <cmath>
#include <utility>

#include "ndview/engine/rows.hpp"
#include "ndview/ops/elementwise/maps.hpp"

namespace ndv {

/// The options of an element-wise operation.
struct ElementwiseOptions {
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// The size of `layout`, if it is one run that is too short to share among threads, and each input
/// is a scalar or a run of the same shape; otherwise 0.
template <class... Ts>
NDVIEW_INLINE index_t direct_size(const Layout& layout, const Input<Ts>&... in) {
  const Rows rows = rows_of(layout);
  const bool are_alike = ((in.is_scalar() || has_rows_of(rows.length, in.layout(), layout)) && ...);
  return are_alike && rows.size() < 2 * grain && !(in.is_scalar() && ...) ? rows.size() : 0;
}

template <class Out, class Map, class... Ts>
NDVIEW_NOINLINE auto map_planned(const char* operation, const Out& out, const Map& map,
                                 const Executor& executor, const Input<Ts>&... in) {
  using R = typename Map::Result;
  const Shape shape = common_shape(operation, {&in.layout().shape...});
  map.check_values(operation, shape, in...);
  const auto write = [&](const TensorView<R>& target) {
    if (!target.empty()) map.run(executor, target.data(), layout_of(target), in...);
  };
  return produce<R>(operation, out, shape, {in.footprint()...}, write, InPlace::allowed);
}

/// Runs a `FormulaMap` or a `FunctionMap`. It returns the result, or writes it to `out`, which may
/// overlap the inputs.
template <class Out, class Map, class... Ts>
auto map_inputs(const char* operation, const Out& out, const Map& map, const Executor& executor,
                const Input<Ts>&... in) {
  using R = typename Map::Result;
  constexpr std::make_integer_sequence<int, sizeof...(Ts)> inputs;
  if constexpr (std::same_as<Out, NewTensor>) {
    const Layout* array = nullptr;
    ((array = array == nullptr || array->rank() == 0 ? &in.layout() : array), ...);
    if constexpr (std::is_trivially_copyable_v<R>) {
      if (const index_t size = direct_size(*array, in...); size > 0) {
        map.check_values(operation, array->shape, in...);
        Tensor<R> result = allocate_rows<R>(*array, rows_of(*array));
        if (!map.run_directly(inputs, result.data(), size, in...))
          map.run(executor, result.data(), layout_of(result), in...);
        return result;
      }
    }
  } else if constexpr (std::same_as<R, element_t<Out>>) {
    const index_t size = direct_size(layout_of(out), in...);
    if (size > 0 && ((in.is_scalar() ? are_apart(out.data(), size, in.data(), 1)
                                     : is_same_or_apart(out.data(), in.data(), size)) &&
                     ...)) {
      map.check_values(operation, out.shape(), in...);
      if (map.run_directly(inputs, out.data(), size, in...)) return;
    }
  }
  return map_planned(operation, out, map, executor, in...);
}

/// An operand of `F` on arrays of `T`. A scalar keeps its value for arithmetic. For a
/// comparison it is rounded to `T`, so that `equal(x, 0.1)` finds the element that was set to 0.1;
/// but not if that would make it 0, or it is beyond the range of `T`.
template <class F, class T, ArrayOrScalar X>
decltype(auto) operand_value(const X& x) {
  if constexpr (Real<X> && Floating<T> && !std::same_as<T, double> && requires { F::compares; }) {
    const auto exact = convert<double>(x);
    const double rounded = round_result<T>(exact);
    const bool saturates =
        !std::numeric_limits<T>::has_infinity && std::fabs(exact) > double{highest_value<T>};
    return rounded == 0 || !is_finite(rounded) || saturates ? double{exact} : double{rounded};
  } else {
    return x;
  }
}

/// Whether a scalar would overflow, or lose digits to underflow, as a float.
template <class X>
bool leaves_float_range(const X& x) {
  if constexpr (std::same_as<X, double>) {
    return is_finite(x) && x != 0 && (std::fabs(x) > FLT_MAX || std::fabs(x) < FLT_MIN);
  } else {
    return false;
  }
}

/// Applies `formula` to arrays of one element type, and scalars.
template <class F, class Out, ArrayOrScalar... Xs>
auto map_operands(const char* operation, const Out& out, const F& formula, const Executor& executor,
                  const Xs&... xs) {
  using T = shared_t<Xs...>;
  using C = compute_t<T>;
  using R = typename F::template Result<T>;
  require_elements<F::takes, T>();
  if constexpr (OneOf<C, float, std::complex<float>> && OneOf<double, Xs...>) {
    if ((leaves_float_range(xs) || ...)) {
      using Wide = std::conditional_t<ComplexNumber<T>, std::complex<double>, double>;
      return map_inputs(
          operation, out, FormulaMap<F, Wide, R>{formula}, executor,
          Input<std::conditional_t<Real<Xs>, double, T>>(operation, operand_value<F, T>(xs))...);
    }
  }
  return map_inputs(
      operation, out, FormulaMap<F, C, R>{formula}, executor,
      Input<std::conditional_t<Dense<Xs>, T, C>>(operation, operand_value<F, T>(xs))...);
}

/// A new tensor of the formula `F` at each position of the operands.
template <class F, ArrayOrScalar... Xs>
auto apply(const char* operation, const ElementwiseOptions& options, const Xs&... xs) {
  return map_operands(operation, NewTensor(), F(), options.executor,
                      as_operand<shared_t<Xs...>>(operation, xs)...);
}

/// Whether a kernel computes `F` from arrays of `T` to `Out` as they are, with no value to refuse.
template <class F, class T, class Out>
concept HasPlainKernel = VectorElement<T> && !std::is_void_v<kernel_t<F, T>> &&
                         std::same_as<typename F::template Result<T>, Out> &&
                         !requires(TensorView<const T> x) { F::check_values("", x, x); };

/// `copy_of_view`, but a scalar stays as it is.
template <ArrayOrScalar X>
NDVIEW_INLINE decltype(auto) copy_of_operand(const X& x) {
  if constexpr (Dense<X>) {
    return copy_of_view(x);
  } else {
    return x;
  }
}

/// Whether `x` is a scalar, or a row that may be read while `length` results go to `out`.
template <class R, class X>
NDVIEW_INLINE bool suits_row(const R* out, index_t length, const X& x) {
  if constexpr (Dense<X>) {
    return row_length(layout_of(x)) == length && is_same_or_apart(out, x.data(), length);
  } else {
    return !leaves_float_range(x);
  }
}

/// A row or a scalar as a kernel takes it. The scalar is kept in `value`.
template <class F, class T, class X>
NDVIEW_INLINE MapInput row_input(const char* operation, const X& x, T&& value) {
  if constexpr (Dense<X>) {
    return {x.data(), 0, false};
  } else {
    value = scalar_as<T>(operation, operand_value<F, T>(x));
    return {&value, 0, true};
  }
}

template <class F, Dense Out, ArrayOrScalar... Xs>
NDVIEW_DIRECT void write_formula(const char* operation, const Out& out,
                                 const ElementwiseOptions& options, const Xs&... xs) {
  using T = shared_t<Xs...>;
  require_elements<F::takes, T>();
  if constexpr (HasPlainKernel<F, T, element_t<Out>>) {
    const index_t length = row_length(layout_of(out));
    if (length > 0 && length < 2 * grain && (suits_row(out.data(), length, xs) && ...)) [[likely]] {
      return kernel_of<F, T>()(
          {1, length, out.data(), 0, {row_input<F, T>(operation, xs, T())...}});
    }
  }
  map_operands(operation, copy_of_view(out), F(), options.executor, copy_of_operand(xs)...);
}

/// `apply`, written to `out`.
template <class F, Dense Out, ArrayOrScalar... Xs>
NDVIEW_DIRECT void apply_into(const char* operation, const Out& out,
                              const ElementwiseOptions& options, const Xs&... xs) {
  write_formula<F>(operation, as_view(out), options, as_operand<shared_t<Xs...>>(operation, xs)...);
}

/// `A` and `B` are arrays, or an array and a scalar or a list.
template <class B, class A>
concept PairedWith = ArrayOrScalar<A> && ArrayOrScalar<B> && (ArrayLike<A> || ArrayLike<B>);

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
