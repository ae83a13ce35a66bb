// maximum, minimum, clip and relu.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// The larger of `a` and `b`; NaN if either is.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto maximum(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Maximum>("maximum", options, a, b);
}
/// `maximum`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void maximum_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Maximum>("maximum_into", out, options, a, b);
}

/// The smaller of `a` and `b`; NaN if either is.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto minimum(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Minimum>("minimum", options, a, b);
}
/// `minimum`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void minimum_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Minimum>("minimum_into", out, options, a, b);
}

/// `x`, raised to `low` and then lowered to `high`. A NaN among the three gives NaN.
template <detail::ArrayLike X, detail::ArrayOrScalar Low = detail::List,
          detail::ArrayOrScalar High = detail::List>
[[nodiscard]] auto clip(const X& x, const Low& low, const High& high,
                        const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Clip>("clip", options, x, low, high);
}

/// `clip`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayOrScalar Low = detail::List,
          detail::ArrayOrScalar High = detail::List>
void clip_into(const Out& out, const X& x, const Low& low, const High& high,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Clip>("clip_into", out, options, x, low, high);
}

/// `maximum(x, 0)`.
[[nodiscard]] auto relu(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Maximum>("relu", options, x, 0);
}
/// `relu`, written to `out`.
void relu_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Maximum>("relu_into", out, options, x, 0);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
