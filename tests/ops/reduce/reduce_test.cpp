#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

template <class T>
void expect_reduces(const Shape& shape, Arrangement arrangement, Random& random) {
  const Placed<T> x(shape, arrangement, random);
  fill_small(x, random);
  for (const int axis : {0, 1}) {
    Placed<detail::sum_t<T>> sums({shape[1 - axis]}, arrangement, random);
    sum_into(sums.view(), x.view(), axis);
    const Tensor<T> least = amin(x.view(), axis);
    const Tensor<T> most = amax(x.view(), axis);
    const Tensor<index_t> counts = count_nonzero(x.view(), axis);
    for (index_t lane = 0; lane < shape[1 - axis]; ++lane) {
      std::vector<T> all;
      all.reserve(static_cast<std::size_t>(shape[axis]));
      for (index_t i = 0; i < shape[axis]; ++i) {
        all.push_back(x[axis == 0 ? i * shape[1] + lane : lane * shape[1] + i]);
      }
      ASSERT_EQ(sums[lane], std::accumulate(all.begin(), all.end(), detail::sum_t<T>())) << shape;
      ASSERT_EQ(least.data()[lane], std::ranges::min(all)) << shape;
      ASSERT_EQ(most.data()[lane], std::ranges::max(all)) << shape;
      ASSERT_EQ(counts.data()[lane], shape[axis] - std::ranges::count(all, 0)) << shape;
    }
    ASSERT_TRUE(sums.gaps_survived());
  }
}

TEST(Reductions, HoldForEveryLengthAndLayout) {
  for_each_layout(expect_reduces<float>);
  for_each_layout(expect_reduces<std::uint8_t>);
}

template <class T>
void expect_finds_extremes() {
  constexpr T lowest = std::numeric_limits<T>::lowest();
  constexpr T highest = (std::numeric_limits<T>::max)();
  constexpr index_t size = 490;
  for (index_t at = 0; at < size; at += 3) {
    const auto x = full<T>({7, 70}, highest / 2);
    x.data()[at] = highest;
    x.data()[size - 1 - at] = lowest;
    ASSERT_TRUE(amax(x) == highest && amin(x) == lowest) << at;
    ASSERT_EQ(listed(flatnonzero(equal(amax(x, 0), highest))), std::vector{at % 70});
    ASSERT_EQ(listed(flatnonzero(equal(amin(x, 0), lowest))), std::vector{69 - at % 70});
  }
}

TEST(Reductions, FindTheLimitsOfEveryIntegerWidthAnywhere) {
  expect_finds_extremes<std::int8_t>();
  expect_finds_extremes<std::uint16_t>();
  expect_finds_extremes<std::int32_t>();
  expect_finds_extremes<std::uint64_t>();
}

TEST(Reductions, OneNanAnywhereIsTheExtreme) {
  for (index_t at = 0; at < 150; ++at) {
    const auto x = zeros<double>({150});
    x(at) = NAN;
    EXPECT_TRUE(std::isnan(amax(x)) && std::isnan(amin(x)) && std::isnan(norm(x))) << at;
    EXPECT_TRUE(std::isnan(amin(x.reshape({75, 2}), 0)(at % 2))) << at;
    EXPECT_EQ(amax(x.reshape({75, 2}), 0)(1 - at % 2), 0) << at;
  }
}

TEST(Reductions, SumsArePairwiseOnEveryLayout) {
  const auto x = empty<float>({1 << 17, 2});
  fill(x, 0.1F);
  const auto tall = x.reshape({-1, 64});
  const auto all = greater(tall, 0);
  for (const auto& means : {mean(x, 0), mean(x, {0, 1}), mean(x.select(1, 0), 0), mean(tall, 0),
                            mean(tall.narrow(1, 0, 3), {0, 1}), masked_mean(tall, all, 0),
                            masked_mean(tall, all.select(1, 0), 0)}) {
    EXPECT_NEAR(means.data()[0], 0.1F, 1e-7);
  }
}

// One after another, float32 stops counting at 2^24.
TEST(Slow, MeanOfOnesIsOne) {
  EXPECT_EQ(listed(mean(matrix_of<float>({2}, {1, 1}).broadcast_to({1 << 25, 2}), 0)),
            (std::vector<float>{1, 1}));
}

TEST(Reductions, DoNotDependOnTheThreads) {
  Random random(3);
  const auto x = empty<float>({600, 700});
  for (float& value : x.span()) value = std::normal_distribution<float>()(random);
  int calls = 0;
  const ReduceOptions options{.executor = backwards(calls)};
  EXPECT_EQ(sum(x, options).item(), sum(x));
  EXPECT_EQ(listed(sum(x, 1, options)), listed(sum(x, 1)));
  EXPECT_EQ(calls, 2);
}

TEST(Reductions, TakeAxesInEveryForm) {
  const auto x = zeros<float>({2, 3, 4});
  EXPECT_EQ(sum(x, {0}).shape(), (Shape{3, 4}));
  EXPECT_EQ(sum(x, {-1, 0U}, {.keepdims = true}).shape(), (Shape{1, 3, 1}));
  EXPECT_EQ(sum(x, {.keepdims = true}).shape(), (Shape{1, 1, 1}));
  EXPECT_EQ(sum(x, std::vector<int>()).shape(), x.shape());
  EXPECT_EQ(allocations_in([&] { EXPECT_EQ(sum(x), 0); }), 0);
  EXPECT_ERROR(sum(x, {2, -1}), axis, "[2, -1]", "twice");
  EXPECT_ERROR(mean(x, 3), axis, "mean", "3", "[2, 3, 4]");
  EXPECT_ERROR(amax(zeros<float>({2, 0}), 1), shape, "amax", "[2, 0]");
  EXPECT_ERROR(norm(x, {.order = 3}), argument, "order 3");
}

