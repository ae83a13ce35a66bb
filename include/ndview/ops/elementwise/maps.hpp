// What is computed at each position: a formula, on its kernel if it has one, or any function.
#pragma once

#include <utility>

#include "ndview/engine/map.hpp"
#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/elementwise/transcendental.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/elementwise/kernels.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class T>
MapKernel compiled_kernel(std::size_t place);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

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
      const MapJob job{1, size, out, 0, {{in.data(), 0, in.is_scalar()}...}};
      kernel_of<F, C>()(job);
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

}  // namespace ndv::detail::inline NDVIEW_BUILD
