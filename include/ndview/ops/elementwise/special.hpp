// The error function, its inverse, and the logarithm of the gamma function.
#pragma once

#include <cmath>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

namespace formula {

/// xsimd's loses most of its digits near 1 and 2.
struct Gammaln : Formula<1, Takes::floats, Kernels::none> {
  template <std::floating_point F>
  static F apply(F x) {
#if defined(__GLIBC__)
    // std::lgamma would write the sign to a global, from every thread.
    int sign = 0;
    return static_cast<F>(::lgamma_r(x, &sign));
#else
    return std::lgamma(x);
#endif
  }
};

struct Erfinv : Formula<1, Takes::floats, Kernels::none> {
  /// Winitzki's approximation, good to three digits, and then Halley's method.
  template <std::floating_point F>
  static F apply(F value) {
    const double y = std::abs(value);
    if (y == 1) return value * infinity_of<F>();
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
};

}  // namespace formula

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The error function.
[[nodiscard]] auto erf(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Erf>("erf", options, x);
}
/// `erf`, written to `out`.
void erf_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
              const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Erf>("erf_into", out, options, x);
}

/// The inverse of `erf`: infinite at -1 and 1, and NaN beyond.
[[nodiscard]] auto erfinv(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Erfinv>("erfinv", options, x);
}
/// `erfinv`, written to `out`.
void erfinv_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                 const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Erfinv>("erfinv_into", out, options, x);
}

/// The logarithm of the absolute value of the gamma function.
[[nodiscard]] auto gammaln(const detail::ArrayLike auto& x,
                           const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Gammaln>("gammaln", options, x);
}
/// `gammaln`, written to `out`.
void gammaln_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                  const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Gammaln>("gammaln_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
