// elementwise: any function, applied at each position of arrays that broadcast together.
#pragma once

#include <type_traits>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class Out, class Function, class... Ts>
auto map_function(const char* operation, const Out& out, const Function& f,
                  const Executor& executor, const Input<Ts>&... in) {
  using R = std::remove_cvref_t<std::invoke_result_t<const Function&, const Ts&...>>;
  return map_inputs(operation, out, FunctionMap<Function, R>{f}, executor, in...);
}

/// An array keeps its element type; a scalar takes that of the first array.
template <class Out, class Function, ArrayOrScalar... Xs>
auto map_function_of_operands(const char* operation, const Out& out, const Function& f,
                              const Executor& executor, const Xs&... xs) {
  return map_function(
      operation, out, f, executor,
      Input<typename FirstArray<Xs, Xs...>::type>(operation, as_operand<void>(operation, xs))...);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `f(a, b, ...)` for the elements at each position of arrays that broadcast together, in no set
/// order. The arrays may differ in element type; a scalar takes that of the first array.
///
/// ```cpp
/// std::cout << ndv::elementwise([](int a, int b) { return a << b; }, ndv::tensor({1, 3}), 2) <<
/// '\n';
/// ```
/// ```text
/// [ 4 12]
/// ```
template <class Function, detail::ArrayOrScalar... Xs>
  requires(detail::ArrayLike<Xs> || ...)
[[nodiscard]] auto elementwise(const Function& f, const Xs&... xs) {
  return detail::map_function_of_operands("elementwise", detail::NewTensor(), f, {}, xs...);
}

/// `elementwise` with options, which come first because the operands are any number.
template <class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::ArrayLike<Xs> || ...))
[[nodiscard]] auto elementwise(const ElementwiseOptions& options, const Function& f,
                               const Xs&... xs) {
  return detail::map_function_of_operands("elementwise", detail::NewTensor(), f, options.executor,
                                          xs...);
}

/// `elementwise` with options, written to `out`, which may be one of the arrays.
template <detail::Dense Out, class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::ArrayLike<Xs> || ...))
void elementwise_into(const Out& out, const ElementwiseOptions& options, const Function& f,
                      const Xs&... xs) {
  detail::map_function_of_operands("elementwise_into", detail::as_view(out), f, options.executor,
                                   xs...);
}

/// `elementwise`, written to `out`, which may be one of the arrays.
template <detail::Dense Out, class Function, detail::ArrayOrScalar... Xs>
  requires(detail::ArrayLike<Xs> || ...)
void elementwise_into(const Out& out, const Function& f, const Xs&... xs) {
  elementwise_into(out, ElementwiseOptions(), f, xs...);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
