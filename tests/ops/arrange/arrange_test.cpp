// What the comparison with NumPy cannot see: messages, overlap, sharing, overloads and long axes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "ndview/ndview.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Int64s = std::vector<index_t>;

Tensor<index_t> listed(Int64s values) { return Tensor<index_t>(std::move(values)); }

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

TEST(Scatter, WritesNothingUnlessEveryIndexIsInRange) {
  const auto x = arange(4);
  EXPECT_ERROR(put(x, listed({0, 4}), 9), index, "put", "index 4", "[4]");
  EXPECT_ERROR(put(x, full<std::uint64_t>({1}, UINT64_MAX), 9), index, "put");
  EXPECT_ERROR(put(x, listed({0, 1, 2}), listed({8, 9})), shape, "[2]", "3 places");
  EXPECT_ERROR(put_along_axis(x, listed({0, -5}), 9, 0), index, "index -5");
  EXPECT_ERROR(put_along_axis(x, x.unsqueeze(0), 9, 0), shape, "[1, 4]");
  EXPECT_ERROR(put_along_axis(x, x, listed({8, 9}), 0), shape, "[2]", "[4]");
  EXPECT_ERROR(place(x, ones<bool>({3}), 9), shape, "place", "[3]");
  EXPECT_ERROR(put_where(x, ones<bool>({2, 4}), 9), shape, "put_where", "[2, 4]");
  EXPECT_ERROR(put_where(x, cast<bool>(x), 0.5), argument, "0.5");
  EXPECT_EQ(to_vector(x), (Int64s{0, 1, 2, 3}));

  EXPECT_ERROR(one_hot(x, 3), index, "one_hot", "index 3");
  EXPECT_ERROR(gather_nd(x, listed({4})), index, "gather_nd", "index 4", "[4]");
  EXPECT_ERROR(gather_nd(x, listed({0, 0})), shape, "[2]", "[4]");
  EXPECT_ERROR(gather_nd(x, x[0]), shape, "[]");
  EXPECT_ERROR(sequence_mask(x.unsqueeze(0), listed({5})), index, "length 5", "[1, 4]");
  EXPECT_ERROR(sequence_mask(x.unsqueeze(0), listed({1, 1})), shape, "lengths", "[2]");
}

TEST(Scatter, ReadsOverlappingArgumentsFirstAndKeepsTheLastWrite) {
  const auto x = listed({1, 2, 3, 0});
  put(x, x, x.flip(0));
  EXPECT_EQ(to_vector(x), (Int64s{1, 0, 3, 2}));
  put_along_axis(x, x, x.flip(0), 0);
  EXPECT_EQ(to_vector(x), (Int64s{3, 2, 1, 0}));
  put_where(x, cast<bool>(x), x.flip(0));
  EXPECT_EQ(to_vector(x), (Int64s{0, 1, 2, 0}));
  put_along_axis(x, listed({3, 3}), listed({8, 9}), 0);
  EXPECT_EQ(x(3), 9);
}

TEST(Sort, IsStableOnLongLanesAndInPlace) {
  std::mt19937 random(1);
  for (const index_t length : {65, 1025, 20000}) {
    const auto x = empty<index_t>({length, 2});
    for (index_t& element : x.flat()) element = static_cast<index_t>(random() % 300) - 150;
    const Int64s column = to_vector(x.select(1, 1));
    Int64s order = to_vector(arange(length));
    std::sort(order.begin(), order.end(), [&](index_t a, index_t b) {
      return std::pair(column.data()[a], a) < std::pair(column.data()[b], b);
    });
    const auto narrow = empty<std::int16_t>(x.shape());
    argsort_into(narrow, x, 0);
    EXPECT_EQ(to_vector(cast<index_t>(narrow.select(1, 1))), order);
    sort_into(x, x, 0);
    EXPECT_TRUE(array_equal(x.select(1, 1), take(listed(column), listed(order), 0)));
  }
  EXPECT_EQ(to_vector(sort(arange(3), {.descending = true})), (Int64s{2, 1, 0}));
  EXPECT_ERROR(sort(arange(3), 1), axis, "sort", "axis 1", "[3]");
}

TEST(Unique, ConsecutiveDropsOnlyRepeatsOfTheElementBefore) {
  const Tensor<int> labels(std::vector{4, 4, 0, 0, 4, 1, 1, 1});
  EXPECT_EQ(to_vector(unique_consecutive(labels)), (std::vector{4, 0, 4, 1}));
  EXPECT_EQ(to_vector(unique_consecutive(labels.narrow(0, 0, 1))), std::vector{4});
  EXPECT_EQ(unique_consecutive(labels.narrow(0, 0, 0)).shape(), Shape{0});
}

TEST(Unique, TakesStrings) {
  const Tensor<std::string> tags(std::vector<std::string>{"O", "B", "O"});
  EXPECT_EQ(to_vector(unique(tags)), (std::vector<std::string>{"B", "O"}));
  EXPECT_EQ(to_vector(unique_all(tags, 0).counts), (Int64s{1, 2}));
}

TEST(Percentile, RefusesWhatHasNoAnswer) {
  EXPECT_EQ(median(arange(4)), 1.5);
  EXPECT_EQ(median(full({2}, 3e38f)), 3e38f);
  EXPECT_ERROR(median(zeros<float>({2, 0}), 1), shape, "median", "[2, 0]");
  EXPECT_ERROR(percentile(arange(4), 101), argument, "q = 101");
  EXPECT_ERROR(percentile(arange(4), NAN), argument, "nan");
}

TEST(BasicMath, IntegersWrapAndNeverTrap) {
  const auto lowest = listed({INT64_MIN});
  EXPECT_EQ(mod(lowest, -1)(0), 0);
  EXPECT_EQ(abs(lowest)(0), INT64_MIN);
  EXPECT_EQ(square(full<std::uint16_t>({1}, 65535))(0), 1);
  EXPECT_EQ(to_vector(power(2, listed({0, 63, 64}))), (Int64s{1, INT64_MIN, 0}));
  EXPECT_ERROR(mod_into(lowest, lowest, 0), argument, "mod_into", "zero");
  EXPECT_ERROR(power(lowest, -3), argument, "power", "-3");
  EXPECT_ERROR(maximum(arange(2), arange(3)), shape, "maximum", "[2] and [3]");
  EXPECT_EQ(lowest(0), INT64_MIN);
}

TEST(Scan, KeepsCountingWhereFloatWouldStall) {
  const auto x = ones<float>({5, 1100});  // more lanes than one tile has
  fill(x[0], 0x1p24f);
  cumsum_into(x, x, 0);
  EXPECT_TRUE(all(equal(x[4], 0x1p24f + 4)));
  const auto y = arange(1, 5);
  cumprod_into(y.flip(0), y, 0);
  EXPECT_EQ(to_vector(y), (Int64s{24, 6, 2, 1}));
}

TEST(ComplexParts, AreViews) {
  const auto pairs = arange(4.f).reshape({2, 2});
  const auto z = view_as_complex(pairs);
  fill(imag(z), 7);
  EXPECT_EQ(to_vector(pairs), (std::vector<float>{0, 7, 2, 7}));
  EXPECT_ERROR(view_as_complex(pairs.flatten()), shape, "view_as_complex", "[4]");
  EXPECT_ERROR(view_as_complex(pairs.transpose()), layout, "clone");
}

}  // namespace
}  // namespace ndv::test
