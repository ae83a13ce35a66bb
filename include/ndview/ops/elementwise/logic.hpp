// Questions about each element, with a yes or no for an answer. A number is true unless it is 0, so
// NaN is true.
#pragma once

#include <cmath>
#include <complex>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {

/// The options of `isclose` and `allclose`, with NumPy's defaults.
struct CloseOptions {
  /// The tolerance, as a fraction of |b|.
  double rtol = 1e-5;
  /// The tolerance that is added to that.
  double atol = 1e-8;
  /// Makes NaN close to NaN.
  bool equal_nan = false;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

namespace formula {

struct IsClose : Comparison<Takes::truth_values, Kernels::none> {
  template <class T>
  [[nodiscard]] bool apply(T a, T b) const {
    using Wide = std::conditional_t<ComplexNumber<T>, std::complex<double>, double>;
    if (is_nan(a) || is_nan(b)) return options.equal_nan && is_nan(a) && is_nan(b);
    if (!is_finite(a) || !is_finite(b)) return a == b;
    const Wide wanted = convert<Wide>(b);
    return a == b ||
           std::abs(convert<Wide>(a) - wanted) <= options.atol + options.rtol * std::abs(wanted);
  }

  const CloseOptions& options;
};

}  // namespace formula

template <class Out, class A, class B>
auto where_close(const char* operation, const Out& out, const A& a, const B& b,
                 const CloseOptions& options) {
  using T = shared_t<A, B>;
  return map_operands(operation, out, formula::IsClose{{}, options}, options.executor,
                      as_operand<T>(operation, a), as_operand<T>(operation, b));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Where `x` is NaN. Like `isinf` and `isfinite` it reads the bits, so it holds under -ffast-math.
[[nodiscard]] auto isnan(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::IsNan>("isnan", options, x);
}
/// `isnan`, written to `out`.
void isnan_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::IsNan>("isnan_into", out, options, x);
}

/// Where `x` is +inf or -inf.
[[nodiscard]] auto isinf(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::IsInf>("isinf", options, x);
}
/// `isinf`, written to `out`.
void isinf_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::IsInf>("isinf_into", out, options, x);
}

/// Where `x` is neither NaN nor infinite.
[[nodiscard]] auto isfinite(const detail::ArrayLike auto& x,
                            const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::IsFinite>("isfinite", options, x);
}
/// `isfinite`, written to `out`.
void isfinite_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                   const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::IsFinite>("isfinite_into", out, options, x);
}

/// Where `x` is false.
[[nodiscard]] auto logical_not(const detail::ArrayLike auto& x,
                               const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::LogicalNot>("logical_not", options, x);
}
/// `logical_not`, written to `out`.
void logical_not_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                      const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::LogicalNot>("logical_not_into", out, options, x);
}

/// Where both are true.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto logical_and(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::LogicalAnd>("logical_and", options, a, b);
}
/// `logical_and`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void logical_and_into(const Out& out, const A& a, const B& b,
                      const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::LogicalAnd>("logical_and_into", out, options, a, b);
}

/// Where either is true.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto logical_or(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::LogicalOr>("logical_or", options, a, b);
}
/// `logical_or`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void logical_or_into(const Out& out, const A& a, const B& b,
                     const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::LogicalOr>("logical_or_into", out, options, a, b);
}

/// Where exactly one is true.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto logical_xor(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::LogicalXor>("logical_xor", options, a, b);
}
/// `logical_xor`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void logical_xor_into(const Out& out, const A& a, const B& b,
                      const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::LogicalXor>("logical_xor_into", out, options, a, b);
}

/// Where |a - b| <= atol + rtol * |b|. An infinity is close only to itself.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] Tensor<bool> isclose(const A& a, const B& b, const CloseOptions& options = {}) {
  return detail::where_close("isclose", detail::NewTensor(), a, b, options);
}
/// `isclose`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void isclose_into(const Out& out, const A& a, const B& b, const CloseOptions& options = {}) {
  detail::where_close("isclose_into", detail::as_view(out), a, b, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
