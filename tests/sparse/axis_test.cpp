#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "ndview/ndview.hpp"
#include "sparse/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

constexpr float masked = -std::numeric_limits<float>::infinity();

template <class T>
void expect_same_picks(const ValuesAndIndices<T>& actual, const ValuesAndIndices<T>& expected) {
  EXPECT_TRUE(same(actual.indices, expected.indices));
  EXPECT_TRUE(same(actual.values, expected.values));
}

template <class S, class T>
void expect_ranks_as_dense(const S& s, const Tensor<T>& dense) {
  if (!dense.empty()) {
    EXPECT_EQ(argmax(s), argmax(dense));
    EXPECT_EQ(argmin(s), argmin(dense));
    EXPECT_TRUE(same(tensor<T>({amax(s), amin(s)}), tensor<T>({amax(dense), amin(dense)})));
  }
  for (int axis = -s.rank(); axis < 0; ++axis) {
    const index_t extent = s.extent(axis);
    for (const bool flag : {false, true}) {
      for (const index_t k : {extent / 8, extent / 2, extent}) {
        expect_same_picks(topk(s, k, axis, {.largest = flag}),
                          topk(dense, k, axis, {.largest = flag}));
      }
      if (extent == 0) continue;
      const ArgmaxOptions options{.keepdims = flag, .select_last = flag};
      expect_same_picks(max_with_index(s, axis, options), max_with_index(dense, axis, options));
      expect_same_picks(min_with_index(s, axis, options), min_with_index(dense, axis, options));
      EXPECT_TRUE(same(argmax(s, axis, options), argmax(dense, axis, options)));
      EXPECT_TRUE(same(argmin(s, axis, options), argmin(dense, axis, options)));
      EXPECT_TRUE(same(amax(s, axis, {.keepdims = flag}), amax(dense, axis, {.keepdims = flag})));
      EXPECT_TRUE(same(amin(s, axis), amin(dense, axis)));
    }
  }
}

/// The samples hold small integers, whose sums are exact in any order.
template <class Total, class S, class T>
void expect_sums_as_dense(const S& s, const Tensor<T>& dense) {
  EXPECT_TRUE(same(tensor<double>({static_cast<double>(sum(s)), mean(s)}),
                   tensor<double>({static_cast<double>(sum(dense)), mean(dense)})));
  for (int axis = 0; axis < s.rank(); ++axis) {
    EXPECT_TRUE(same(mean(s, axis), mean(dense, axis)));
    std::vector<Total> expected;
    for (const auto lane : dense.lanes(axis)) {
      expected.push_back(std::accumulate(lane.begin(), lane.end(), Total{}));
    }
    const Tensor<Total> sums = sum(s, axis, {.keepdims = true});
    EXPECT_TRUE(same(sums, TensorView(expected, detail::with_entry(s.shape(), axis, 1))));
  }
}

TEST(SparseAxisProperty, FloatsGiveTheDenseAnswer) {
  for_each_sample<float, std::int32_t>(100, [](const auto& s, const Truth<float>& truth) {
    expect_ranks_as_dense(s, truth.dense);
    expect_sums_as_dense<float>(s, truth.dense);
    for (int axis = 0; axis < s.rank(); ++axis) {
      const SoftmaxOptions options{.temperature = 0.5 + axis, .masked_rows_to_zero = axis == 0};
      EXPECT_TRUE(same(softmax(s, axis, options), softmax(truth.dense, axis, options)));
      EXPECT_TRUE(same(log_softmax(s, axis, options), log_softmax(truth.dense, axis, options)));
      EXPECT_TRUE(allclose(logsumexp(s, axis), logsumexp(truth.dense, axis),
                           {.rtol = 5e-7, .atol = 2e-6, .equal_nan = true}));
    }
  });
}

TEST(SparseAxisProperty, IntegersGiveTheDenseAnswer) {
  for_each_sample<std::int8_t, std::int64_t>(30,
                                             [](const auto& s, const Truth<std::int8_t>& truth) {
                                               expect_ranks_as_dense(s, truth.dense);
                                               expect_sums_as_dense<std::int64_t>(s, truth.dense);
                                             });
}

