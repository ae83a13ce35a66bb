// How one number becomes another: the rules of `cast`, for a single element.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>

#include "ndview/core/dtype.hpp"

namespace ndv::detail {

/// Reads the bits, so it holds under -ffast-math too.
template <Real T>
constexpr bool is_nan(T value) {
  if constexpr (std::same_as<T, double>) {
    return std::bit_cast<std::uint64_t>(value) << 1 > std::uint64_t{0x7FF} << 53;
  } else if constexpr (Floating<T>) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value)) << 1 > std::uint32_t{0xFF} << 24;
  } else {
    return false;
  }
}

constexpr bool is_finite(double value) {
  return std::bit_cast<std::uint64_t>(value) << 1 < std::uint64_t{0x7FF} << 53;
}

/// True of -0 too.
constexpr bool has_sign_bit(double value) { return std::bit_cast<std::int64_t>(value) < 0; }

/// Truncates and saturates; NaN gives 0.
template <Integer To, std::floating_point From>
constexpr To saturated(From value) {
  using Limits = std::numeric_limits<To>;
  // Powers of two, and so exact in From, which the largest integer is not.
  constexpr From past_largest = static_cast<From>(To{1} << (Limits::digits - 1)) * 2;
  constexpr auto lowest = static_cast<From>(Limits::lowest());
  if (is_nan(value)) return 0;
  if (value >= past_largest) return (Limits::max)();
  return value <= lowest ? Limits::lowest() : static_cast<To>(value);
}

/// Pairs of types between which `convert` loses no imaginary part.
template <class From, class To>
concept NumberConvertible =
    (Real<From> && (Real<To> || Complex<To>)) || (Complex<From> && Complex<To>);

/// ONNX's Cast: floats round to nearest, integers wrap, and `bool` is `!= 0`. Where ONNX leaves it
/// undefined, float to integer is `saturated`.
template <class To, NumberConvertible<To> From>
constexpr To convert(From value) {
  if constexpr (std::same_as<From, To>) {
    return value;
  } else if constexpr (is_narrow_float<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (Complex<To> && !Complex<From>) {
    return To(static_cast<typename To::value_type>(value));
  } else if constexpr (Integer<To> && Floating<From>) {
    return saturated<To>(value);
  } else if constexpr (std::same_as<To, bool>) {
    return value != 0;
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

}  // namespace ndv::detail
