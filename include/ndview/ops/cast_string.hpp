// Numbers to and from the strings of ONNX's Cast, whatever the locale.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "ndview/core/convert.hpp"
#include "ndview/core/copy.hpp"
#include "ndview/core/decimal.hpp"

namespace ndv::detail {

/// "NaN", "INF", "-INF", or the fewest digits that read back as `value`, with an exponent only
/// outside [1e-4, 1e16).
inline std::string float_text(double value, DType precision) {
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

/// A `bool` is "0" or "1", and a narrow float is written as the float32 it widens to.
template <Real T>
std::string number_text(T value) {
  if constexpr (Floating<T>) {
    return float_text(value, std::same_as<T, double> ? DType::float64 : DType::float32);
  } else {
    return std::to_string(+value);
  }
}

/// Reads "12", "-.5", "1E-8", or "INF", "infinity" or "NaN" in either case.
class ParsedNumber {
 public:
  explicit ParsedNumber(std::string_view text) : rest_(text) {
    is_negative_ = take_sign();
    if (take("infinity") || take("inf")) {
      kind_ = Kind::infinite;
    } else if (take("nan")) {
      kind_ = Kind::nan;
    } else if (take_digits() && take_exponent()) {
      kind_ = Kind::finite;
    }
  }

  [[nodiscard]] bool is_valid() const { return kind_ != Kind::invalid && rest_.empty(); }

  /// As from a float of unlimited precision: an integer is truncated and saturates.
  template <Real T>
  [[nodiscard]] T as() const {
    if constexpr (std::same_as<T, bool>) {
      return kind_ != Kind::finite || !decimal_.digits.empty();
    } else if constexpr (Integer<T>) {
      using Limits = std::numeric_limits<T>;
      const std::uint64_t size = whole_part();
      const auto largest = static_cast<std::uint64_t>((Limits::max)());
      if (!is_negative_) return size > largest ? (Limits::max)() : static_cast<T>(size);
      return std::is_unsigned_v<T> || size > largest ? Limits::lowest() : static_cast<T>(0 - size);
    } else {
      return convert<T>(nearest(std::same_as<T, float> ? DType::float32 : DType::float64));
    }
  }

 private:
  enum class Kind { invalid, finite, infinite, nan };

  /// `word` is in lower case.
  bool take(std::string_view word) {
    if (rest_.size() < word.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      const char c = rest_[i];
      if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i]) return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Whether the sign is a minus.
  bool take_sign() { return !take("+") && take("-"); }

  std::string_view take_run_of_digits() {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(run.size());
    return run;
  }

  /// Keeps no leading zero, so that zero has no digits.
  bool take_digits() {
    std::string& digits = decimal_.digits;
    digits = take_run_of_digits();
    const index_t before_point = decimal_.count();
    if (take(".")) digits += take_run_of_digits();
    const index_t written = decimal_.count();
    digits.erase(0, digits.find_first_not_of('0'));
    decimal_.exponent = before_point - 1 - (written - decimal_.count());
    return written > 0;
  }

  bool take_exponent() {
    if (!take("e")) return true;
    constexpr index_t beyond_any_number = index_t{1} << 48;
    const bool is_negative = take_sign();
    const std::string_view digits = take_run_of_digits();
    index_t power = 0;
    for (const char digit : digits) power = smaller(power * 10 + (digit - '0'), beyond_any_number);
    decimal_.exponent += is_negative ? -power : power;
    return !digits.empty();
  }

  /// Without the sign; saturates, and is 0 for NaN.
  [[nodiscard]] std::uint64_t whole_part() const {
    if (kind_ == Kind::infinite) return UINT64_MAX;
    std::uint64_t size = 0;
    for (index_t power = decimal_.exponent; power >= 0 && !decimal_.digits.empty(); --power) {
      const auto digit = static_cast<std::uint64_t>(decimal_.digit(power) - '0');
      if (size > (UINT64_MAX - digit) / 10) return UINT64_MAX;
      size = size * 10 + digit;
    }
    return size;
  }

  /// Put together from bits, which -ffast-math leaves alone.
  [[nodiscard]] double nearest(DType precision) const {
    std::uint64_t bits = 0;
    if (kind_ == Kind::nan) bits = std::uint64_t{0xFFF} << 51;
    if (kind_ == Kind::infinite) bits = std::uint64_t{0x7FF} << 52;
    if (!decimal_.digits.empty()) bits = std::bit_cast<std::uint64_t>(decimal_.value(precision));
    return std::bit_cast<double>(is_negative_ ? bits | std::uint64_t{1} << 63 : bits);
  }

  std::string_view rest_;
  Kind kind_ = Kind::invalid;
  bool is_negative_ = false;
  Decimal decimal_;
};

/// Refuses the first string that is not a number.
inline void check_numbers(const char* operation, const std::string* in, const Layout& layout) {
  constexpr std::size_t most_quoted = 40;
  index_t position = 0;
  for (const std::string& text : Access::make<TensorView<const std::string>>(layout, in).flat()) {
    if (!ParsedNumber(text).is_valid()) {
      fail(ErrorKind::argument, operation,
           {"\"", text.substr(0, most_quoted), text.size() > most_quoted ? "..." : "",
            "\", element ", position, " of shape ", layout.shape, ", is not a number"});
    }
    ++position;
  }
}

/// Pairs of types of which one is a string and the other a real number.
template <class From, class To>
concept TextConvertible =
    (Real<From> && std::same_as<To, std::string>) || (std::same_as<From, std::string> && Real<To>);

/// Writes numbers as strings, between layouts of one shape.
template <Real From>
void cast_text(const char* /*operation*/, std::string* out, const Layout& to, const From* in,
               const Layout& from) {
  for_each_pair(to, from,
                [=](index_t target, index_t source) { out[target] = number_text(in[source]); });
}

/// Reads strings as numbers, and writes none unless all are good.
template <Real To>
void cast_text(const char* operation, To* out, const Layout& to, const std::string* in,
               const Layout& from) {
  check_numbers(operation, in, from);
  for_each_pair(to, from, [=](index_t target, index_t source) {
    out[target] = ParsedNumber(in[source]).as<To>();
  });
}

}  // namespace ndv::detail