/// Works out the `_stored` operations on one lane in double precision, and compares.
void expect_stored_lane(TensorView<const float, 1> x, TensorView<const int, 1> times_stored,
                        TensorView<const float, 1> weights, TensorView<const float, 1> logarithms,
                        index_t found, double temperature) {
  index_t best = -1;
  for (index_t i = 0; i < x.size(); ++i) {
    if (times_stored[i] == 0) continue;
    if (best < 0 || x[i] > x[best] || (std::isnan(x[i]) && !std::isnan(x[best]))) best = i;
  }
  EXPECT_EQ(found, best);
  const auto shifted = [&](index_t i) { return (double{x[i]} - x[best]) / temperature; };
  double total = 0;
  for (index_t i = 0; i < x.size(); ++i) total += times_stored[i] > 0 ? std::exp(shifted(i)) : 0;
  for (index_t i = 0; i < x.size(); ++i) {
    if (times_stored[i] == 0) continue;
    const double logarithm = shifted(i) - std::log(total);
    const double weight = std::exp(logarithm);
    // The documented bounds, where the result is finite.
    const double slack = std::isfinite(logarithm) ? 0x1p-23 : 0;
    const auto within = [&](double exact, double bound) {
      return testing::NanSensitiveDoubleNear(exact, slack > 0 ? bound * slack : 0);
    };
    ASSERT_THAT(double{weights[i]}, within(weight, weight * (8 - shifted(i))));
    ASSERT_THAT(double{logarithms[i]}, within(logarithm, 8 - 2 * logarithm));
  }
}

template <class S>
void expect_stored_operations(const S& s, const Truth<float>& truth,
                              const Executor& executor = {}) {
  for (int axis = 0; axis < s.rank(); ++axis) {
    const SoftmaxOptions options{.temperature = 1.0 + axis % 2, .executor = executor};
    const S result = softmax_stored(s, axis, options);
    EXPECT_TRUE(result.is_coalesced());
    EXPECT_TRUE(same(to_coo(result).indices(), to_coo(s).indices()));
    const auto weights = to_dense(result).lanes(axis);
    const auto logarithms = to_dense(log_softmax_stored(s, axis, options)).lanes(axis);
    const auto found = argmax_stored(s, axis, {.executor = executor}).flat();
    const auto values = truth.dense.lanes(axis);
    const auto negated = coalesce(s);
    negative_into(negated.values(), negated.values());
    EXPECT_TRUE(same(argmin_stored(negated, axis), argmax_stored(s, axis)));
    const auto times_stored = truth.times_stored.lanes(axis);
    for (std::ptrdiff_t i = 0; i < values.size(); ++i) {
      expect_stored_lane(values[i], times_stored[i], weights[i], logarithms[i], found[i],
                         options.temperature);
    }
  }
}

TEST(SparseAxisProperty, StoredOperationsSeeStoredEntriesOnly) {
  for_each_sample<float, std::int32_t>(
      100, [](const auto& s, const Truth<float>& truth) { expect_stored_operations(s, truth); });
}

TEST(SparseAxis, ColumnsFollowTheRulesForMaskedAndExtremeLanes) {
  const auto s =
      to_csr<std::int32_t>(tensor<float>({{masked, masked, 3e38F}, {masked, 1, -3e38F}}));
  const SoftmaxOptions options{.temperature = 100, .masked_rows_to_zero = true};
  EXPECT_THAT(to_vector(softmax_stored(s, 0, options).values()), ElementsAre(0, 0, 1, 0, 1, 0));
  EXPECT_THAT(to_vector(log_softmax_stored(s, 0, options).values()),
              ElementsAre(masked, masked, 0, masked, 0, testing::FloatEq(-6e36F)));
  EXPECT_TRUE(std::isnan(softmax_stored(s, 0).values()(0)));
}

TEST(SparseAxis, ReductionsRoundNarrowFloatsOnceAndWriteToAnyOutput) {
  const auto dense =
      cast<float16>(tensor<float>({{6e4, 6e4, 0, 0}, {0, 0, 0, 0}, {-1, -2, -3, -4}}));
  const auto s = to_csr<std::int32_t>(dense);
  const auto out = empty<float16>({3}).flip(0);
  mean_into(out, s, 1);
  EXPECT_THAT(to_vector(out), ElementsAre(3e4F, 0.F, -2.5F));
  amax_into(out, s, 1);
  EXPECT_THAT(to_vector(out), ElementsAre(6e4F, 0.F, -1.F));
  amin_into(out, s, 1);
  EXPECT_THAT(to_vector(out), ElementsAre(0.F, 0.F, -4.F));
  const auto wide = empty<float>({3});
  logsumexp_into(wide, s, 1);
  EXPECT_FLOAT_EQ(wide(0), 6e4F + std::log(2.F));
  EXPECT_FLOAT_EQ(wide(1), std::log(4.F));
  EXPECT_ERROR(mean_into(out, s, 0), shape, "mean_into", "[3]", "[4]");
  EXPECT_ERROR(amax(to_csr<std::int32_t>(dense.narrow(0, 0, 0))), shape, "amax", "[0, 4]");
}

