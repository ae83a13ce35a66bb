// Functions of one number that <cmath> lacks, or that it has in a form unfit for threads.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/simd/targets.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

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

}  // namespace ndv::detail::inline NDVIEW_BUILD
