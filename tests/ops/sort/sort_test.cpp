// sort, argsort and unique, against a stable sort of the same bits.
#include "ndview/ops/sort/sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "ndview/ops/sort/unique.hpp"
#include "support/allocations.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

template <class T>
class Sort : public testing::Test {};
using SortedTypes = testing::Types<float, double, float16, float8_e4m3fn, float8_e5m2fnuz,
                                   std::int8_t, std::uint16_t, std::uint32_t, std::int64_t>;
TYPED_TEST_SUITE(Sort, SortedTypes);

/// Any bits at all, so NaNs of both signs; or those with many ties, zeros of both signs among them.
template <class T>
Tensor<T> random_bits(index_t length, int kind, Random& random) {
  const auto x = empty<T>({length});
  constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
  const std::uint64_t masks[] = {~std::uint64_t{0}, sign | 3, sign >> 3 | 0xFFF};
  for (T& element : x.span()) {
    element = std::bit_cast<T>(static_cast<detail::BitsOf<T>>(random() & masks[kind]));
  }
  return x;
}

TYPED_TEST(Sort, IsStableForAnyBitsInBothDirections) {
  using T = TypeParam;
  Random random(1);
  for (const index_t length : {1, 4, 5, 64, 65, 700, 9000}) {
    for (int kind = 0; kind < 6; ++kind) {
      const bool descending = kind >= 3;
      const Tensor<T> x = random_bits<T>(length, kind % 3, random);
      const Lane order = ranking_of(Problem{{length}, 0}.lane(x.data(), 0), descending);
      const auto positions = argsort(x, {.descending = descending});
      const auto values = sort(x, {.descending = descending});
      const auto in_place = clone(x);
      sort_into(in_place, in_place, {.descending = descending});
      ASSERT_EQ((Problem{{length}, 0}.lane(positions.data(), 0)), order) << length << ' ' << kind;
      const auto wanted = take(x, positions);
      ASSERT_TRUE(std::ranges::equal(values.bytes(), wanted.bytes())) << length << ' ' << kind;
      ASSERT_TRUE(std::ranges::equal(in_place.bytes(), wanted.bytes())) << length << ' ' << kind;

      const auto all = unique_all(x);
      const auto distinct = unique(x);
      ASSERT_TRUE(std::ranges::equal(distinct.bytes(), all.values.bytes()))
          << length << ' ' << kind;
    }
  }
}

TEST(SortMemory, ContiguousLanesAreSortedInTheOutput) {
  Random random(1);
  const auto x = random_bits<float>(100'000, 0, random);
  const auto values = empty<float>(x.shape());
  const auto positions = empty<index_t>(x.shape());
  EXPECT_EQ(allocations_in([&] { sort_into(values, x); }), 0);
  EXPECT_EQ(allocations_in([&] { argsort_into(positions, x); }), 0);
}

}  // namespace
}  // namespace ndv::test