TEST(SparseAxis, MeansDoNotOverflowEarly) {
  const auto s = to_csr<std::int32_t>(tensor<float>({{3e38F, 3e38F, 0}, {3e38F, 3e38F, 0}}));
  EXPECT_FLOAT_EQ(mean(s), 2e38F);
  EXPECT_FLOAT_EQ(mean(s, 1)(0), 2e38F);
  EXPECT_FLOAT_EQ(mean(s, 0)(0), 3e38F);
}

TEST(SparseAxis, ManyBatchesOfLongAndShortLanesRunInAnyOrder) {
  Truth<float> truth{zeros<float>({2400, 200}), zeros<int>({2400, 200})};
  std::mt19937 engine(1);
  for (int row = 0; row < 2400; ++row) {
    // Runs of equal rows, then of one short length with others between, then every length.
    const int count = row < 40 ? 5 : row < 60 ? 150 : row < 400 ? row % 2 * 100 : row % 201;
    for (int i = 0; i < count; ++i) {
      truth.dense(row, (row + 7 * i) % 200) = static_cast<float>(engine() % 999) / 64 - 9.9F;
      truth.times_stored(row, (row + 7 * i) % 200) = 1;
    }
  }
  index_t most_tasks = 0;
  const Executor backwards = [&](index_t count, Task task) {
    most_tasks = std::max(most_tasks, count);
    while (count > 0) task(--count);
  };
  const auto s = to_csr<std::int32_t>(truth.dense);
  expect_stored_operations(s, truth, backwards);
  EXPECT_GT(most_tasks, 2);
  const auto blocks = to_bsr(s, {4, 2});
  for (const int axis : {0, 1}) {
    expect_same_picks(topk(blocks, 3, axis, {.executor = backwards}), topk(truth.dense, 3, axis));
  }
}

TEST(SparseAxis, AnUnstoredElementIsZeroOrMasked) {
  const std::int32_t offsets[] = {0, 2, 2, 3};
  const std::int32_t columns[] = {0, 2, 1};
  const float values[] = {-2, -1, masked};
  const CsrView s({3, 3}, offsets, columns, values);
  EXPECT_THAT(to_vector(argmax(s, 1)), ElementsAre(1, 0, 0));
  EXPECT_THAT(to_vector(argmax_stored(s, 1)), ElementsAre(2, -1, 1));
  EXPECT_THAT(to_vector(softmax_stored(s, {.masked_rows_to_zero = true}).values()),
              ElementsAre(FloatNear(0.268941F, 1e-6F), FloatNear(0.731059F, 1e-6F), 0));
  EXPECT_THAT(to_vector(softmax(s, {.temperature = 2})[2]), ElementsAre(0.5, 0, 0.5));
}

TEST(SparseAxis, OtherElementTypes) {
  const std::int32_t at[] = {1, 2, 3};
  const std::uint8_t bytes[] = {200, 0, 200};
  const bool flags[] = {true, false, true};
  const float16 halves[] = {float16(2048), float16(1), float16(1)};
  const std::complex<double> numbers[] = {{1, 2}, {3, 4}, {5, 6}};
  static_assert(std::is_same_v<decltype(sum(CooView({5}, at, bytes), 0)), Tensor<std::uint64_t>>);
  EXPECT_EQ(sum(CooView({5}, at, bytes), 0).item(), 400U);
  EXPECT_EQ(sum(CooView({5}, at, flags), 0).item(), 2);
  EXPECT_EQ(sum(CooView({5}, at, halves), 0).item(), 2050);
  EXPECT_EQ(sum(CooView({5}, at, numbers), 0).item(), std::complex<double>(9, 12));
  EXPECT_EQ(argmin(CooView({5}, at, bytes), 0, {.select_last = true}).item(), 4);
  EXPECT_EQ(argmax(CooView({5}, at, flags), 0).item(), 1);
  EXPECT_THAT(to_vector(softmax_stored(CooView({5}, at, halves)).values()), ElementsAre(1, 0, 0));
}

TEST(SparseAxis, FloatSumsArePairwise) {
  const Tensor<float> tenths = empty<float>({1 << 16});
  fill(tenths, 0.1F);
  EXPECT_NEAR(sum(to_coo<std::int32_t>(tenths), 0).item(), 6553.6, 0.002);  // in sequence: 6557.6
}

