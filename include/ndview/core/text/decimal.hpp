// Floating-point numbers as decimal digits. No decimal point is ever given to the C library,
// so its locale changes nothing.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/text/scanner.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// `value` rounded to float16, float32 or float64.
NDVIEW_COLD inline double rounded_to(DType precision, double value) {
  if (precision == DType::float16) return static_cast<float>(float16(value));
  return precision == DType::float32 ? static_cast<float>(value) : value;
}

/// The number d.ddd * 10^exponent, without a sign.
struct Decimal {
  std::string digits;
  index_t exponent = 0;

  [[nodiscard]] index_t count() const { return static_cast<index_t>(digits.size()); }

  /// The digit that counts `10^power`.
  [[nodiscard]] char digit(index_t power) const {
    const index_t at = exponent - power;
    return at >= 0 && at < count() ? digits[static_cast<std::size_t>(at)] : '0';
  }

  /// The nearest float16, float32 or float64.
  [[nodiscard]] NDVIEW_COLD double value(DType precision) const {
    const std::string text = digits + 'e' + std::to_string(exponent - count() + 1);
    if (precision == DType::float32) return std::strtof(text.c_str(), nullptr);
    return rounded_to(precision, std::strtod(text.c_str(), nullptr));
  }

  /// Such as "12.5", "0.003" or "700.".
  [[nodiscard]] NDVIEW_COLD std::string positional() const {
    std::string text;
    for (index_t power = larger(exponent, 0); power >= 0; --power) text += digit(power);
    text += '.';
    for (index_t power = -1; power > exponent - count(); --power) text += digit(power);
    return text;
  }

  /// Such as "1.25e+01" or "3.e-03".
  [[nodiscard]] NDVIEW_COLD std::string scientific(std::size_t exponent_digits = 2) const {
    std::string power = std::to_string(magnitude(exponent));
    if (power.size() < exponent_digits) power.insert(0, exponent_digits - power.size(), '0');
    return Decimal{digits}.positional() + (exponent < 0 ? "e-" : "e+") + power;
  }

  NDVIEW_COLD void drop_trailing_zeros() {
    while (digits.size() > 1 && digits.back() == '0') digits.pop_back();
  }
};

/// The digits that `std::to_chars` gives for a finite number: `precision` after the first, or
/// without that, the fewest that read back.
template <std::floating_point F, std::same_as<int>... Precision>
Decimal decimal_of(F value, Precision... precision) {
  char text[32];
  const char* const end = std::to_chars(text, text + sizeof text, std::fabs(value),
                                        std::chars_format::scientific, precision...)
                              .ptr;
  Scanner scanner({text, static_cast<std::size_t>(end - text)}, ".e+");
  Decimal result{std::string(scanner.take_digits())};
  if (text[1] == '.') result.digits += scanner.take_digits();
  std::from_chars(end - scanner.rest().size(), end, result.exponent);
  return result;
}

/// The first `count` digits of a finite value, rounded to nearest. `count` is 1 to 17.
NDVIEW_COLD inline Decimal rounded_decimal(double value, index_t count) {
  return decimal_of(value, static_cast<int>(count - 1));
}

/// The fewest digits that tell a finite value from every other float16, float32 or float64.
NDVIEW_COLD inline Decimal shortest_decimal(double value, DType precision) {
  if (precision == DType::float64) return decimal_of(value);
  if (precision == DType::float32) return decimal_of(static_cast<float>(value));
  const double size = std::fabs(value);
  for (index_t count = 1;; ++count) {
    Decimal result = rounded_decimal(size, count);
    // Above a power of two the numbers are twice as far apart, so the next decimal up may still do.
    if (result.value(precision) < size && result.digits.back() != '9') ++result.digits.back();
    if (result.value(precision) == size) return result;
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
