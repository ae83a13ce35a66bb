// How one number becomes another: the rules of `cast`, for a single element.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/dtype/float_bits.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Reads the bits, so it holds under -ffast-math too.
template <Real T>
constexpr bool is_nan(T value) {
  if constexpr (std::floating_point<T>) {
    return float_to_bits(value) << 1 > infinity_bits<T> << 1;
  } else if constexpr (Floating<T>) {
    return is_nan(static_cast<float>(value));
  } else {
    return false;
  }
}

template <Real T>
constexpr bool is_finite(T value) {
  if constexpr (std::floating_point<T>) {
    return (float_to_bits(value) & infinity_bits<T>) != infinity_bits<T>;
  } else if constexpr (Floating<T>) {
    return is_finite(static_cast<float>(value));
  } else {
    return true;
  }
}

constexpr bool is_nan(ComplexNumber auto z) { return is_nan(z.real()) || is_nan(z.imag()); }
constexpr bool is_finite(ComplexNumber auto z) {
  return is_finite(z.real()) && is_finite(z.imag());
}

/// True of -0 too.
constexpr bool has_sign_bit(double value) { return float_to_bits(value) >> 63 != 0; }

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
    (Real<From> && (Real<To> || ComplexNumber<To>)) || (ComplexNumber<From> && ComplexNumber<To>);

/// ONNX's Cast: floats round to nearest, integers wrap, and `bool` is `!= 0`. Where ONNX leaves it
/// undefined, float to integer is `saturated`.
template <class To, NumberConvertible<To> From>
constexpr To convert(From value) {
  if constexpr (std::same_as<From, To>) {
    return value;
  } else if constexpr (is_narrow_float<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (ComplexNumber<To> && !ComplexNumber<From>) {
    return To(static_cast<typename To::value_type>(value));
  } else if constexpr (Integer<To> && Floating<From>) {
    return saturated<To>(value);
  } else if constexpr (std::same_as<To, bool>) {
    return value != 0;
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

/// `convert`, for the result of a computation. Unlike a cast, that overflows to infinity in every
/// type that has one.
template <class To, NumberConvertible<To> From>
constexpr To round_result(From value) {
  if constexpr (std::same_as<To, float8_e5m2> && std::floating_point<From>) {
    return To::from_bits(formats::E5M2::narrow_result(value));
  } else {
    return convert<To>(value);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
