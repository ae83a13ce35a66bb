// Every bit pattern and every rounding boundary, against values worked out from each definition.
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/support.hpp"

namespace ndv::test {
namespace {

template <class T, int MantissaBits, int Bias, unsigned FiniteCodes, bool HasInfinity>
struct Definition {
  using Type = T;
  static constexpr unsigned sign = sizeof(T) == 1 ? 0x80 : 0x8000;
  static constexpr unsigned finite_codes = FiniteCodes;
  static constexpr bool has_infinity = HasInfinity;
  static constexpr bool has_negative_zero = FiniteCodes < sign;
  /// ONNX's Cast saturates the 8-bit types.
  static constexpr unsigned too_large = sizeof(T) == 1 ? FiniteCodes - 1 : FiniteCodes;

  /// The size that a code would have if the format were all finite.
  static double size(unsigned code) {
    const int exponent = static_cast<int>(code >> MantissaBits);
    const double fraction = std::ldexp(code % (1U << MantissaBits), -MantissaBits);
    return exponent == 0 ? std::ldexp(fraction, 1 - Bias)
                         : std::ldexp(1 + fraction, exponent - Bias);
  }

  static unsigned negated(unsigned code) {
    return code == 0 && !has_negative_zero ? 0 : code | sign;
  }
  static T from(unsigned code) { return T::from_bits(static_cast<typename T::bits_type>(code)); }
};

template <class Format>
class NarrowFloat : public testing::Test {};

using Definitions = testing::Types<
    Definition<float16, 10, 15, 0x7C00, true>, Definition<bfloat16, 7, 127, 0x7F80, true>,
    Definition<float8_e4m3fn, 3, 7, 0x7F, false>, Definition<float8_e4m3fnuz, 3, 8, 0x80, false>,
    Definition<float8_e5m2, 2, 15, 0x7C, true>, Definition<float8_e5m2fnuz, 2, 16, 0x80, false>>;
TYPED_TEST_SUITE(NarrowFloat, Definitions, );

TYPED_TEST(NarrowFloat, WidensEveryBitPattern) {
  using Format = TypeParam;
  for (unsigned bits = 0; bits < 2 * Format::sign; ++bits) {
    const unsigned code = bits % Format::sign;
    const float wide = Format::from(bits);
    double size = code < Format::finite_codes ? Format::size(code) : NAN;
    if (Format::has_infinity && code == Format::finite_codes) size = INFINITY;
    if (!Format::has_negative_zero && bits == Format::sign) size = NAN;
    ASSERT_TRUE(std::isnan(size) ? std::isnan(wide)
                                 : std::fabs(wide) == size && std::signbit(wide) == (bits != code))
        << bits << " gave " << wide;
  }
}

template <class Format, class Wide>
void check_every_boundary() {
  using T = typename Format::Type;
  const auto gives = [](Wide value, unsigned code) {
    return T(value).bits() == code && T(-value).bits() == Format::negated(code);
  };
  constexpr Wide infinity = std::numeric_limits<Wide>::infinity();
  for (unsigned code = 0; code < Format::finite_codes; ++code) {
    const unsigned above = code + 1 < Format::finite_codes ? code + 1 : Format::too_large;
    const auto middle = static_cast<Wide>((Format::size(code) + Format::size(code + 1)) / 2);
    ASSERT_TRUE(gives(static_cast<Wide>(Format::size(code)), code) &&
                gives(std::nextafter(middle, Wide{0}), code) &&
                gives(middle, code % 2 == 0 ? code : above) &&
                gives(std::nextafter(middle, infinity), above))
        << "above code " << code;
  }
  EXPECT_TRUE(gives(std::numeric_limits<Wide>::denorm_min(), 0));
  EXPECT_TRUE(gives(std::numeric_limits<Wide>::max(), Format::too_large));
  EXPECT_TRUE(gives(infinity, Format::too_large));
  EXPECT_TRUE(std::isnan(T(std::numeric_limits<Wide>::quiet_NaN())));
  EXPECT_TRUE(std::isnan(T(-std::numeric_limits<Wide>::signaling_NaN())));
}

TYPED_TEST(NarrowFloat, RoundsAFloatAtEveryBoundary) { check_every_boundary<TypeParam, float>(); }
TYPED_TEST(NarrowFloat, RoundsADoubleOnlyOnce) { check_every_boundary<TypeParam, double>(); }

TYPED_TEST(NarrowFloat, HasLimits) {
  using T = typename TypeParam::Type;
  using Limits = std::numeric_limits<T>;
  EXPECT_EQ(Limits::max(), TypeParam::size(TypeParam::finite_codes - 1));
  EXPECT_EQ(Limits::lowest(), -Limits::max());
  EXPECT_EQ(Limits::denorm_min(), TypeParam::size(1));
  EXPECT_EQ(Limits::min() * Limits::epsilon(), Limits::denorm_min());
  EXPECT_EQ(1 + Limits::epsilon(), TypeParam::size(T(1).bits() + 1U));
  EXPECT_EQ(Limits::epsilon(), std::ldexp(1.0, 1 - Limits::digits));
  EXPECT_EQ(Limits::min_exponent, std::ilogb(Limits::min()) + 1);
  EXPECT_EQ(Limits::max_exponent, std::ilogb(Limits::max()) + 1);
  EXPECT_EQ(Limits::min_exponent10, std::ceil(std::log10(Limits::min())));
  EXPECT_EQ(Limits::max_exponent10, std::floor(std::log10(Limits::max())));
  EXPECT_EQ(std::isinf(Limits::infinity()), TypeParam::has_infinity);
  EXPECT_TRUE(std::isnan(Limits::quiet_NaN()) && std::isnan(Limits::signaling_NaN()));
  EXPECT_EQ(Limits::signaling_NaN().bits() != Limits::quiet_NaN().bits(), Limits::is_iec559);
}

TEST(NarrowFloats, RoundALongIntegerOnlyOnce) {
  constexpr std::int64_t tie = (std::int64_t{1} << 60) + (std::int64_t{1} << 52);
  EXPECT_EQ(bfloat16(tie), 0x1p60F);
  EXPECT_EQ(bfloat16(tie + 1), 0x1.02p60F);
  EXPECT_EQ(bfloat16(-tie - 1), -0x1.02p60F);
  EXPECT_EQ(bfloat16(INT64_MIN), -0x1p63F);
  EXPECT_EQ(bfloat16(UINT64_MAX), 0x1p64F);
}

TEST(NarrowFloats, WidenImplicitlyAndNarrowExplicitly) {
  static_assert(std::is_convertible_v<float16, float> && !std::is_convertible_v<float, float16>);
  static_assert(!std::is_convertible_v<bfloat16, float16> && std::is_trivially_copyable_v<float16>);
  static_assert(float16(bfloat16(1.5)).bits() == 0x3E00 && float16{}.bits() == 0);
  float16 value(2048);
  EXPECT_EQ(value += 1, 2048);
  EXPECT_EQ(value -= 1, 2047);
  EXPECT_EQ(value *= 2, 4094);
  EXPECT_EQ(value /= 4, 1023.5);
  EXPECT_EQ(float16(counting<float>({4})[3]), 3);
}

}  // namespace
}  // namespace ndv::test
