// Reading a number from text, whatever the locale.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/text/decimal.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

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
    if (!decimal_.digits.empty()) bits = float_to_bits(decimal_.value(precision));
    return float_from_bits<double>(is_negative_ ? bits | std::uint64_t{1} << 63 : bits);
  }

  std::string_view rest_;
  Kind kind_ = Kind::invalid;
  bool is_negative_ = false;
  Decimal decimal_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
