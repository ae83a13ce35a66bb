#include "ndview/softmax.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <functional>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "support/errors.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::IsNan;

using Logits = std::function<double(index_t)>;

/// Checks softmax, log_softmax and logsumexp of one input against the reference.
template <class T>
void check_softmaxes(const Problem& problem, const Logits& logits, Random& random,
                     const SoftmaxOptions& options = {}) {
  const Problem reduced = problem.with_length(1);
  const Placed<T> x(problem.shape, problem.arrangement, random);
  Placed<T> probabilities(problem.shape, problem.arrangement, random);
  Placed<T> logs(problem.shape, problem.arrangement, random);
  Placed<T> totals(reduced.shape, problem.arrangement, random);
  for (index_t i = 0, size = problem.size(); i < size; ++i) {
    logs[i] = probabilities[i] = x[i] = static_cast<T>(logits(i));
  }

  const bool in_place = between(random, 0, 2) == 0;
  softmax_into(probabilities.view(), (in_place ? probabilities : x).view(), problem.axis, options);
  log_softmax_into(logs.view(), (in_place ? logs : x).view(), problem.axis, options);
  logsumexp_into(totals.view(), x.view(), problem.axis, {.keepdims = true});

  for (index_t lane = 0; lane < problem.lanes(); ++lane) {
    const SoftmaxReference reference(problem.lane(x, lane), options.temperature);
    const Lane got = problem.lane(probabilities, lane);
    const Lane got_logs = problem.lane(logs, lane);
    const bool zeroed = reference.is_masked && options.masked_rows_to_zero;
    for (std::size_t i = 0; i < got.size(); ++i) {
      if (zeroed ? got[i] == 0 && got_logs[i] == masked
                 : Bounds<T>::probability(got[i], reference, i) &&
                       Bounds<T>::log_probability(got_logs[i], reference, i)) {
        continue;
      }
      FAIL() << problem << ", lane " << lane << ", element " << i << ": " << got[i] << " and "
             << got_logs[i] << " for a difference of " << reference.differences[i]
             << " and a sum of " << reference.sum;
    }
    if (options.temperature != 1) continue;
    ASSERT_TRUE(Bounds<T>::logarithm(exact(totals[lane]), reference.logsumexp))
        << problem << ", lane " << lane << ": " << exact(totals[lane]) << " for "
        << reference.logsumexp;
  }
  EXPECT_TRUE(probabilities.gaps_survived() && logs.gaps_survived() && totals.gaps_survived())
      << problem;
}

Logits normal_logits(Random& random, double mean = 0, double deviation = 4) {
  return [&random, normal = std::normal_distribution(mean, deviation)](index_t /*i*/) mutable {
    return normal(random);
  };
}

template <class T>
class Softmax : public testing::Test {
 protected:
  Random random_{7};
  // Narrow floats share float32's kernels.
  int thinning_ = std::is_arithmetic_v<T> ? 1 : 4;
};
using SoftmaxTypes = testing::Types<float, double, float16, bfloat16>;
TYPED_TEST_SUITE(Softmax, SoftmaxTypes);

TYPED_TEST(Softmax, MeetsItsBoundOnEveryLayout) {
  Random& random = this->random_;
  for (const Problem& problem : problems(random, this->thinning_)) {
    const double deviation = std::array{0.01, 4.0, 4.0, 40.0, 300.0}[random() % 5];
    const double mean = std::array{0.0, 0.0, -100.0, 3000.0}[random() % 4];
    ASSERT_NO_FATAL_FAILURE(
        check_softmaxes<TypeParam>(problem, normal_logits(random, mean, deviation), random));
  }
}

TYPED_TEST(Softmax, HandlesMasksSpecialValuesAndOptions) {
  Random& random = this->random_;
  for (const Problem& problem : problems(random, 3 * this->thinning_)) {
    const index_t masked_in_ten = std::array{3, 9, 10}[random() % 3];
    const Logits normal = normal_logits(random);
    const Logits logits = [&, rarely = 4 * problem.length()](index_t i) {
      if (between(random, 0, rarely) == 0) return std::array{nan, -nan, inf}[random() % 3];
      return between(random, 1, 10) <= masked_in_ten ? -inf : normal(i);
    };
    // Powers of two, at which the bound holds exactly as it does at 1.
    const SoftmaxOptions options{.temperature = std::array{1.0, 1.0, 0.5, 4.0}[random() % 4],
                                 .masked_rows_to_zero = random() % 2 == 0};
    ASSERT_NO_FATAL_FAILURE(check_softmaxes<TypeParam>(problem, logits, random, options));
  }
}

