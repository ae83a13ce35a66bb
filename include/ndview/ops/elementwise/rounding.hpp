// Signs and rounding. An integer rounds to itself.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// |x|. Complex numbers give real ones, and the lowest integer gives itself.
[[nodiscard]] auto abs(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Abs>("abs", options, x);
}
/// `abs`, written to `out`.
void abs_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Abs>("abs_into", out, options, x);
}

/// -1, 0 or 1; NaN stays NaN.
[[nodiscard]] auto sign(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sign>("sign", options, x);
}
/// `sign`, written to `out`.
void sign_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sign>("sign_into", out, options, x);
}

/// Rounds up.
[[nodiscard]] auto ceil(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Ceil>("ceil", options, x);
}
/// `ceil`, written to `out`.
void ceil_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Ceil>("ceil_into", out, options, x);
}

/// Rounds down.
[[nodiscard]] auto floor(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Floor>("floor", options, x);
}
/// `floor`, written to `out`.
void floor_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Floor>("floor_into", out, options, x);
}

/// Rounds towards 0.
[[nodiscard]] auto trunc(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Trunc>("trunc", options, x);
}
/// `trunc`, written to `out`.
void trunc_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Trunc>("trunc_into", out, options, x);
}

/// Rounds to the nearest whole number, and halves to the even one.
[[nodiscard]] auto round(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Round>("round", options, x);
}
/// `round`, written to `out`.
void round_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Round>("round_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
