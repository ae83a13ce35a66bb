// Rounding to and widening from floating-point formats narrower than float32. Integer arithmetic
// throughout, so that neither -ffast-math nor a flush-to-zero mode changes a result.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include "ndview/core/dtype/float_bits.hpp"

namespace ndv::detail {

/// Where a format keeps its non-finite values.
enum class Specials {
  ieee,               ///< the top exponent holds the infinities and NaNs
  all_ones_nan,       ///< no infinities; the largest magnitude code is NaN
  negative_zero_nan,  ///< no infinities; the code for -0 is the only NaN
};

template <int ExponentBits, int MantissaBits, int Bias, Specials Kind>
struct FloatFormat {
  static constexpr int mantissa_bits = MantissaBits;
  static constexpr int bias = Bias;
  static constexpr Specials specials = Kind;
  static constexpr int width = 1 + ExponentBits + MantissaBits;
  using Bits = std::conditional_t<width == 8, std::uint8_t, std::uint16_t>;

  static constexpr std::uint32_t sign = 1U << (width - 1);
  static constexpr std::uint32_t infinity = ((1U << ExponentBits) - 1) << MantissaBits;
  static constexpr std::uint32_t largest = Kind == Specials::ieee           ? infinity - 1
                                           : Kind == Specials::all_ones_nan ? sign - 2
                                                                            : sign - 1;
  static constexpr std::uint32_t nan = Kind == Specials::ieee ? infinity | 1U << (MantissaBits - 1)
                                       : Kind == Specials::all_ones_nan ? sign - 1
                                                                        : sign;
  /// What an overflow becomes. ONNX's Cast saturates the 8-bit formats, infinities included.
  static constexpr std::uint32_t cast_overflow = width == 8 ? largest : infinity;

  /// The exact value of `bits`.
  NDVIEW_PER_BUILD static constexpr float widen(Bits bits) {
    const std::uint32_t code = bits & (sign - 1);
    std::uint32_t wide = code << (23 - MantissaBits);
    if constexpr (Bias != 127) {
      if (Kind == Specials::negative_zero_nan && bits == sign) {
        wide = 0x7FC00000U;
      } else if (code > largest) {
        wide |= Kind == Specials::ieee && code == infinity ? 0x7F800000U : 0x7FC00000U;
      } else if (code >> MantissaBits != 0) {
        wide += std::uint32_t{127 - Bias} << 23;
      } else if (code != 0) {
        const int shift = std::countl_zero(wide) - 8;
        wide = (wide << shift) + (static_cast<std::uint32_t>(127 - Bias - shift) << 23);
      }
    }
    return float_from_bits<float>(wide | (bits & sign) << (32 - width));
  }

  /// `narrow`, for the result of a computation: it overflows to infinity if the format has one.
  template <std::floating_point Wide>
  NDVIEW_PER_BUILD static constexpr Bits narrow_result(Wide value) {
    return narrow(value, Kind == Specials::ieee ? infinity : largest);
  }

  /// The code nearest to a float or double, ties to even.
  template <std::floating_point Wide>
  NDVIEW_PER_BUILD static constexpr Bits narrow(Wide value,
                                                std::uint32_t overflow = cast_overflow) {
    constexpr bool is_double = sizeof(Wide) == 8;
    using Word = FloatBits<Wide>;
    constexpr int wide_mantissa = is_double ? 52 : 23;
    constexpr int wide_bias = is_double ? 1023 : 127;
    constexpr Word wide_sign = Word{1} << (8 * sizeof(Word) - 1);
    constexpr Word unit = Word{1} << wide_mantissa;

    const Word word = float_to_bits(value);
    const std::uint32_t signed_zero = (word & wide_sign) != 0 ? sign : 0;
    const Word wide = word & ~wide_sign;
    if (wide > wide_sign - unit) return static_cast<Bits>(signed_zero | nan);

    // Rebias the exponent. A subnormal result instead shifts its leading 1 further down.
    const int stored_exponent = static_cast<int>(wide >> wide_mantissa);
    const int exponent = (stored_exponent == 0 ? 1 : stored_exponent) - wide_bias + Bias;
    Word digits = (wide & (unit - 1)) | (stored_exponent == 0 ? 0 : unit);
    int dropped = wide_mantissa - MantissaBits;
    if (exponent >= 1) {
      digits += static_cast<Word>(exponent - 1) << wide_mantissa;
    } else {
      dropped = exponent < -MantissaBits ? wide_mantissa + 2 : dropped + 1 - exponent;
    }
    const Word rounding = (Word{1} << (dropped - 1)) - 1 + (digits >> dropped & 1);
    const Word code = (digits + rounding) >> dropped;

    if (code > largest) return static_cast<Bits>(signed_zero | overflow);
    if (Kind == Specials::negative_zero_nan && code == 0) return 0;
    return static_cast<Bits>(signed_zero | code);
  }
};

/// A double that rounds to any narrower format as `value` itself would: dropped bits leave a 1.
template <class Integer>
NDVIEW_PER_BUILD constexpr double without_double_rounding(Integer value) {
  if constexpr (sizeof(Integer) < 8) {
    return static_cast<double>(value);
  } else {
    constexpr std::uint64_t low_bits = 0x7FF;
    const bool negative = std::is_signed_v<Integer> && static_cast<std::int64_t>(value) < 0;
    auto size = static_cast<std::uint64_t>(value);
    if (negative) size = 0 - size;
    if (size >> 53 != 0) size = (size | ((size & low_bits) + low_bits)) & ~low_bits;
    return negative ? -static_cast<double>(size) : static_cast<double>(size);
  }
}

// The formats are declared apart from the rest of `detail`, because argument-dependent lookup
// searches the namespace of a template's arguments.
namespace formats {
struct Half : FloatFormat<5, 10, 15, Specials::ieee> {};
struct Brain : FloatFormat<8, 7, 127, Specials::ieee> {};
struct E4M3FN : FloatFormat<4, 3, 7, Specials::all_ones_nan> {};
struct E4M3FNUZ : FloatFormat<4, 3, 8, Specials::negative_zero_nan> {};
struct E5M2 : FloatFormat<5, 2, 15, Specials::ieee> {};
struct E5M2FNUZ : FloatFormat<5, 2, 16, Specials::negative_zero_nan> {};
}  // namespace formats

}  // namespace ndv::detail