TYPED_TEST(Softmax, MeetsItsBoundOnLanesLongerThanATile) {
  Random& random = this->random_;
  for (const Problem& problem :
       {Problem{{3, 4097}, 1}, Problem{{2, 8192}, 1}, Problem{{9031}, 0}, Problem{{2100, 5}, 0}}) {
    check_softmaxes<TypeParam>(problem, normal_logits(random), random);
  }
}

TYPED_TEST(Softmax, HandlesSpecialValuesInLanesLongerThanATile) {
  Random& random = this->random_;
  constexpr index_t length = 4200;
  const Logits normal = normal_logits(random);
  // Each lane has its own case: at an odd place, an even one, in the last few, and everywhere.
  const Logits logits = [&](index_t i) {
    const index_t lane = i / length;
    const index_t place = std::array<index_t, 5>{77, 2000, length - 1, 13,
                                                 i % length}[static_cast<std::size_t>(lane)];
    return i % length == place
               ? std::array{-nan, inf, nan, 300.0, -inf}[static_cast<std::size_t>(lane)]
           : i % 3 == 0 ? -inf
                        : normal(i);
  };
  for (const bool zeroed : {false, true}) {
    check_softmaxes<TypeParam>({{5, length}, 1}, logits, random,
                               {.temperature = zeroed ? 0.5 : 1, .masked_rows_to_zero = zeroed});
  }
}

TEST(SoftmaxEdges, SpecialValueAtEveryPosition) {
  Random random(1);
  for (const index_t length : {1, 2, 3, 5, 8, 15, 16, 17, 33, 70}) {
    for (const double special : {nan, inf, -inf, 1e30, -1e30}) {
      // Lane j has it at position j, and the last lane not at all.
      const Logits rows = [=](index_t i) {
        return i % (length + 1) == 0 ? special : static_cast<double>(i % 7);
      };
      const Logits columns = [=](index_t i) {
        return i % (length + 2) == 0 ? special : static_cast<double>(i % 7);
      };
      check_softmaxes<float>({{length + 1, length}, 1}, rows, random);
      check_softmaxes<float>({{length, length + 1}, 0}, columns, random);
    }
  }
}

/// One row, a few and many, at a length for each route along the last axis.
std::vector<Problem> rows_of_every_route() {
  std::vector<Problem> problems;
  for (const index_t length : {3, 12, 17, 100, 1000, 2049, 8193}) {
    problems.push_back({{length}, 0});
    problems.push_back({{3, length}, 1});
    if (length <= 1000) problems.push_back({{33, length}, 1});
  }
  return problems;
}

TEST(SoftmaxEdges, SpecialValueInASingleRow) {
  Random random(1);
  for (index_t length = 1; length <= 50; ++length) {
    for (const double special : {nan, inf, -inf}) {
      for (const index_t place : {index_t{0}, length / 2, length - 1}) {
        const Logits row = [=](index_t i) {
          return i == place ? special : static_cast<double>(i % 7);
        };
        check_softmaxes<float>({{length}, 0}, row, random);
        check_softmaxes<double>({{1, length}, 1}, row, random);
      }
    }
    const Logits all_masked = [](index_t /*i*/) { return -inf; };
    check_softmaxes<float>({{length}, 0}, all_masked, random);
    check_softmaxes<float>({{length}, 0}, all_masked, random, {.masked_rows_to_zero = true});
  }
}

// A short row within 40 of 0 is taken without its maximum.
TEST(SoftmaxEdges, SingleRowsOnEitherSideOfModerate) {
  Random random(5);
  for (index_t length = 1; length <= 33; ++length) {
    for (const double edge : {0.5, 39.99, 40.0, 40.01, 44.0, 90.0}) {
      const Logits noise = normal_logits(random, 0, 0.1);
      for (const index_t signs : {0, 1, 2}) {
        const Logits row = [&](index_t i) {
          return (signs == 0 || i % signs != 0 ? 1 : -1) * (edge - std::abs(noise(i)));
        };
        check_softmaxes<float>({{length}, 0}, row, random);
        check_softmaxes<double>({{length}, 0}, row, random);
      }
      EXPECT_EQ(softmax(std::vector{static_cast<float>(edge)})[0], 1);
    }
  }
}

