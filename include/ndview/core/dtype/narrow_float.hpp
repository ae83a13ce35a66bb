// float16, bfloat16 and the float8 types.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "ndview/core/dtype/float_format.hpp"
#include "ndview/core/index.hpp"

namespace ndv {
namespace detail::adl_barrier {

/// A storage type: it widens to `float` implicitly, narrows explicitly, and computes in `float`.
template <class Format>
class NarrowFloat {
 public:
  /// The unsigned integer of the same size.
  using bits_type = typename Format::Bits;

  /// Uninitialised, like a `float`; `{}` gives +0.
  NarrowFloat() = default;

  /// The nearest value, ties to even. Too large a value becomes an infinity in the 16-bit types and
  /// the largest finite value in the 8-bit ones, as in ONNX's Cast.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  NDVIEW_PER_BUILD constexpr explicit NarrowFloat(Number value) noexcept : bits_(nearest(value)) {}

  /// The nearest value to one of another narrow type.
  template <class Other>
  constexpr explicit NarrowFloat(NarrowFloat<Other> value) noexcept
      : NarrowFloat(static_cast<float>(value)) {}

  /// The nearest value to the element of a rank-0 view.
  template <ElementView V>
  NDVIEW_PER_BUILD explicit NarrowFloat(const V& view) : NarrowFloat(view.item()) {}

  /// The value with this bit pattern.
  static constexpr NarrowFloat from_bits(bits_type bits) noexcept {
    return bit_cast<NarrowFloat>(bits);
  }

  /// The bit pattern.
  [[nodiscard]] constexpr bits_type bits() const noexcept { return bits_; }

  /// The exact value.
  NDVIEW_PER_BUILD constexpr operator float() const noexcept { return Format::widen(bits_); }

  /// Adds in `float` and rounds once.
  NDVIEW_PER_BUILD constexpr NarrowFloat& operator+=(float other) { return assign(*this + other); }
  /// Subtracts in `float` and rounds once.
  NDVIEW_PER_BUILD constexpr NarrowFloat& operator-=(float other) { return assign(*this - other); }
  /// Multiplies in `float` and rounds once.
  NDVIEW_PER_BUILD constexpr NarrowFloat& operator*=(float other) { return assign(*this * other); }
  /// Divides in `float` and rounds once.
  NDVIEW_PER_BUILD constexpr NarrowFloat& operator/=(float other) { return assign(*this / other); }

 private:
  NDVIEW_PER_BUILD constexpr NarrowFloat& assign(float result) {
    bits_ = Format::narrow_result(result);
    return *this;
  }

  template <class Number>
  NDVIEW_PER_BUILD static constexpr bits_type nearest(Number value) {
    if constexpr (std::integral<Number>) {
      return Format::narrow(without_double_rounding(value));
    } else if constexpr (std::same_as<Number, float>) {
      return Format::narrow(value);
    } else {
      return Format::narrow(static_cast<double>(value));
    }
  }

  bits_type bits_;
};

}  // namespace detail::adl_barrier

/// IEEE 754 half precision.
using float16 = detail::adl_barrier::NarrowFloat<detail::formats::Half>;
/// The upper half of a float32.
using bfloat16 = detail::adl_barrier::NarrowFloat<detail::formats::Brain>;
/// 4 exponent and 3 mantissa bits, up to 448; no infinities.
using float8_e4m3fn = detail::adl_barrier::NarrowFloat<detail::formats::E4M3FN>;
/// 4 exponent and 3 mantissa bits, up to 240; no infinities and no -0.
using float8_e4m3fnuz = detail::adl_barrier::NarrowFloat<detail::formats::E4M3FNUZ>;
/// 5 exponent and 2 mantissa bits, up to 57344.
using float8_e5m2 = detail::adl_barrier::NarrowFloat<detail::formats::E5M2>;
/// 5 exponent and 2 mantissa bits, up to 57344; no infinities and no -0.
using float8_e5m2fnuz = detail::adl_barrier::NarrowFloat<detail::formats::E5M2FNUZ>;

namespace detail::inline NDVIEW_BUILD {

template <class T>
inline constexpr bool is_narrow_float = false;
template <class Format>
inline constexpr bool is_narrow_float<adl_barrier::NarrowFloat<Format>> = true;

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv

// Names in parentheses escape the min and max macros of <windows.h>.
template <class Format>
struct std::numeric_limits<ndv::detail::adl_barrier::NarrowFloat<Format>> {
 private:
  using Value = ndv::detail::adl_barrier::NarrowFloat<Format>;

  static constexpr Value code(std::uint32_t bits) {
    return Value::from_bits(static_cast<typename Format::Bits>(bits));
  }
  static constexpr int decimal(int binary_digits) { return binary_digits * 30103 / 100000; }

 public:
  static constexpr bool is_specialized = true;
  static constexpr bool is_signed = true;
  static constexpr bool is_integer = false;
  static constexpr bool is_exact = false;
  static constexpr bool is_bounded = true;
  static constexpr bool is_modulo = false;
  static constexpr bool is_iec559 = std::is_same_v<Value, ndv::float16>;
  static constexpr bool has_infinity = Format::specials == ndv::detail::Specials::ieee;
  static constexpr bool has_quiet_NaN = true;           // NOLINT(readability-identifier-naming)
  static constexpr bool has_signaling_NaN = is_iec559;  // NOLINT(readability-identifier-naming)
#if __cplusplus <= 202002L                              // C++23 deprecates these
  static constexpr std::float_denorm_style has_denorm = std::denorm_present;
  static constexpr bool has_denorm_loss = false;
#endif
  static constexpr bool traps = false;
  static constexpr bool tinyness_before = false;
  static constexpr std::float_round_style round_style = std::round_to_nearest;
  static constexpr int radix = 2;
  static constexpr int digits = Format::mantissa_bits + 1;
  static constexpr int digits10 = decimal(digits - 1);
  static constexpr int max_digits10 = decimal(digits) + 2;
  static constexpr int min_exponent = 2 - Format::bias;
  static constexpr int max_exponent =
      static_cast<int>(Format::largest >> Format::mantissa_bits) - Format::bias + 1;
  static constexpr int min_exponent10 = decimal(min_exponent - 1);
  static constexpr int max_exponent10 = decimal(max_exponent);

  static constexpr Value(min)() noexcept { return code(1U << Format::mantissa_bits); }
  static constexpr Value(max)() noexcept { return code(Format::largest); }
  static constexpr Value lowest() noexcept { return code(Format::sign | Format::largest); }
  static constexpr Value epsilon() noexcept { return Value(1.0 / (1U << Format::mantissa_bits)); }
  static constexpr Value round_error() noexcept { return Value(0.5); }
  static constexpr Value infinity() noexcept { return code(has_infinity ? Format::infinity : 0); }
  static constexpr Value quiet_NaN() noexcept { return code(Format::nan); }
  static constexpr Value signaling_NaN() noexcept {
    return code(has_signaling_NaN ? Format::infinity | 1U : Format::nan);
  }
  static constexpr Value denorm_min() noexcept { return code(1); }
};
