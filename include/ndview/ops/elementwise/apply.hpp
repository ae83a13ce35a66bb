// From the operands of an element-wise function to a kernel or a plain loop.
#pragma once

#include <cfloat>
#include <cmath>
#include <utility>

#include "ndview/engine/map.hpp"
#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/elementwise/transcendental.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/elementwise/kernels.hpp"
#endif

namespace ndv {

/// The options of an element-wise operation.
struct ElementwiseOptions {
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

template <class T>
MapKernel compiled_kernel(std::size_t place);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// The kernel that computes `F` in the type `C`.
template <class F, class C>
MapKernel kernel_of() {
#if defined(NDVIEW_SEPARATE_COMPILATION)
  return compiled_kernel<kernel_t<F, C>>(place_of<F>);
#else
  return pick_kernel<F, kernel_t<F, C>>();
#endif
}

/// Converts as `round_result` does, but leaves a value of any type as it is if that is `To`.
template <class To, class From>
NDVIEW_INLINE decltype(auto) in_precision(const From& value) {
  if constexpr (std::same_as<To, From>) {
    return value;
  } else {
    return round_result<To>(value);
  }
}

/// Computes the formula `F` in the type `C`, and gives an `R`.
template <class F, class C, class R>
struct FormulaMap {
  using Result = R;

  template <class... Ts>
  void check_values(const char* operation, const Shape& shape, const Input<Ts>&... in) const {
    if constexpr (requires { F::check_values(operation, in.view()...); }) {
      if (checked_size(operation, shape, 1) != 0) F::check_values(operation, in.view()...);
    }
  }

  template <class... Ts>
    requires(sizeof...(Ts) == F::arity)
  void run(const Executor& executor, R* out, const Layout& to, const Input<Ts>&... in) const {
    run(std::make_integer_sequence<int, F::arity>(), executor, out, to, in...);
  }

  template <int... Each, class... Ts>
  void run(std::integer_sequence<int, Each...> /*inputs*/, const Executor& executor, R* out,
           const Layout& to, const Input<Ts>&... in) const {
    using K = kernel_t<F, C>;
    if constexpr (std::is_void_v<K>) {
      const auto apply = [this](const Ts&... x) -> R {
        return in_precision<R>(
            formula.apply(in_precision<typename F::template Operand<C, Each>>(x)...));
      };
      map_elements<R, Ts...>(apply, executor, {erased(out, to), erased(in.data(), in.layout())...});
    } else {
      run_map({kernel_of<F, C>(),
               executor,
               {map_output<typename F::template Result<K>>(out, to),
                map_input<typename F::template Operand<K, Each>>(in.data(), in.layout())...}});
    }
  }

  F formula = {};
};

/// Calls any function on the elements as they are, and gives an `R`.
template <class Function, class R>
struct FunctionMap {
  static_assert(Element<R>, "the function must return a type that a tensor can hold");
  using Result = R;

  void check_values(const auto&... /*unused*/) const {}

  template <class... Ts>
  void run(const Executor& executor, R* out, const Layout& to, const Input<Ts>&... in) const {
    map_elements<R, Ts...>(function, executor,
                           {erased(out, to), erased(in.data(), in.layout())...});
  }

  const Function& function;
};

/// Stands for the output of a call that allocates its result.
struct NewTensor {};

/// Runs a `FormulaMap` or a `FunctionMap`. It returns the result, or writes it to `out`, which may
/// overlap the inputs.
template <class Out, class Map, class... Ts>
auto map_inputs(const char* operation, const Out& out, const Map& map, const Executor& executor,
                const Input<Ts>&... in) {
  using R = typename Map::Result;
  const Shape shape = common_shape(operation, {&in.layout().shape...});
  map.check_values(operation, shape, in...);
  const auto write = [&](R* data, const Layout& to) {
    if (to.size() > 0) map.run(executor, data, to, in...);
  };
  if constexpr (std::same_as<Out, NewTensor>) {
    Tensor<R> result = allocate<R>(operation, shape);
    write(result.data(), layout_of(result));
    return result;
  } else {
    static_assert(std::same_as<R, value_t<Out>>,
                  "the output must have the result's element type; to change it, use cast_into");
    check_output(operation, "the output", layout_of(out), shape);
    write_unaliased(out, {in.footprint()...}, InPlace::allowed, write);
  }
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
  return map_operands(operation, NewTensor(), F(), options.executor, xs...);
}

template <class F, Dense Out, ArrayOrScalar... Xs>
void apply_into(const char* operation, const Out& out, const ElementwiseOptions& options,
                const Xs&... xs) {
  map_operands(operation, out, F(), options.executor, xs...);
}

/// `A` and `B` are arrays, or an array and a scalar.
template <class B, class A>
concept PairedWith = ArrayOrScalar<A> && ArrayOrScalar<B> && (Dense<A> || Dense<B>);

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