TEST(SoftmaxEdges, RowsWhoseFirstElementsMislead) {
  Random random(4);
  for (const Problem& problem : rows_of_every_route()) {
    const index_t length = problem.length();
    const Logits noise = normal_logits(random);
    for (const double centre : {-300.0, 1000.0, 5e4, -1e8}) {
      check_softmaxes<float>(problem, normal_logits(random, centre), random);
    }
    for (const double start : {-inf, -1e30, -1e4, -85.0}) {
      const Logits late_maximum = [&](index_t i) {
        return noise(i) + (i % length < length - 2 ? start : 0);
      };
      check_softmaxes<float>(problem, late_maximum, random);
    }
    // Many equal leaders, so that normal exponentials would give subnormal probabilities.
    check_softmaxes<float>(
        problem, [&](index_t i) { return i % 2 == 0 ? 0 : noise(i) - 82; }, random);
    for (const double temperature : {1e-30, 0.01, 0.7, 50.0, 1e30}) {
      check_softmaxes<float>(problem, normal_logits(random, 0, 4 * temperature), random,
                             {.temperature = temperature});
    }
  }
}

TEST(SoftmaxEdges, EqualTermsThatAllRoundOneWay) {
  Random random(5);
  std::uniform_real_distribution<double> gaps(0, 18);
  for (const Problem& problem : rows_of_every_route()) {
    for (index_t left = 100000 / problem.size(); left > 0; left /= 2) {
      const Logits two_levels = [&, gap = gaps(random)](index_t i) {
        return i % problem.length() == 0 ? 0.3 : 0.3 - gap;
      };
      check_softmaxes<float>(problem, two_levels, random);
    }
  }
}

TEST(SoftmaxEdges, LoneFiniteElementIsCertain) {
  for (const Problem& problem : rows_of_every_route()) {
    const auto x = empty<float>(problem.shape);
    fill(x, -inf);
    fill(x.select(-1, 1), 1234.567);
    EXPECT_THAT(to_vector(softmax(x).select(-1, 1)), Each(1.0F)) << problem;
    EXPECT_THAT(to_vector(log_softmax(x).select(-1, 1)), Each(0.0F)) << problem;
    EXPECT_THAT(to_vector(logsumexp(x, -1)), Each(1234.567F)) << problem;
  }
}

TEST(SoftmaxEdges, EqualRowsGiveEqualBits) {
  Random random(6);
  const Logits noise = normal_logits(random);
  for (const Problem& problem : rows_of_every_route()) {
    const auto row = empty<float>({problem.length()});
    for (float& value : row.span()) value = static_cast<float>(noise(0));
    const auto x = clone(row.broadcast_to(problem.shape)).reshape({-1, problem.length()});
    for (const auto& result : {softmax(x), log_softmax(x)}) {
      const auto bytes = static_cast<std::size_t>(result.size_bytes() - row.size_bytes());
      EXPECT_EQ(std::memcmp(result.data(), result.data() + row.size(), bytes), 0) << problem;
    }
  }
}

TEST(SoftmaxEdges, MaximumThatKeepsRisingOrFalling) {
  Random random(2);
  for (const double slope : {1e-3, -1e-3, 0.05}) {
    const Logits ramp = [=](index_t i) { return slope * static_cast<double>(i); };
    check_softmaxes<float>({{20000}, 0}, ramp, random);
    check_softmaxes<double>({{6000, 2}, 0, Arrangement::scrambled}, ramp, random);
  }
  check_softmaxes<bfloat16>(
      {{70001}, 0}, [](index_t i) { return 1e-4 * static_cast<double>(i); }, random);
}

TEST(SoftmaxEdges, EightBitFloatsRoundOnce) {
  Random random(3);
  check_softmaxes<float8_e4m3fn>({{9, 20}, 1}, normal_logits(random), random);
  check_softmaxes<float8_e5m2>({{9, 20}, 0}, normal_logits(random), random);
}

Tensor<float> floats(std::vector<float> values) { return Tensor<float>(std::move(values)); }

constexpr float float_inf = std::numeric_limits<float>::infinity();

TEST(SoftmaxEdges, LongMaskGivesExactZeros) {
  std::vector<float> logits(4098, -float_inf);
  logits[4096] = logits[4097] = 0;
  const auto result = softmax(TensorView(logits));
  EXPECT_THAT(to_vector(result.slice(":4096")), Each(0.0F));
  EXPECT_THAT(to_vector(result.slice("4096:")), Each(0.5F));
}

