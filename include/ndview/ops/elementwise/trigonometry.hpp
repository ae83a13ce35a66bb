// Circular and hyperbolic functions. docs/numerics.md gives their error bounds.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// The sine of radians.
[[nodiscard]] auto sin(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sin>("sin", options, x);
}
/// `sin`, written to `out`.
void sin_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sin>("sin_into", out, options, x);
}

/// The cosine of radians.
[[nodiscard]] auto cos(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Cos>("cos", options, x);
}
/// `cos`, written to `out`.
void cos_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Cos>("cos_into", out, options, x);
}

/// The tangent of radians.
[[nodiscard]] auto tan(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Tan>("tan", options, x);
}
/// `tan`, written to `out`.
void tan_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Tan>("tan_into", out, options, x);
}

/// The inverse of `sin`.
[[nodiscard]] auto asin(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Asin>("asin", options, x);
}
/// `asin`, written to `out`.
void asin_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Asin>("asin_into", out, options, x);
}

/// The inverse of `cos`.
[[nodiscard]] auto acos(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Acos>("acos", options, x);
}
/// `acos`, written to `out`.
void acos_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Acos>("acos_into", out, options, x);
}

/// The inverse of `tan`.
[[nodiscard]] auto atan(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Atan>("atan", options, x);
}
/// `atan`, written to `out`.
void atan_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Atan>("atan_into", out, options, x);
}

/// The angle of the point whose y is `a` and whose x is `b`, from -pi to pi.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto atan2(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Atan2>("atan2", options, a, b);
}
/// `atan2`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void atan2_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Atan2>("atan2_into", out, options, a, b);
}

/// The hyperbolic sine.
[[nodiscard]] auto sinh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Sinh>("sinh", options, x);
}
/// `sinh`, written to `out`.
void sinh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Sinh>("sinh_into", out, options, x);
}

/// The hyperbolic cosine.
[[nodiscard]] auto cosh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Cosh>("cosh", options, x);
}
/// `cosh`, written to `out`.
void cosh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Cosh>("cosh_into", out, options, x);
}

/// The hyperbolic tangent.
[[nodiscard]] auto tanh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Tanh>("tanh", options, x);
}
/// `tanh`, written to `out`.
void tanh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Tanh>("tanh_into", out, options, x);
}

/// The inverse of `sinh`.
[[nodiscard]] auto asinh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Asinh>("asinh", options, x);
}
/// `asinh`, written to `out`.
void asinh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Asinh>("asinh_into", out, options, x);
}

/// The inverse of `cosh`.
[[nodiscard]] auto acosh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Acosh>("acosh", options, x);
}
/// `acosh`, written to `out`.
void acosh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Acosh>("acosh_into", out, options, x);
}

/// The inverse of `tanh`.
[[nodiscard]] auto atanh(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Atanh>("atanh", options, x);
}
/// `atanh`, written to `out`.
void atanh_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Atanh>("atanh_into", out, options, x);
}

/// Radians as degrees.
[[nodiscard]] auto degrees(const detail::ArrayLike auto& x,
                           const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Degrees>("degrees", options, x);
}
/// `degrees`, written to `out`.
void degrees_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                  const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Degrees>("degrees_into", out, options, x);
}

/// Degrees as radians.
[[nodiscard]] auto radians(const detail::ArrayLike auto& x,
                           const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Radians>("radians", options, x);
}
/// `radians`, written to `out`.
void radians_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                  const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Radians>("radians_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
