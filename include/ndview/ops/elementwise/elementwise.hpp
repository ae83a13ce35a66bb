// elementwise(f, ...), and what every element-wise operation is defined with.
//
// An operation is a function object on elements, and one line:
//
//   struct Hypot {
//     template <class T>
//     T operator()(T a, T b) const { return std::hypot(a, b); }
//   };
//   NDVIEW_BINARY(hypot, detail::Hypot)    // in ndv::ops; defines hypot and hypot_into
//
// It sees narrow floats as float, and a float that it returns for them is rounded back. It may have
//   check_values(operation, views...)     to refuse values before anything is written;
//   map_patch(patch, out, inputs...)      to take whole patches of the types it has a kernel for.
#pragma once

#include <cfloat>
#include <cmath>
#include <concepts>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/elementwise/patches.hpp"

namespace ndv {

/// The options of an element-wise operation.
struct ElementwiseOptions {
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// Gives `Function` narrow floats as float, and rounds its result once.
template <class Function, class T>
struct OnElementsOf : Function {
  template <OneOf<T, compute_t<T>>... Ts>
  NDVIEW_INLINE auto operator()(const Ts&... elements) const {
    if constexpr (is_narrow_float<T>) {
      const auto result = Function::operator()(static_cast<float>(elements)...);
      return round_result<std::conditional_t<OneOf<decltype(result), const float>, T,
                                             std::remove_const_t<decltype(result)>>>(result);
    } else {
      return Function::operator()(elements...);
    }
  }
};

/// Computes `Function` in double precision, with no kernel, and gives an `R`.
template <class Function, class R>
struct InDoublePrecision {
  template <class... Ts>
  R operator()(const Ts&... elements) const {
    using Wide = std::conditional_t<(ComplexNumber<Ts> || ...), std::complex<double>, double>;
    return round_result<R>(f(convert<Wide>(elements)...));
  }

