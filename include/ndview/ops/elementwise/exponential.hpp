// Roots, exponentials and logarithms. docs/numerics.md gives their error bounds.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// The square root.
[[nodiscard]] auto sqrt(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sqrt>("sqrt", options, x);
}
/// `sqrt`, written to `out`.
void sqrt_into(const detail::Dense auto& out, const detail::Dense auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sqrt>("sqrt_into", out, options, x);
}

/// The cube root.
[[nodiscard]] auto cbrt(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Cbrt>("cbrt", options, x);
}
/// `cbrt`, written to `out`.
void cbrt_into(const detail::Dense auto& out, const detail::Dense auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Cbrt>("cbrt_into", out, options, x);
}

/// e to the power of each element.
[[nodiscard]] auto exp(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Exp>("exp", options, x);
}
/// `exp`, written to `out`.
void exp_into(const detail::Dense auto& out, const detail::Dense auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Exp>("exp_into", out, options, x);
}

/// The natural logarithm: -inf at 0, and NaN below.
[[nodiscard]] auto log(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log>("log", options, x);
}
/// `log`, written to `out`.
void log_into(const detail::Dense auto& out, const detail::Dense auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log>("log_into", out, options, x);
}

/// The logarithm to base 2.
[[nodiscard]] auto log2(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log2>("log2", options, x);
}
/// `log2`, written to `out`.
void log2_into(const detail::Dense auto& out, const detail::Dense auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log2>("log2_into", out, options, x);
}

/// The logarithm to base 10.
[[nodiscard]] auto log10(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Log10>("log10", options, x);
}
/// `log10`, written to `out`.
void log10_into(const detail::Dense auto& out, const detail::Dense auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Log10>("log10_into", out, options, x);
}

/// a * log(b), but 0 where `a` is 0 and `b` is not NaN.
template <class A, detail::PairedWith<A> B>
[[nodiscard]] auto xlogy(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Xlogy>("xlogy", options, a, b);
}
/// `xlogy`, written to `out`.
template <detail::Dense Out, class A, detail::PairedWith<A> B>
void xlogy_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Xlogy>("xlogy_into", out, options, a, b);
}

/// 1 / (1 + e^-x), without overflow.
[[nodiscard]] auto sigmoid(const detail::Dense auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sigmoid>("sigmoid", options, x);
}
/// `sigmoid`, written to `out`.
void sigmoid_into(const detail::Dense auto& out, const detail::Dense auto& x,
                  const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sigmoid>("sigmoid_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
