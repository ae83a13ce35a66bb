// WideFloat: for computing again, slowly, a result whose intermediate values left their range.
#pragma once

#include <cmath>
#include <concepts>

#include "ndview/core/dtype/convert.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A double with a 64-bit exponent, so that no sum or product overflows or underflows.
class WideFloat {
 public:
  /// `value` times 2^`exponent`.
  NDVIEW_NOINLINE explicit WideFloat(double value, index_t exponent = 0) : fraction_(value) {
    if (!is_finite(value) || value == 0) return;
    int own = 0;
    fraction_ = std::frexp(value, &own);
    exponent_ = exponent + own;
  }

  /// The nearest double.
  [[nodiscard]] double value() const { return scaled_down(0); }

  [[nodiscard]] WideFloat square_root() const {
    return WideFloat(std::sqrt(scaled_down(exponent_ / 2 * 2)), exponent_ / 2);
  }

  friend WideFloat operator*(WideFloat a, WideFloat b) {
    return WideFloat(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }

  friend WideFloat operator/(WideFloat a, WideFloat b) {
    return WideFloat(a.fraction_ / b.fraction_, a.exponent_ - b.exponent_);
  }

  friend WideFloat operator+(WideFloat a, WideFloat b) {
    if (a.fraction_ == 0 || b.fraction_ == 0) return a.fraction_ == 0 ? b : a;
    const index_t exponent = larger(a.exponent_, b.exponent_);
    return WideFloat(a.scaled_down(exponent) + b.scaled_down(exponent), exponent);
  }

 private:
  /// The value over 2^`exponent`.
  [[nodiscard]] double scaled_down(index_t exponent) const {
    constexpr index_t beyond_double = 4096;
    const index_t shift = larger(-beyond_double, smaller(exponent_ - exponent, beyond_double));
    return std::ldexp(fraction_, static_cast<int>(shift));
  }

  double fraction_;
  index_t exponent_ = 0;
};

/// The pairwise sum of `term(i)` for i in [first, last), which is not empty.
template <std::invocable<index_t> Term>
NDVIEW_COLD WideFloat wide_sum(index_t first, index_t last, const Term& term) {
  if (last - first == 1) return term(first);
  const index_t middle = first + (last - first) / 2;
  return wide_sum(first, middle, term) + wide_sum(middle, last, term);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
