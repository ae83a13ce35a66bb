// The text of floats that are printed together, by NumPy's default rules.
#pragma once

#include <cfloat>
#include <cmath>
#include <string>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/text/decimal.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

NDVIEW_COLD inline std::string padded_left(std::string text, std::size_t width) {
  if (text.size() < width) text.insert(0, width - text.size(), ' ');
  return text;
}

/// Writes floats in one notation with their points in line. Every number goes to `survey`, then
/// every number to `measure`, before any goes to `text`.
class FloatColumn {
 public:
  /// `plus` is what stands before a number that has no minus.
  FloatColumn(DType precision, const char* plus) : precision_(precision), plus_(plus) {}

  NDVIEW_COLD void survey(double value) {
    if (!is_finite(value) || value == 0) return;
    largest_ = std::fmax(largest_, std::fabs(value));
    smallest_ = std::fmin(smallest_, std::fabs(value));
  }

  NDVIEW_COLD void measure(double value) {
    if (!is_finite(value)) return keep_larger(non_finite_width_, non_finite(value).size());
    const Decimal decimal = digits_of(value);
    const std::string number = sign_of(value) + written(decimal);
    const std::size_t point = number.find('.');
    keep_larger(before_point_, point);
    if (is_scientific()) {
      keep_larger(digit_count_, decimal.digits.size());
      if (magnitude(decimal.exponent) >= 100) exponent_digits_ = 3;
      from_point_ = digit_count_ + 2 + exponent_digits_;
    } else {
      keep_larger(from_point_, number.size() - point);
    }
  }

  /// `suffix` follows the last digit.
  [[nodiscard]] NDVIEW_COLD std::string text(double value, const char* suffix) const {
    std::size_t width = before_point_ + from_point_;
    keep_larger(width, non_finite_width_);
    if (!is_finite(value)) return padded_left(non_finite(value), width) + suffix;
    Decimal decimal = digits_of(value);
    if (is_scientific() && decimal.digits.size() < digit_count_) {
      decimal = rounded_decimal(value, static_cast<index_t>(digit_count_));
    }
    const std::string number = sign_of(value) + written(decimal);
    const std::size_t missing = from_point_ - (number.size() - number.find('.'));
    return padded_left(number, width - missing) + suffix + std::string(missing, ' ');
  }

 private:
  static constexpr index_t most_decimals = 8;

  static void keep_larger(std::size_t& most, std::size_t value) {
    if (value > most) most = value;
  }

  [[nodiscard]] bool is_scientific() const {
    if (largest_ == 0) return false;
    const double too_large = precision_ == DType::float16   ? 1e3
                             : precision_ == DType::float32 ? 1e6
                                                            : 1e8;
    return largest_ >= too_large || smallest_ < rounded_to(precision_, 1e-4) ||
           rounded_to(precision_, largest_ / smallest_) > 1e3;
  }

  [[nodiscard]] NDVIEW_COLD Decimal digits_of(double value) const {
    Decimal decimal = shortest_decimal(value, precision_);
    const index_t most = most_decimals + 1 + (is_scientific() ? 0 : decimal.exponent);
    if (decimal.count() > most) decimal = rounded_decimal(value, most);
    decimal.drop_trailing_zeros();
    return decimal;
  }

  [[nodiscard]] NDVIEW_COLD std::string written(const Decimal& decimal) const {
    return is_scientific() ? decimal.scientific(exponent_digits_) : decimal.positional();
  }

  [[nodiscard]] const char* sign_of(double value) const {
    return has_sign_bit(value) && !is_nan(value) ? "-" : plus_;
  }

  [[nodiscard]] NDVIEW_COLD std::string non_finite(double value) const {
    return std::string(sign_of(value)) + (is_nan(value) ? "nan" : "inf");
  }

  DType precision_;
  const char* plus_;
  double largest_ = 0;
  double smallest_ = DBL_MAX;
  std::size_t before_point_ = 0;
  std::size_t from_point_ = 0;
  std::size_t digit_count_ = 0;
  std::size_t exponent_digits_ = 2;
  std::size_t non_finite_width_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