TEST(SparseAxis, CostsNothingForTheDenseSize) {
  constexpr std::int64_t far = 1'000'000'000'000;
  const std::int64_t coordinates[] = {far - 1, 1, 0, 1, far - 1, 0};
  const std::int8_t levels[] = {-1, -2, 5};
  const float scores[] = {3, 1, 3};
  const CooView s({far, 2}, TensorView(coordinates, {3, 2}), levels);
  EXPECT_THAT(to_vector(argmax(s, 0)), ElementsAre(far - 1, 1));
  EXPECT_EQ(argmax(s), 2 * far - 2);
  EXPECT_THAT(to_vector(topk(s, 2, 0).indices), ElementsAre(far - 1, 1, 0, 2));
  EXPECT_THAT(to_vector(softmax_stored(CooView({far, 2}, s.indices(), scores)).values()),
              ElementsAre(1, 0.5, 0.5));
}

class SparseOutputs : public testing::Test {
 protected:
  Tensor<float> dense{{0, 5, -1, 2, 0, 0}, {2, 3}};
  Csr<float, std::int32_t> s = to_csr<std::int32_t>(dense);
  Tensor<float> values = zeros<float>({2, 2}).transpose();
  Tensor<std::int8_t> indices = zeros<std::int8_t>({2, 2}).flip(0);
};

TEST_F(SparseOutputs, MayHaveAnyStridesAndIndexType) {
  topk_into(values, indices, s, 2, {.largest = false});
  EXPECT_THAT(to_vector(values), ElementsAre(-1, 0, 0, 0));
  EXPECT_THAT(to_vector(indices), ElementsAre(2, 0, 1, 2));
  max_with_index_into(values[0], indices[0], s, 1);
  min_with_index_into(values[1], indices[1], s, 1);
  EXPECT_THAT(to_vector(values), ElementsAre(5, 2, -1, 0));
  EXPECT_THAT(to_vector(indices), ElementsAre(1, 0, 2, 1));
  argmin_into(indices[0], s, 1);
  argmax_into(indices[1], s, 1);
  sum_into(values[0], s, 1);
  EXPECT_THAT(to_vector(indices), ElementsAre(2, 1, 1, 0));
  EXPECT_THAT(to_vector(values[0]), ElementsAre(4, 2));
  EXPECT_THAT(to_vector(argmax<std::int8_t>(s, 1)), ElementsAre(1, 0));

  const Tensor<float> out = clone(dense).flip(0);
  softmax_into(out, s, 0);
  EXPECT_THAT(to_vector(out), testing::Pointwise(testing::FloatEq(), to_vector(softmax(dense, 0))));
  log_softmax_into(out, s, {.temperature = 2});
  EXPECT_THAT(
      to_vector(out),
      testing::Pointwise(testing::FloatEq(), to_vector(log_softmax(dense, {.temperature = 2}))));
}

TEST_F(SparseOutputs, AreUntouchedAfterAnError) {
  const Tensor<float> before = clone(dense);
  EXPECT_ERROR(softmax_into(dense, s, 2), axis, "softmax_into: axis 2", "[2, 3]");
  EXPECT_ERROR(log_softmax_into(dense, s, {.temperature = 0}), argument, "temperature 0");
  EXPECT_TRUE(same(dense, before));
  EXPECT_ERROR(softmax_stored(s, -3), axis, "softmax_stored: axis -3");
  EXPECT_ERROR(sum(s, 2), axis, "sum: axis 2");
  EXPECT_ERROR(sum_into(values, s, 1), shape, "sum_into", "[2, 2]", "[2]");
  EXPECT_ERROR(topk(s, 4), argument, "k = 4", "[2, 3]");
  EXPECT_ERROR(topk_into(values, indices[0], s, 2), shape, "indices has shape [2]");
  EXPECT_THAT(to_vector(values), ElementsAre(0, 0, 0, 0));
  EXPECT_ERROR(argmax_into(indices[0], to_csr<std::int32_t>(zeros<float>({2, 200})), 1), overflow,
               "int8", "200");
  EXPECT_ERROR(argmin<std::int8_t>(to_csr<std::int32_t>(zeros<float>({2, 200})), 1), overflow,
               "int8", "200");
  const auto nothing = to_csr<std::int32_t>(zeros<float>({2, 0}));
  EXPECT_ERROR(argmax(nothing, 1), shape, "axis 1 of shape [2, 0] is empty");
  EXPECT_ERROR(argmin(nothing), shape, "[2, 0] is empty");
}

}  // namespace
}  // namespace ndv::test
