#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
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
    ASSERT_EQ(to_vector(flatnonzero(equal(amax(x, 0), highest))), std::vector{at % 70});
    ASSERT_EQ(to_vector(flatnonzero(equal(amin(x, 0), lowest))), std::vector{69 - at % 70});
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
  EXPECT_NEAR(sum(full<float>({1 << 16}, 0.1F)), 6553.6, 0.002);
}

// One after another, float32 stops counting at 2^24.
TEST(Slow, MeanOfOnesIsOne) {
  EXPECT_EQ(to_vector(mean(matrix_of<float>({2}, {1, 1}).broadcast_to({1 << 25, 2}), 0)),
            (std::vector<float>{1, 1}));
}

TEST(Reductions, DoNotDependOnTheThreads) {
  Random random(3);
  const auto x = empty<float>({600, 700});
  for (float& value : x.span()) value = std::normal_distribution<float>()(random);
  int calls = 0;
  const ReduceOptions options{.executor = backwards(calls)};
  EXPECT_EQ(sum(x, options).item(), sum(x));
  EXPECT_EQ(to_vector(sum(x, 1, options)), to_vector(sum(x, 1)));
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
  EXPECT_EQ(to_vector(x), (std::vector<float>{0.6F, 0.8F, 0, 0}));
  amax_into(x[0].flip(0), x, 0);
  EXPECT_EQ(to_vector(x), (std::vector<float>{0.8F, 0.6F, 0, 0}));
}

TEST(MaskedMean, NeverSeesWhatIsMaskedOut) {
  const auto x = matrix_of<float>({2, 3, 2}, {1, 2, NAN, NAN, 3, 6, NAN, 1, 1, 1, 1, INFINITY});
  const auto mask = matrix_of<int>({2, 3}, {1, 0, 1, 0, 0, 0});
  EXPECT_EQ(to_vector(masked_mean(x, mask, 1)), (std::vector<float>{2, 4, 0, 0}));
  EXPECT_EQ(to_vector(masked_mean(x.select(2, 0), mask, -1)), (std::vector<float>{2, 0}));
  EXPECT_ERROR(masked_mean(x, mask, 2), shape, "[2, 3]", "[2, 3, 2]");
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

TEST(Logsumexp, AColumnThatIsLeftOverIsReadWithItsStride) {
  const auto x = zeros<float>({2, 257});
  x(1, 256) = 10;
  for (const auto& view : {x, x.flip(0)}) {
    EXPECT_FLOAT_EQ(logsumexp(view, 0)(256), 10.000045F);
    EXPECT_FLOAT_EQ(softmax_topk(view, 1, 0).values(0, 256), 0.9999546F);
  }
}

TEST(Reductions, NormsOfEveryLayoutStayInRange) {
  const auto x = row_of<float>({3e19F, 3e-30F, 0, 3, 4e19F, 4e-30F, 0, 4}).reshape({2, 4});
  for (const auto& norms :
       {norm(x, 0), norm(clone(x.transpose()), 1), norm(x.unsqueeze(0), {0, 1})}) {
    EXPECT_TRUE(allclose(norms, row_of<float>({5e19F, 5e-30F, 0, 5}), {.atol = 0}));
  }
  EXPECT_FLOAT_EQ(norm(x[0][0]), 3e19F);
  EXPECT_EQ(norm(row_of<float>({infinite, 1})), infinite);
  normalize_into(x, x, 0, {.epsilon = 1e-60});
  EXPECT_TRUE(allclose(x, row_of<float>({.6F, .6F, 0, .6F, .8F, .8F, 0, .8F}).reshape({2, 4})));
  EXPECT_FLOAT_EQ(normalize(row_of<float>({3e-30F, 4e-30F}))(0), 3e-18F);
  EXPECT_EQ(normalize(row_of<float>({3e38F, 3e38F}), {.order = 1})(0), 0.5F);
}

TEST(Reductions, SumsThatFitAreFound) {
  const auto x = row_of<float>({3e38F, 3e38F, -3e38F, infinite});
  const auto finite = x.narrow(0, 0, 3);
  EXPECT_EQ(masked_mean(x, row_of<int>({1, 1, 0, 0}), 0).item(), 3e38F);
  EXPECT_EQ(masked_mean(x, row_of<int>({1, 1, 0, 1}), 0).item(), infinite);
  EXPECT_EQ(sum(to_coo(finite), 0).item(), 3e38F);
  EXPECT_EQ(sum(make_complex(finite, 1)), std::complex(3e38F, 3.F));
  EXPECT_EQ(sum(x.narrow(0, 0, 2)), infinite);
  EXPECT_NEAR(prod(row_of<double>({1e-160, 1e-160, 1e160, 1e160})), 1, 1e-15);
  EXPECT_TRUE(std::isnan(prod(row_of<float>({0, infinite}))));
}

TEST(Reductions, ResultsInFloat8KeepTheirInfinities) {
  using Byte = float8_e5m2;
  const auto x = row_of<Byte>({Byte(1), Byte::from_bits(0xFC)});
  const auto last = [](const Tensor<Byte>& result) -> float {
    return result.flat()[result.size() - 1];
  };
  for (const auto& result :
       {amin(x, 0), sum(x, 0), mean(x, 0), prod(x, 0), cumsum(x), log_softmax(x), add(x, 1),
        minimum(x, x), floor(x), median(x, 0), vecdot(x, abs(x)), masked_mean(x, x, 0),
        log(zeros_like(x)), logsumexp(x.narrow(0, 0, 0), 0), sum(to_coo(x), 0),
        where(less(x, 0), -infinite, x), multiply(abs(x).narrow(0, 0, 1), -1e6)}) {
    EXPECT_EQ(last(result), -infinite) << result;
  }
  EXPECT_EQ(norm(x), infinite);
  x[1] += 1;
  x(1) *= 2;
  EXPECT_EQ(last(x), -infinite);
  EXPECT_EQ(last(full<Byte>({1}, -infinite)), -57344) << "a cast still saturates";
}

}  // namespace
}  // namespace ndv::test