TEST(SoftmaxEdges, ExtremeLogits) {
  EXPECT_THAT(to_vector(softmax(floats({100, 0, 0}))),
              ElementsAre(1, FloatNear(0, 1e-37F), FloatNear(0, 1e-37F)));
  EXPECT_THAT(to_vector(softmax(floats({100, 100, 0, 0, 0, 0}).reshape({3, 2}), 0)[0]), Each(1.0F));
  EXPECT_THAT(to_vector(softmax(floats({0, -88.3F, -200}))),
              ElementsAre(1, FloatNear(0, 1.1e-38F), 0));
  EXPECT_THAT(to_vector(softmax(floats({3.4e38F, -3.4e38F}))), ElementsAre(1, 0));
  EXPECT_THAT(to_vector(softmax(floats({-3.4028235e38F, -3.4028235e38F}))), Each(0.5F));
  EXPECT_THAT(to_vector(log_softmax(floats({1e8F, 1e8F}))), Each(FloatNear(-0.693147F, 1e-6F)));
  EXPECT_THAT(to_vector(softmax(floats({float_inf, 1, 3, 3}).reshape({2, 2}))),
              ElementsAre(IsNan(), IsNan(), 0.5F, 0.5F));
}

TEST(SoftmaxEdges, EqualValues) {
  EXPECT_THAT(to_vector(cast<float>(softmax(zeros<float16>({4096})))), Each(0x1p-12F));
  EXPECT_THAT(to_vector(softmax(zeros<float>({2, 3, 4}), 1)), Each(1.0F / 3));
  EXPECT_THAT(to_vector(softmax(floats({5, -7, 1e9F}).reshape({3, 1}))), Each(1.0F));
  EXPECT_THAT(to_vector(softmax(floats({1, 2}).broadcast_to({4, 2}), 0)), Each(0.25F));
}

TEST(SoftmaxEdges, Temperature) {
  const auto x = floats({1, 2, -float_inf});
  const float low = 1 / (1 + std::exp(1 / 0.7F));
  EXPECT_THAT(to_vector(softmax(x, {.temperature = 0.7})),
              ElementsAre(FloatNear(low, 1e-7F), FloatNear(1 - low, 2e-7F), 0));
  EXPECT_THAT(to_vector(softmax(x, {.temperature = 1e-300})), ElementsAre(0, 1, 0));
  EXPECT_THAT(to_vector(softmax(x, {.temperature = 1e300})), ElementsAre(0.5F, 0.5F, 0));
  for (const double bad : {0.0, -1.0, inf, nan}) {
    EXPECT_ERROR(softmax(x, {.temperature = bad}), argument, "softmax: temperature");
  }
}

TEST(SoftmaxEdges, EmptyTensors) {
  EXPECT_EQ(softmax(zeros<float>({0, 4})).shape(), Shape({0, 4}));
  EXPECT_EQ(log_softmax(zeros<float>({4, 0})).shape(), Shape({4, 0}));
  EXPECT_THAT(to_vector(logsumexp(zeros<float>({2, 0}), 1)), ElementsAre(-float_inf, -float_inf));
}

TEST(SoftmaxEdges, OutputThatOverlapsTheInput) {
  const auto buffer = floats({1, 5, 2, 7, 3, 4, 9, 0, 6});
  const auto shifted = to_vector(softmax(buffer.slice(":8")));
  softmax_into(buffer.slice("1:"), buffer.slice(":8"));
  EXPECT_EQ(to_vector(buffer.slice("1:")), shifted);

  const auto square = buffer.reshape({3, 3});
  const auto rows = to_vector(softmax(square));
  softmax_into(square.transpose(), square);
  EXPECT_THAT(to_vector(square.transpose()), testing::Pointwise(testing::FloatEq(), rows));
}

TEST(SoftmaxEdges, BadArgumentsWriteNothing) {
  const auto x = zeros<float>({1, 10, 12});
  const auto out = zeros<float>({1, 10, 12});
  EXPECT_ERROR(softmax(x, 3), axis, "softmax: axis 3 is out of range for shape [1, 10, 12]");
  EXPECT_ERROR(softmax(x[0][0][0]), axis, "axis -1", "[]");
  EXPECT_ERROR(log_softmax_into(out, x, -4), axis, "log_softmax_into", "-4");
  EXPECT_ERROR(softmax_into(out[0], x), shape, "[10, 12]", "[1, 10, 12]");
  EXPECT_ERROR(logsumexp_into(out, x, 1), shape, "[1, 12]");
  EXPECT_ERROR(softmax_into(out.as_strided({1, 10, 12}, {0, 0, 1}), x), layout, "several results");
  EXPECT_THAT(to_vector(out), Each(0.0F));
}

}  // namespace
}  // namespace ndv::test
