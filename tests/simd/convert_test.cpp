// The vectorised casts against the scalar conversions, which tests/core checks on their own.
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/simd/element_types.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

template <class To, class From>
void check_cast(const std::vector<From>& values, Random& random) {
  const auto size = static_cast<index_t>(values.size());
  const Placed<From> x({size}, Arrangement::dense, random);
  const Placed<To> out({size}, Arrangement::dense, random);
  std::copy(values.begin(), values.end(), &x[0]);
  cast_into(out.view(), x.view());
  for (index_t i = 0; i < size; ++i) {
    const To wanted = detail::convert<To>(x[i]);
    using Bits = detail::BitsOf<To>;
    if (std::bit_cast<Bits>(out[i]) == std::bit_cast<Bits>(wanted)) continue;
    ASSERT_TRUE(detail::is_nan(out[i]) && detail::is_nan(wanted))
        << exact(x[i]) << " became " << exact(out[i]);
  }
}

template <class T>
std::vector<T> every_value() {
  std::vector<T> values(std::size_t{1} << 8 * sizeof(T));
  for (int bits = 0; T & value : values) {
    value = std::bit_cast<T>(static_cast<detail::BitsOf<T>>(bits++));
  }
  return values;
}

template <class T>
class VectorCast : public testing::Test {};
using VectorCastTypes = testing::Types<float16, bfloat16, std::int8_t, std::uint8_t>;
TYPED_TEST_SUITE(VectorCast, VectorCastTypes);

TYPED_TEST(VectorCast, WidensEveryValue) {
  Random random(1);
  check_cast<float>(every_value<TypeParam>(), random);
  check_cast<std::int32_t>(every_value<TypeParam>(), random);
}

TYPED_TEST(VectorCast, NarrowsOnEachSideOfEveryTie) {
  // Every sign, exponent and leading mantissa, with the bits below on and beside a half.
  std::vector<float> values;
  Random random(2);
  for (std::uint32_t high = 0; high < 1U << 16; ++high) {
    const auto middle = static_cast<std::uint32_t>(random() % 8) << 13;
    for (const std::uint32_t low :
         {0U, 0x7FFFU, 0x8000U, 0x8001U, middle | 0xFFFU, middle | 0x1000U, middle | 0x1001U}) {
      values.push_back(std::bit_cast<float>(high << 16 | low));
    }
  }
  values.insert(values.end(), {65519.996F, 65520.0F});
  check_cast<TypeParam>(values, random);
}

TYPED_TEST(VectorCast, TakesEveryLength) {
  Random random(3);
  std::vector<float> wide;
  std::vector<TypeParam> narrow;
  for (int length = 1; length <= 50; ++length) {
    wide.push_back(static_cast<float>(length) * 1.3F);
    narrow.push_back(static_cast<TypeParam>(length));
    check_cast<TypeParam>(wide, random);
    check_cast<float>(narrow, random);
  }
}

}  // namespace
}  // namespace ndv::test
