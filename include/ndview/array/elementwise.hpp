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
//   check(operation, views...)            to refuse values before anything is written;
//   map_patch(patch, out, inputs...)      to take whole patches of the types it has a kernel for.
#pragma once

#include <concepts>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "ndview/array/engine/patches.hpp"
#include "ndview/array/operands.hpp"
#include "ndview/ops/axis_arguments.hpp"

namespace ndv {

/// The options of an element-wise operation.
struct ElementwiseOptions {
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// Gives `Function` narrow floats as float, and rounds its result once.
template <class Function, class T>
struct OnElementsOf : Function {
  template <std::same_as<T>... Ts>
  NDVIEW_INLINE auto operator()(const Ts&... elements) const {
    if constexpr (is_narrow_float<T>) {
      const auto result = Function::operator()(static_cast<float>(elements)...);
      return static_cast<std::conditional_t<OneOf<decltype(result), const float>, T,
                                            std::remove_const_t<decltype(result)>>>(result);
    } else {
      return Function::operator()(elements...);
    }
  }
};

template <class Function, class... Ts>
using mapped_t = std::remove_cvref_t<std::invoke_result_t<const Function&, const Ts&...>>;

template <class Function, int N, int... I, class R, class... Ts>
void map_each(const Function& f, const Patch<N>& patch, std::integer_sequence<int, I...> /*inputs*/,
              R* out, const Ts*... in) {
  // Copies, which a store through `out` cannot change.
  const Loop<N> run = patch.run;
  const bool is_dense = run.stride.of[0] == 1 && ((run.stride.of[I + 1] == 1) && ...);
  const auto map_row = [&f, run, is_dense](R* to, const Ts*... from) {
    if (is_dense) {
      for (index_t i = 0; i < run.extent; ++i) to[i] = f(from[i]...);
    } else {
      for (index_t i = 0; i < run.extent; ++i) {
        to[i * run.stride.of[0]] = f(from[i * run.stride.of[I + 1]]...);
      }
    }
  };
  for (index_t row = 0; row < patch.rows.extent; ++row) {
    map_row(out + patch.offset(0, row), in + patch.offset(I + 1, row)...);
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
  if constexpr (requires { f.check(operation, in.view()...); }) {
    if (checked_size(operation, shape, 1) != 0) f.check(operation, in.view()...);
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

/// `map_inputs`, for arrays of one element type and scalars that take it.
template <class Function, ArrayOrScalar... Xs>
auto map_operands(const char* operation, const Function& f, const ElementwiseOptions& options,
                  const Xs&... xs) {
  using T = shared_t<Xs...>;
  return map_inputs(operation, OnElementsOf<Function, T>{f}, options.executor,
                    Input<T>(operation, xs)...);
}

template <Dense Out, class Function, ArrayOrScalar... Xs>
void map_operands_into(const char* operation, const Out& out, const Function& f,
                       const ElementwiseOptions& options, const Xs&... xs) {
  using T = shared_t<Xs...>;
  map_inputs_into(operation, out, OnElementsOf<Function, T>{f}, options.executor,
                  Input<T>(operation, xs)...);
}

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

// NOLINTEND(bugprone-macro-parentheses)