TEST(Reductions, MayWriteOverTheirInput) {
  const auto x = matrix_of<float>({2, 2}, {3, 4, 0, 0});
  normalize_into(x, x);
  EXPECT_EQ(listed(x), (std::vector<float>{0.6F, 0.8F, 0, 0}));
  amax_into(x[0].flip(0), x, 0);
  EXPECT_EQ(listed(x), (std::vector<float>{0.8F, 0.6F, 0, 0}));
}

TEST(MaskedMean, NeverSeesWhatIsMaskedOut) {
  const auto x = matrix_of<float>({2, 3, 2}, {1, 2, NAN, NAN, 3, 6, NAN, 1, 1, 1, 1, INFINITY});
  const auto mask = matrix_of<int>({2, 3}, {1, 0, 1, 0, 0, 0});
  EXPECT_EQ(listed(masked_mean(x, mask, 1)), (std::vector<float>{2, 4, 0, 0}));
  EXPECT_EQ(listed(masked_mean(x.select(2, 0), mask, -1)), (std::vector<float>{2, 0}));
  EXPECT_ERROR(masked_mean(x, mask, 2), shape, "[2, 3]", "[2, 3, 2]");
}

TEST(Vecdot, HoldsForEveryLengthAndLayout) {
  for_each_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<float> rows(shape, arrangement, random);
    const Placed<float> query({shape[1]}, arrangement, random);
    fill_small(rows, random);
    fill_small(query, random);
    const auto expected = zeros<float>({shape[0]});
    for (index_t i = 0; i < rows.view().size(); ++i) {
      expected(i / shape[1]) += rows[i] * query[i % shape[1]];
    }
    ASSERT_EQ(listed(vecdot(query.view(), rows.view())), listed(expected)) << shape;
    ASSERT_EQ(listed(vecdot(rows.view().transpose(), query.view().unsqueeze(1), 0)),
              listed(expected))
        << shape;
  });
}

TEST(Vecdot, NeedsLanesOfOneLength) {
  const auto x = ones<float>({2, 3});
  EXPECT_EQ(vecdot(x, x, {.keepdims = true}).shape(), (Shape{2, 1}));
  EXPECT_EQ(listed(vecdot(x.narrow(1, 0, 0), zeros<float>({0}))), (std::vector<float>{0, 0}));
  EXPECT_ERROR(vecdot(x, ones<float>({1})), shape, "[2, 3] and [1]", "axis -1");
  EXPECT_ERROR(vecdot(x, ones<float>({2}), 0), shape, "from the end");
  EXPECT_ERROR(vecdot(x, ones<float>({4, 3})), shape, "do not broadcast");
}

TEST(Nonzero, FindsEachPositionAtEveryLength) {
  for_each_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<bool> x(shape, arrangement, random);
    std::vector<index_t> expected;
    for (index_t i = 0; i < x.view().size(); ++i) {
      x[i] = between(random, 0, 2) == 0;
      if (x[i]) expected.push_back(i);
    }
    ASSERT_EQ(listed(flatnonzero(x.view())), expected);
  });
}

TEST(Take, ChecksEveryIndexFirst) {
  const auto x = matrix_of<int>({3}, {5, 6, 7});
  EXPECT_EQ(listed(take(x, {-1, 0}, 0)), (std::vector{7, 5}));
  EXPECT_ERROR(take_into(x, x, matrix_of<int>({3}, {1, 1, -4}), 0), index, "-4", "[3]");
  take_into(x, x, matrix_of<int>({3}, {2, 1, 0}), 0);
  EXPECT_EQ(listed(x), (std::vector{7, 6, 5}));
  EXPECT_ERROR(take_along_axis(x, zeros<int>({1, 1}), 0), shape, "[1, 1]", "[3]");
  EXPECT_EQ(unravel_index(7, {3, 5}), (Shape{1, 2}));
  EXPECT_ERROR(unravel_index(15, {3, 5}), index, "15", "[3, 5]");
}

TEST(Take, AcceptsContainersAndBracedLists) {
  const auto x = matrix_of<int>({2, 2}, {5, 6, 7, 8});
  const std::vector<unsigned> ids{1, 0};
  EXPECT_EQ(listed(take(x, ids, 1)), (std::vector{6, 5, 8, 7}));
  EXPECT_EQ(listed(take(x.transpose(), {1, -1})), (std::vector{7, 8}));
  take_into(x, x, {1, 0}, 0);
  put(x, ids, 0);
  put(x, {-1}, 9);
  EXPECT_EQ(listed(x), (std::vector{0, 0, 5, 9}));
  EXPECT_ERROR(put(x, {0, 4}, 1), index, "put", "4");
}

TEST(TopP, KeepsTheFewestThatReachTheShare) {
  const auto x = matrix_of<float>({5}, {0.125F, 0.5F, 0, 0.25F, 0.125F});
  EXPECT_EQ(listed(top_p(x, 0.75).indices), (std::vector<index_t>{1, 3}));
  EXPECT_EQ(listed(top_p(x, 0.76).indices), (std::vector<index_t>{1, 3, 0}));
  EXPECT_EQ(top_p(x, 1).indices.size(), 4);
  EXPECT_ERROR(top_p(x, 1.5), argument, "1.5");
  EXPECT_ERROR(top_p(subtract(x, 0.1), 0.5), argument, "softmax");
}

}  // namespace
}  // namespace ndv::test