  const Function& f;
};

template <class Function, class... Ts>
using mapped_t = std::remove_cvref_t<std::invoke_result_t<const Function&, const Ts&...>>;

template <class Function, int N, int... Each, class R, class... Ts>
void map_each(const Function& f, const Patch<N>& patch,
              std::integer_sequence<int, Each...> /*inputs*/, R* out, const Ts*... in) {
  // Copies, which a store through `out` cannot change.
  const Loop<N> run = patch.run;
  const bool is_dense = run.stride.of[0] == 1 && ((run.stride.of[Each + 1] == 1) && ...);
  const auto map_row = [&f, run, is_dense](R* to, const Ts*... from) {
    if (is_dense) {
      for (index_t i = 0; i < run.extent; ++i) to[i] = f(from[i]...);
    } else {
      for (index_t i = 0; i < run.extent; ++i) {
        to[i * run.stride.of[0]] = f(from[i * run.stride.of[Each + 1]]...);
      }
    }
  };
  for (index_t row = 0; row < patch.rows.extent; ++row) {
    map_row(out + patch.offset(0, row), in + patch.offset(Each + 1, row)...);
  }
}

/// Each input broadcasts to `to`, and is the same elements as the output or apart from it.
template <class Function, class R, class... Ts>
void map_apart(const Function& f, const Executor& executor, R* out, const Layout& to,
               const Input<Ts>&... in) {
  constexpr int inputs = sizeof...(Ts);
  if (to.size() == 0) return;
  const Layout* const layouts[] = {&to, &in.layout()...};
  Patches<inputs + 1>(layouts).run(executor, [&](const Patch<inputs + 1>& patch) {
    if constexpr (requires { f.map_patch(patch, out, in.data()...); }) {
      f.map_patch(patch, out, in.data()...);
    } else {
      map_each(f, patch, std::make_integer_sequence<int, inputs>(), out, in.data()...);
    }
  });
}

/// The shape of the result, once the inputs have passed every check.
template <class Function, class... Ts>
Shape checked_inputs(const char* operation, const Function& f, const Input<Ts>&... in) {
  const Shape shape = common_shape(operation, {&in.layout().shape...});
  if constexpr (requires { f.check_values(operation, in.view()...); }) {
    if (checked_size(operation, shape, 1) != 0) f.check_values(operation, in.view()...);
  }
  return shape;
}

/// Whether writing `out` could change an element of an input before it is read.
NDVIEW_NOINLINE inline bool overwrites(const Footprint& out,
                                       std::initializer_list<Footprint> inputs) {
  if (out.layout.size() == 0) return false;
  for (const Footprint& in : inputs) {
    if (!coincide(out, in) && may_overlap(out, in)) return true;
  }
  return false;
}

/// A new tensor of `f(elements...)`, for inputs of any types.
template <class Function, class... Ts>
auto map_inputs(const char* operation, const Function& f, const Executor& executor,
                const Input<Ts>&... in) {
  using R = mapped_t<Function, Ts...>;
  static_assert(Element<R>, "the function must return a type that a tensor can hold");
  Tensor<R> result = allocate<R>(operation, checked_inputs(operation, f, in...));
  map_apart(f, executor, result.data(), layout_of(result), in...);
  return result;
}

/// The same, written to `out`, which may overlap the inputs.
template <Dense Out, class Function, class... Ts>
void map_inputs_into(const char* operation, const Out& out, const Function& f,
                     const Executor& executor, const Input<Ts>&... in) {
  using R = mapped_t<Function, Ts...>;
  static_assert(std::same_as<R, value_t<Out>>,
                "the output must have the result's element type; to change it, use cast_into");
  R* const target = writable_data(out);
  check_output(operation, "the output", layout_of(out), checked_inputs(operation, f, in...));
  if (!overwrites(footprint_of(out), {in.footprint()...})) {
    return map_apart(f, executor, target, layout_of(out), in...);
  }
  const Tensor<R> apart = allocate<R>(operation, out.shape());
  map_apart(f, executor, apart.data(), layout_of(apart), in...);
  copy_elements<R>(target, layout_of(out), apart.data(), layout_of(apart));
}

/// An operand of `Function` on arrays of `T`. A scalar keeps its value for arithmetic. For a
/// comparison it is rounded to `T`, so that `equal(x, 0.1)` finds the element that was set to 0.1;
/// but not if that would make it 0, or it is beyond the range of `T`.
template <class Function, class T, ArrayOrScalar X>
decltype(auto) operand_value(const X& x) {
  if constexpr (Real<X> && Floating<T> && !std::same_as<T, double> &&
                requires { Function::compares; }) {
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

/// Calls `map(function, inputs...)` for arrays of one element type, and scalars.
template <class Map, class Function, ArrayOrScalar... Xs>
auto with_operands(const char* operation, const Map& map, const Function& f, const Xs&... xs) {
  using T = shared_t<Xs...>;
  if constexpr (OneOf<compute_t<T>, float, std::complex<float>> && OneOf<double, Xs...>) {
    if ((leaves_float_range(xs) || ...)) {
      using R = mapped_t<OnElementsOf<Function, T>, typename FirstArray<Xs, Xs...>::type...>;
      return map(InDoublePrecision<Function, R>{f},
                 Input<std::conditional_t<Real<Xs>, double, T>>(operation,
                                                                operand_value<Function, T>(xs))...);
    }
  }
  return map(OnElementsOf<Function, T>{f}, Input<std::conditional_t<Dense<Xs>, T, compute_t<T>>>(
                                               operation, operand_value<Function, T>(xs))...);
}

/// `map_inputs`, for arrays of one element type, and scalars.
template <class Function, ArrayOrScalar... Xs>
auto map_operands(const char* operation, const Function& f, const ElementwiseOptions& options,
                  const Xs&... xs) {
  const auto map = [&](const auto& function, const auto&... in) {
    return map_inputs(operation, function, options.executor, in...);
  };
  return with_operands(operation, map, f, xs...);
}

template <Dense Out, class Function, ArrayOrScalar... Xs>
void map_operands_into(const char* operation, const Out& out, const Function& f,
                       const ElementwiseOptions& options, const Xs&... xs) {
  const auto map = [&](const auto& function, const auto&... in) {
    map_inputs_into(operation, out, function, options.executor, in...);
  };
  with_operands(operation, map, f, xs...);
}

template <class X>
concept IntegerArray = Dense<X> && Integer<typename X::value_type>;

/// Operands of which the scalar would be converted to an integer, and the result be one too.
template <class A, class B>
concept IntegersAndFloat = (IntegerArray<A> && Floating<B>) || (Floating<A> && IntegerArray<B>);

/// An array keeps its element type; a scalar takes that of the first array.
template <class X, class... All>
using InputAmong = Input<typename FirstArray<X, All...>::type>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `f(a, b, ...)` for the elements at each position of arrays that broadcast together, in no set
/// order. The arrays may differ in element type; a scalar takes that of the first array.
template <class Function, detail::ArrayOrScalar... Xs>
  requires(detail::Dense<Xs> || ...)
[[nodiscard]] auto elementwise(const Function& f, const Xs&... xs) {
  return detail::map_inputs("elementwise", f, {},
                            detail::InputAmong<Xs, Xs...>("elementwise", xs)...);
}

/// `elementwise` with options, which come first because the operands are any number.
template <class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::Dense<Xs> || ...))
[[nodiscard]] auto elementwise(const ElementwiseOptions& options, const Function& f,
                               const Xs&... xs) {
  return detail::map_inputs("elementwise", f, options.executor,
                            detail::InputAmong<Xs, Xs...>("elementwise", xs)...);
}

/// `elementwise` with options, written to `out`, which may be one of the arrays.
template <detail::Dense Out, class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::Dense<Xs> || ...))
void elementwise_into(const Out& out, const ElementwiseOptions& options, const Function& f,
                      const Xs&... xs) {
  detail::map_inputs_into("elementwise_into", out, f, options.executor,
                          detail::InputAmong<Xs, Xs...>("elementwise_into", xs)...);
}

