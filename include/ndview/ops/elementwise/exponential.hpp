// Roots, exponentials and logarithms. docs/numerics.md gives their error bounds.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// The square root.
[[nodiscard]] auto sqrt(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sqrt>("sqrt", options, x);
}
/// `sqrt`, written to `out`.
void sqrt_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sqrt>("sqrt_into", out, options, x);
}

/// 1 / sqrt(x).
[[nodiscard]] auto rsqrt(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Rsqrt>("rsqrt", options, x);
}
/// `rsqrt`, written to `out`.
void rsqrt_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Rsqrt>("rsqrt_into", out, options, x);
}

/// The cube root.
[[nodiscard]] auto cbrt(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Cbrt>("cbrt", options, x);
}
/// `cbrt`, written to `out`.
void cbrt_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Cbrt>("cbrt_into", out, options, x);
}

/// e to the power of each element.
[[nodiscard]] auto exp(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Exp>("exp", options, x);
}
/// `exp`, written to `out`.
void exp_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Exp>("exp_into", out, options, x);
}

/// e^x - 1, which stays accurate near 0.
[[nodiscard]] auto expm1(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Expm1>("expm1", options, x);
}
/// `expm1`, written to `out`.
void expm1_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Expm1>("expm1_into", out, options, x);
}

/// The natural logarithm: -inf at 0, and NaN below.
[[nodiscard]] auto log(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log>("log", options, x);
}
/// `log`, written to `out`.
void log_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log>("log_into", out, options, x);
}

/// log(1 + x), which stays accurate near 0.
[[nodiscard]] auto log1p(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log1p>("log1p", options, x);
}
/// `log1p`, written to `out`.
void log1p_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log1p>("log1p_into", out, options, x);
}

/// The logarithm to base 2.
[[nodiscard]] auto log2(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log2>("log2", options, x);
}
/// `log2`, written to `out`.
void log2_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log2>("log2_into", out, options, x);
}

/// The logarithm to base 10.
[[nodiscard]] auto log10(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log10>("log10", options, x);
}
/// `log10`, written to `out`.
void log10_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log10>("log10_into", out, options, x);
}

/// a * log(b), but 0 where `a` is 0 and `b` is not NaN.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto xlogy(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Xlogy>("xlogy", options, a, b);
}
/// `xlogy`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void xlogy_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Xlogy>("xlogy_into", out, options, a, b);
}

/// 1 / (1 + e^-x), without overflow.
[[nodiscard]] auto sigmoid(const detail::ArrayLike auto& x,
                           const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sigmoid>("sigmoid", options, x);
}
/// `sigmoid`, written to `out`.
void sigmoid_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                  const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sigmoid>("sigmoid_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
