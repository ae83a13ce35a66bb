// Numbers to and from the strings of ONNX's Cast, whatever the locale.
#pragma once

#include <string>
#include <string_view>

#include "ndview/core/text/decimal.hpp"
#include "ndview/core/text/parsed_number.hpp"
#include "ndview/core/text/scanner.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

NDVIEW_INLINE_IF_HEADER_ONLY std::string float_text(double value, DType precision) {
  if (is_nan(value)) return "NaN";
  std::string text = has_sign_bit(value) ? "-" : "";
  if (!is_finite(value)) return text + "INF";
  const Decimal decimal = shortest_decimal(value, precision);
  const bool is_plain = decimal.exponent >= -4 && decimal.exponent < 16;
  text += is_plain ? decimal.positional() : decimal.scientific();
  const std::size_t point = text.find('.');
  if (point + 1 == text.size() || text[point + 1] == 'e') text.erase(point, 1);
  return text;
}

/// Reads "12", ".5" or "1E-8" into `decimal`, with no leading zero, so that zero has no digits.
inline bool take_decimal(Scanner& scanner, Decimal& decimal) {
  decimal.digits = scanner.take_digits();
  const index_t before_point = decimal.count();
  if (scanner.take(".")) decimal.digits += scanner.take_digits();
  const index_t written = decimal.count();
  decimal.digits.erase(0, decimal.digits.find_first_not_of('0'));
  decimal.exponent = before_point - 1 - (written - decimal.count());
  if (written == 0 || !scanner.take_word("e")) return written > 0;

  constexpr std::uint64_t beyond_any_number = std::uint64_t{1} << 48;
  const bool is_negative = !scanner.take("+") && scanner.take("-");
  const std::string_view digits = scanner.take_digits();
  const auto power = static_cast<index_t>(value_of_digits(digits, beyond_any_number));
  decimal.exponent += is_negative ? -power : power;
  return !digits.empty();
}

NDVIEW_INLINE_IF_HEADER_ONLY ParsedNumber parse_number(std::string_view text, DType precision) {
  Scanner scanner(text);
  ParsedNumber number{};
  number.is_negative = !scanner.take("+") && scanner.take("-");
  // The float is put together from bits, which -ffast-math leaves alone.
  std::uint64_t bits = 0;
  if (scanner.take_word("infinity") || scanner.take_word("inf")) {
    bits = infinity_bits<double>;
    number.whole_part = UINT64_MAX;
  } else if (scanner.take_word("nan")) {
    bits = float_to_bits(nan_of<double>());
  } else if (Decimal decimal; !take_decimal(scanner, decimal)) {
    return number;
  } else if (decimal.digits.empty()) {
    number.is_zero = true;
  } else if (precision != DType::undefined) {
    bits = float_to_bits(decimal.value(precision));
  } else if (decimal.exponent >= 0) {
    constexpr index_t too_many_digits = 21;
    decimal.digits.resize(static_cast<std::size_t>(smaller(decimal.exponent + 1, too_many_digits)),
                          '0');
    number.whole_part = value_of_digits(decimal.digits);
  }
  number.nearest = float_from_bits<double>(bits | std::uint64_t{number.is_negative} << 63);
  number.is_valid = scanner.at_end();
  return number;
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