/// `elementwise`, written to `out`, which may be one of the arrays.
template <detail::Dense Out, class Function, detail::ArrayOrScalar... Xs>
  requires(detail::Dense<Xs> || ...)
void elementwise_into(const Out& out, const Function& f, const Xs&... xs) {
  elementwise_into(out, ElementwiseOptions(), f, xs...);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

/// Defines `name(x, options)` and `name_into(out, x, options)`.
#define NDVIEW_UNARY(name, ...)                                                          \
  template <detail::Dense X>                                                             \
  [[nodiscard]] auto name(const X& x, const ElementwiseOptions& options = {}) {          \
    return detail::map_operands(#name, __VA_ARGS__(), options, x);                       \
  }                                                                                      \
  template <detail::Dense Out, detail::Dense X>                                          \
  void name##_into(const Out& out, const X& x, const ElementwiseOptions& options = {}) { \
    detail::map_operands_into(#name "_into", out, __VA_ARGS__(), options, x);            \
  }

/// Defines `name(a, b, options)` and `name_into(out, a, b, options)`. One of the two may be a
/// scalar.
#define NDVIEW_BINARY(name, ...)                                                            \
  template <detail::ArrayOrScalar A, detail::ArrayOrScalar B>                               \
    requires(detail::Dense<A> || detail::Dense<B>)                                          \
  [[nodiscard]] auto name(const A& a, const B& b, const ElementwiseOptions& options = {}) { \
    return detail::map_operands(#name, __VA_ARGS__(), options, a, b);                       \
  }                                                                                         \
  template <detail::Dense Out, detail::ArrayOrScalar A, detail::ArrayOrScalar B>            \
    requires(detail::Dense<A> || detail::Dense<B>)                                          \
  void name##_into(const Out& out, const A& a, const B& b,                                  \
                   const ElementwiseOptions& options = {}) {                                \
    detail::map_operands_into(#name "_into", out, __VA_ARGS__(), options, a, b);            \
  }

#define NDVIEW_WARN_OF_INTEGER_RESULT                                                             \
  deprecated(                                                                                     \
      "an integer array and a floating-point scalar give integers: use cast<float>(x) first, or " \
      "an integer scalar")

/// `NDVIEW_BINARY`, with a warning where a floating-point scalar suggests a result of floats.
#define NDVIEW_ARITHMETIC(name, ...)                                                               \
  NDVIEW_BINARY(name, __VA_ARGS__)                                                                 \
  template <detail::ArrayOrScalar A, detail::ArrayOrScalar B>                                      \
    requires detail::IntegersAndFloat<A, B>                                                        \
  [[nodiscard, NDVIEW_WARN_OF_INTEGER_RESULT]] auto name(const A& a, const B& b,                   \
                                                         const ElementwiseOptions& options = {}) { \
    return detail::map_operands(#name, __VA_ARGS__(), options, a, b);                              \
  }                                                                                                \
  template <detail::Dense Out, detail::ArrayOrScalar A, detail::ArrayOrScalar B>                   \
    requires detail::IntegersAndFloat<A, B>                                                        \
  [[NDVIEW_WARN_OF_INTEGER_RESULT]] void name##_into(const Out& out, const A& a, const B& b,       \
                                                     const ElementwiseOptions& options = {}) {     \
    detail::map_operands_into(#name "_into", out, __VA_ARGS__(), options, a, b);                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
