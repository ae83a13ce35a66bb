// Questions about whole lanes or arrays, with a yes or no for an answer.
#pragma once

#include "ndview/ops/elementwise/compare.hpp"
#include "ndview/ops/elementwise/logic.hpp"
#include "ndview/ops/reduce/reduce.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T, bool Every>
struct Quantifier {
  using Total = bool;
  using Result = bool;

  static bool lift(T element) {
    require_elements<Takes::truth_values, T>();
    return formula::is_true(element);
  }
  static bool merge(bool a, bool b) { return Every ? a && b : a || b; }
  static bool finish(bool total, index_t /*count*/) { return total; }
  static bool of_nothing() { return Every; }
};

template <class T>
using All = Quantifier<T, true>;
template <class T>
using Any = Quantifier<T, false>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Whether every element is true, which a number is unless it is 0; of none, yes.
[[nodiscard]] NDVIEW_DIRECT auto all(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::All>("all", x);
}
/// `all` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto all(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::All>("all", x, &axes, options);
}
/// `all` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto all(const X& x, const O& options) {
  return detail::reduce<detail::All>("all", x, nullptr, options);
}
/// `all` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void all_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::All>("all_into", out, x, &axes, options);
}
/// `all` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void all_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::All>("all_into", out, x, nullptr, options);
}

/// Whether some element is true; of none, no.
[[nodiscard]] NDVIEW_DIRECT auto any(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::Any>("any", x);
}
/// `any` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto any(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::Any>("any", x, &axes, options);
}
/// `any` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto any(const X& x, const O& options) {
  return detail::reduce<detail::Any>("any", x, nullptr, options);
}
/// `any` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void any_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::Any>("any_into", out, x, &axes, options);
}
/// `any` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void any_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::Any>("any_into", out, x, nullptr, options);
}

/// Whether `isclose` holds everywhere.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] bool allclose(const A& a, const B& b, const CloseOptions& options = {}) {
  return all(detail::where_close("allclose", detail::NewTensor(), a, b, options));
}

/// Whether the shapes and all the elements are equal. NaN equals nothing.
template <detail::ArrayLike A, detail::ArrayOrScalar B = detail::List>
  requires(!detail::Scalar<B>)
[[nodiscard]] bool array_equal(const A& a, const B& b) {
  const auto& other = detail::as_operand<detail::value_t<A>>("array_equal", b);
  return detail::as_view(a).shape() == other.shape() && all(equal(a, other));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
