// From the operands of an element-wise function to a kernel or a plain loop.
#pragma once

#include <cfloat>
#include <cmath>
#include <utility>

#include "ndview/engine/map.hpp"
#include "ndview/engine/rows.hpp"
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
NDVIEW_INLINE MapKernel kernel_of() {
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

  /// For an output that is one run of `size` elements, as is each input that is not a scalar.
  template <class Inputs, class... Ts>
  bool run_directly(Inputs inputs, R* out, index_t size, const Input<Ts>&... in) const {
    map_run(inputs, function, {size, {{1, in.is_scalar() ? 0 : 1 ...}}}, out, in.data()...);
    return true;
  }

  const Function& function;
};

/// Computes the formula `F` in the type `C`, and gives an `R`.
template <class F, class C, class R>
struct FormulaMap {
  using Result = R;
  using K = kernel_t<F, C>;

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
  void run(std::integer_sequence<int, Each...> inputs, const Executor& executor, R* out,
           const Layout& to, const Input<Ts>&... in) const {
    if constexpr (std::is_void_v<K>) {
      map_elements<R, Ts...>(on_elements(inputs), executor,
                             {erased(out, to), erased(in.data(), in.layout())...});
    } else {
      run_map({kernel_of<F, C>(),
               executor,
               {map_output<typename F::template Result<K>>(out, to),
                map_input<typename F::template Operand<K, Each>>(in.data(), in.layout())...}});
    }
  }

  /// False if the elements need converting on their way to the kernel.
  template <int... Each, class... Ts>
  NDVIEW_INLINE bool run_directly(std::integer_sequence<int, Each...> inputs, R* out, index_t size,
                                  const Input<Ts>&... in) const {
    if constexpr (std::is_void_v<K>) {
      map_run(inputs, on_elements(inputs), {size, {{1, in.is_scalar() ? 0 : 1 ...}}}, out,
              in.data()...);
    } else if constexpr (TakenAsBits<typename F::template Result<K>, R> &&
                         (TakenAsBits<typename F::template Operand<K, Each>, Ts> && ...)) {
      kernel_of<F, C>()({1, size, out, 0, {{in.data(), 0, in.is_scalar()}...}});
    } else {
      return false;
    }
    return true;
  }

  template <int... Each>
  auto on_elements(std::integer_sequence<int, Each...> /*inputs*/) const {
    return [this](const auto&... x) -> R {
      return in_precision<R>(
          formula.apply(in_precision<typename F::template Operand<C, Each>>(x)...));
    };
  }

  F formula = {};
};

/// Stands for the output of a call that allocates its result.
struct NewTensor {};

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

/// Runs a `FormulaMap` or a `FunctionMap`. It returns the result, or writes it to `out`, which may
/// overlap the inputs.
template <class Out, class Map, class... Ts>
NDVIEW_DIRECT auto map_inputs(const char* operation, const Out& out, const Map& map,
                              const Executor& executor, const Input<Ts>&... in) {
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
  } else if constexpr (std::same_as<R, typename Out::element_type>) {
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
