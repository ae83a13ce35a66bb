// The roots of unity that Fourier transforms multiply by.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <numbers>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// exp(-iπ count / n), for a `count` from 0 to 2n, computed in double precision.
template <std::floating_point F>
std::complex<F> half_turns(index_t count, index_t n) {
  using Number = std::complex<F>;
  // The error of an angle grows with its size, so whole quarter turns are taken out first.
  const index_t quarters = (4 * count + n) / (2 * n);
  const double angle =
      std::numbers::pi * static_cast<double>(quarters * n - 2 * count) / static_cast<double>(2 * n);
  const auto cosine = static_cast<F>(std::cos(angle));
  const auto sine = static_cast<F>(std::sin(angle));
  const Number turned = quarters % 2 == 0 ? Number(cosine, sine) : Number(sine, -cosine);
  return quarters % 4 < 2 ? turned : -turned;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
