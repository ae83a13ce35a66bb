// elementwise: any function, applied at each position of arrays that broadcast together.
#pragma once

#include <type_traits>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// An array keeps its element type; a scalar takes that of the first array.
template <class X, class... All>
using InputAmong = Input<typename FirstArray<X, All...>::type>;

template <class Out, class Function, class... Ts>
auto map_function(const char* operation, const Out& out, const Function& f,
                  const Executor& executor, const Input<Ts>&... in) {
  using R = std::remove_cvref_t<std::invoke_result_t<const Function&, const Ts&...>>;
  return map_inputs(operation, out, FunctionMap<Function, R>{f}, executor, in...);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `f(a, b, ...)` for the elements at each position of arrays that broadcast together, in no set
/// order. The arrays may differ in element type; a scalar takes that of the first array.
template <class Function, detail::ArrayOrScalar... Xs>
  requires(detail::Dense<Xs> || ...)
[[nodiscard]] auto elementwise(const Function& f, const Xs&... xs) {
  return detail::map_function("elementwise", detail::NewTensor(), f, {},
                              detail::InputAmong<Xs, Xs...>("elementwise", xs)...);
}

/// `elementwise` with options, which come first because the operands are any number.
template <class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::Dense<Xs> || ...))
[[nodiscard]] auto elementwise(const ElementwiseOptions& options, const Function& f,
                               const Xs&... xs) {
  return detail::map_function("elementwise", detail::NewTensor(), f, options.executor,
                              detail::InputAmong<Xs, Xs...>("elementwise", xs)...);
}

/// `elementwise` with options, written to `out`, which may be one of the arrays.
template <detail::Dense Out, class Function, detail::ArrayOrScalar... Xs>
  requires(!detail::ArrayOrScalar<Function> && (detail::Dense<Xs> || ...))
void elementwise_into(const Out& out, const ElementwiseOptions& options, const Function& f,
                      const Xs&... xs) {
  detail::map_function("elementwise_into", out, f, options.executor,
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
