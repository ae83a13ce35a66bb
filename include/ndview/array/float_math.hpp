// Element-wise roots, logarithms, trigonometry and special functions, on the C library's.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

#include "ndview/array/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

inline constexpr double pi = 3.141592653589793;

template <std::floating_point F>
F to_degrees(F radians) {
  return radians * static_cast<F>(180 / pi);
}

template <std::floating_point F>
F to_radians(F degrees) {
  return degrees * static_cast<F>(pi / 180);
}

template <std::floating_point F>
F x_log_y(F x, F y) {
  return x == 0 && !is_nan(y) ? 0 : x * std::log(y);
}

template <std::floating_point F>
F log_gamma(F x) {
#if defined(__GLIBC__)
  // std::lgamma would write the sign to a global, from every thread.
  int sign = 0;
  return static_cast<F>(::lgamma_r(x, &sign));
#else
  return std::lgamma(x);
#endif
}

/// Winitzki's approximation, good to three digits, and then Halley's method.
template <std::floating_point F>
F inverse_erf(F value) {
  const double y = std::abs(value);
  if (y == 1) return value * std::numeric_limits<F>::infinity();
  constexpr double a = 0.147;
  const double log_rest = std::log((1 - y) * (1 + y));
  const double b = 2 / (pi * a) + log_rest / 2;
  double x = std::sqrt(std::abs(std::sqrt(b * b - log_rest / a) - b));
  for (int steps = sizeof(F) == 4 ? 2 : 3; steps > 0; --steps) {
    // Near 1, erf has no digits left to compare.
    const double excess = y < 0.5 ? std::erf(x) - y : (1 - y) - std::erfc(x);
    const double newton = excess * (std::sqrt(pi) / 2) * std::exp(x * x);
    x -= newton / (1 + x * newton);
  }
  return std::copysign(static_cast<F>(x), value);
}

// The functions of <cmath> are overloaded, and their addresses may not be taken.
#define NDVIEW_FLOAT_FUNCTION(Name, function)                                               \
  struct Name {                                                                             \
    template <class T, class... Rest>                                                       \
    T operator()(T x, Rest... rest) const {                                                 \
      static_assert(Floating<T>,                                                            \
                    "this operation takes floating-point elements: use cast<float> first"); \
      return function(x, rest...);                                                          \
    }                                                                                       \
  };

NDVIEW_FLOAT_FUNCTION(Sqrt, std::sqrt)
NDVIEW_FLOAT_FUNCTION(Cbrt, std::cbrt)
NDVIEW_FLOAT_FUNCTION(Log2, std::log2)
NDVIEW_FLOAT_FUNCTION(Log10, std::log10)
NDVIEW_FLOAT_FUNCTION(Sin, std::sin)
NDVIEW_FLOAT_FUNCTION(Cos, std::cos)
NDVIEW_FLOAT_FUNCTION(Tan, std::tan)
NDVIEW_FLOAT_FUNCTION(Asin, std::asin)
NDVIEW_FLOAT_FUNCTION(Acos, std::acos)
NDVIEW_FLOAT_FUNCTION(Atan, std::atan)
NDVIEW_FLOAT_FUNCTION(Sinh, std::sinh)
NDVIEW_FLOAT_FUNCTION(Cosh, std::cosh)
NDVIEW_FLOAT_FUNCTION(Asinh, std::asinh)
NDVIEW_FLOAT_FUNCTION(Acosh, std::acosh)
NDVIEW_FLOAT_FUNCTION(Atanh, std::atanh)
NDVIEW_FLOAT_FUNCTION(Erf, std::erf)
NDVIEW_FLOAT_FUNCTION(Atan2, std::atan2)
NDVIEW_FLOAT_FUNCTION(Degrees, to_degrees)
NDVIEW_FLOAT_FUNCTION(Radians, to_radians)
NDVIEW_FLOAT_FUNCTION(Xlogy, x_log_y)
NDVIEW_FLOAT_FUNCTION(Erfinv, inverse_erf)
NDVIEW_FLOAT_FUNCTION(Gammaln, log_gamma)

#undef NDVIEW_FLOAT_FUNCTION

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The square root.
NDVIEW_UNARY(sqrt, detail::Sqrt)
/// The cube root.
NDVIEW_UNARY(cbrt, detail::Cbrt)
/// The logarithm to base 2.
NDVIEW_UNARY(log2, detail::Log2)
/// The logarithm to base 10.
NDVIEW_UNARY(log10, detail::Log10)
/// The sine of radians.
NDVIEW_UNARY(sin, detail::Sin)
/// The cosine of radians.
NDVIEW_UNARY(cos, detail::Cos)
/// The tangent of radians.
NDVIEW_UNARY(tan, detail::Tan)
/// The inverse of `sin`.
NDVIEW_UNARY(asin, detail::Asin)
/// The inverse of `cos`.
NDVIEW_UNARY(acos, detail::Acos)
/// The inverse of `tan`.
NDVIEW_UNARY(atan, detail::Atan)
/// The hyperbolic sine.
NDVIEW_UNARY(sinh, detail::Sinh)
/// The hyperbolic cosine.
NDVIEW_UNARY(cosh, detail::Cosh)
/// The inverse of `sinh`.
NDVIEW_UNARY(asinh, detail::Asinh)
/// The inverse of `cosh`.
NDVIEW_UNARY(acosh, detail::Acosh)
/// The inverse of `tanh`.
NDVIEW_UNARY(atanh, detail::Atanh)
/// The error function.
NDVIEW_UNARY(erf, detail::Erf)
/// The inverse of `erf`: infinite at -1 and 1, and NaN beyond.
NDVIEW_UNARY(erfinv, detail::Erfinv)
/// The logarithm of the absolute value of the gamma function.
NDVIEW_UNARY(gammaln, detail::Gammaln)
/// Radians as degrees.
NDVIEW_UNARY(degrees, detail::Degrees)
/// Degrees as radians.
NDVIEW_UNARY(radians, detail::Radians)
/// The angle of the point whose y is `a` and whose x is `b`, from -pi to pi.
NDVIEW_BINARY(atan2, detail::Atan2)
/// a * log(b), but 0 where `a` is 0 and `b` is not NaN.
NDVIEW_BINARY(xlogy, detail::Xlogy)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
