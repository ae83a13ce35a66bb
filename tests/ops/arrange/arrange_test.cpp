#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(TransposedCopy, MovesEveryElement) {
  Random random(2);
  for (const Shape& shape : {Shape{3, 37, 41}, Shape{70, 2, 45}, Shape{5, 9, 11, 7}}) {
    for (int turn = 0; turn < 8; ++turn) {
      const Placed<int> from(shape, Arrangement::scrambled, random);
      Placed<int> to(shape, Arrangement::scrambled, random);
      const index_t size = from.view().size();
      for (int i = 0; i < size; ++i) from[i] = i;
      copy_into(to.view(), from.view());
      for (int i = 0; i < size; ++i) ASSERT_EQ(to[i], i);
      ASSERT_TRUE(to.gaps_survived());
    }
  }
}

TEST(Create, TypesFollowTheArguments) {
  static_assert(std::same_as<decltype(arange(3)), Tensor<index_t>>);
  static_assert(std::same_as<decltype(arange(0, 1.f)), Tensor<float>>);
  static_assert(std::same_as<decltype(full({2}, 1.5)), Tensor<double>>);
  EXPECT_EQ(to_vector(full<std::string>({2}, "a")), (std::vector<std::string>{"a", "a"}));
  EXPECT_EQ(to_vector(arange<float>(3)), (std::vector<float>{0, 1, 2}));
  EXPECT_EQ(empty_like(arange(3)).shape(), Shape({3}));
}

TEST(Create, ArangeCountsAcrossAllOfInt64) {
  EXPECT_EQ(to_vector(arange(INT64_MIN, INT64_MAX, INT64_MAX)),
            (Int64s{INT64_MIN, -1, INT64_MAX - 1}));
  EXPECT_EQ(to_vector(arange(1, INT64_MIN, INT64_MIN)), (Int64s{1, INT64_MIN + 1}));
  EXPECT_ERROR(arange(INT64_MIN, INT64_MAX), overflow, "arange");
  EXPECT_ERROR(arange(UINT64_MAX), overflow, "arange", "18446744073709551615");
  EXPECT_ERROR(arange(0, 5, 0), argument, "from 0 to 5 in steps of 0");
  EXPECT_ERROR(arange(NAN), argument, "nan");
  EXPECT_ERROR(arange(INFINITY), overflow, "inf");
  EXPECT_ERROR(ones<float>({-1}), shape, "ones", "[-1]");
}

TEST(Join, TakesViewsAndTensorsTogether) {
  const auto x = arange(4).reshape({2, 2});
  EXPECT_EQ(to_vector(concatenate({x[1], arange(1)})), (Int64s{2, 3, 0}));
  EXPECT_EQ(to_vector(stack<index_t>({x[1].as_const(), x[0].with_rank<1>()}, -1)),
            (Int64s{2, 0, 3, 1}));
  EXPECT_EQ(to_vector(concatenate(split(x, 2, 1))), (Int64s{0, 2, 1, 3}));
}

TEST(Join, RefusesPartsThatDoNotFit) {
  const auto x = arange(6).reshape({2, 3});
  EXPECT_ERROR(concatenate({x, x.transpose()}), shape, "concatenate", "[2, 3] and [3, 2]");
  EXPECT_ERROR(concatenate({x, x.flatten()}), shape, "[2, 3] and [6]");
  EXPECT_ERROR(concatenate({x, x}, 2), axis, "axis 2", "[2, 3]");
  EXPECT_ERROR(stack({x, x.slice("1:")}), shape, "stack", "[2, 3] and [1, 3]");
  EXPECT_ERROR(stack(std::vector<Tensor<index_t>>()), argument, "empty");
  EXPECT_ERROR(split(x, 2, 1), argument, "split", "2 equal", "[2, 3]");
  EXPECT_ERROR(split(zeros<int>({0}), INT64_MAX), overflow, "split");
  EXPECT_ERROR(split(x, 0), argument, "0 equal");
  const auto huge = ones<bool>({1}).broadcast_to({PTRDIFF_MAX});
  EXPECT_ERROR(concatenate({huge, huge}), overflow, "concatenate");
}

TEST(Join, SplitAndRot90AreViewsThatKeepATensorAlive) {
  const auto parts = split(arange(6), {2});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[1].data(), parts[0].data() + 2);
  EXPECT_EQ(to_vector(parts[1]), (Int64s{2, 3, 4, 5}));
  const auto turned = rot90(parts[1].reshape({2, 2}));
  EXPECT_EQ(turned.data(), parts[1].data() + 1);
  EXPECT_EQ(turned.owner(), parts[1].owner());
}

TEST(Rearrange, ChecksItsCounts) {
  const auto x = arange(2);
  EXPECT_EQ(to_vector(tile(x, 2)), (Int64s{0, 1, 0, 1}));
  EXPECT_EQ(to_vector(pad(x, {{1, 2}}, 9)), (Int64s{9, 0, 1, 9, 9}));
  EXPECT_ERROR(tile(x, {-1}), argument, "tile", "-1", "[2]");
  EXPECT_ERROR(tile(x, INT64_MAX), overflow, "tile");
  EXPECT_ERROR(repeat(x, -2), argument, "repeat", "-2");
  EXPECT_ERROR(repeat(x, INT64_MAX), overflow, "repeat");
  EXPECT_ERROR(repeat(x, arange(3)), shape, "[3]", "[2]");
  EXPECT_ERROR(pad(x, {{1, -1}}), argument, "pad", "-1");
  EXPECT_ERROR(pad(x, {{1, 1}, {1, 1}}), argument, "2 widths", "[2]");
  EXPECT_ERROR(rot90(x), axis, "rot90", "[2]");
}

TEST(Create, ArangeStaysShortOfItsStop) {
  EXPECT_EQ(arange(0.F, 1.F, 0.01F).size(), 100);
  EXPECT_EQ(arange(0.F, -1.F, -0.01F).size(), 100);
  EXPECT_EQ(arange(1., 1.3, 0.1).size(), 3);
  for (int steps = 1; steps < 300; ++steps) {
    const auto x = arange(2.F, 3.F, 1 / static_cast<float>(steps));
    ASSERT_EQ(x.size(), steps);
    ASSERT_LT(amax(x), 3);
  }
  EXPECT_THAT(to_vector(arange(-0x1.8p1023, 0x1.8p1023, 0x1p1023)),
              ElementsAre(-0x1.8p1023, -0x1p1022, 0x1p1022));
  EXPECT_THAT(to_vector(arange(1.F, 2.F, infinite)), ElementsAre(1));
}

}  // namespace
}  // namespace ndv::test
