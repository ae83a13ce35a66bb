// Element-wise roots, logarithms, trigonometry and special functions, on the C library's.
#pragma once

#include <cmath>
#include <concepts>

#include "ndview/ops/elementwise/elementwise.hpp"
#include "ndview/ops/elementwise/scalar_math.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

// The functions of <cmath> are overloaded, and their addresses may not be taken.
#define NDVIEW_FLOAT_FUNCTION(Name, function) \
  struct Name {                               \
    template <class T, class... Rest>         \
    T operator()(T x, Rest... rest) const {   \
      require_floats<T>();                    \
      return function(x, rest...);            \
    }                                         \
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
