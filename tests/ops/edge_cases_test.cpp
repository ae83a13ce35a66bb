// Values at which a plain formula rounds, overflows or saturates into a wrong result.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

#include "ndview/ndview.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;

constexpr float infinite = std::numeric_limits<float>::infinity();

template <class T>
Tensor<T> row_of(std::vector<T> elements) {
  return Tensor(std::move(elements));
}

TEST(EdgeCases, AColumnThatIsLeftOverIsReadWithItsStride) {
  const auto x = zeros<float>({2, 257});
  x(1, 256) = 10;
  for (const auto& view : {x, x.flip(0)}) {
    EXPECT_FLOAT_EQ(logsumexp(view, 0)(256), 10.000045F);
    EXPECT_FLOAT_EQ(softmax_topk(view, 1, 0).values(0, 256), 0.9999546F);
  }
}

TEST(EdgeCases, AComparedScalarIsRoundedOnlyWithinTheRange) {
  const auto x = cast<float16>(row_of<float>({0, 0.1F, infinite}));
  EXPECT_THAT(to_vector(equal(x, 0.1)), ElementsAre(false, true, false));
  EXPECT_THAT(to_vector(isclose(x, 0.1)), ElementsAre(false, true, false));
  EXPECT_THAT(to_vector(greater(x, 100'000)), ElementsAre(false, false, true));
  EXPECT_THAT(to_vector(less(1e9, x)), ElementsAre(false, false, true));
  EXPECT_THAT(to_vector(less(x, 1e-10)), ElementsAre(true, false, false));
  EXPECT_TRUE(less(full<float8_e4m3fn>({}, 448), 1000).item());
  const auto floats = row_of<float>({0, 1e-40F, infinite});
  EXPECT_THAT(to_vector(equal(floats, 1e-40)), ElementsAre(false, true, false));
  EXPECT_THAT(to_vector(less(floats, 1e-300)), ElementsAre(true, false, false));
  EXPECT_THAT(to_vector(greater(floats, 1e300)), ElementsAre(false, false, true));
}

TEST(EdgeCases, AScalarKeepsItsValueInEveryFunction) {
  const auto x = full<float16>({}, 1024);
  EXPECT_EQ(subtract(66'000, x).item(), float16(64'976));
  EXPECT_EQ(mod(2049, x).item(), 1);
  EXPECT_EQ(power(full<float16>({}, -1), 2049).item(), -1);
  EXPECT_EQ(clip(x, -1e300, 5).item(), 5);
  EXPECT_EQ(multiply(zeros<std::complex<float>>({}), 1e300).item(), std::complex<float>());
}

TEST(EdgeCases, NormsOfEveryLayoutStayInRange) {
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

TEST(EdgeCases, SumsThatFitAreFound) {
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

TEST(EdgeCases, DequantizeSubtractsBeforeItRounds) {
  EXPECT_EQ(dequantize(row_of<std::int32_t>({2'000'000'001}), 1, 2'000'000'000)(0), 1);
  EXPECT_EQ(dequantize(row_of<std::int32_t>({INT32_MIN}), 1, INT32_MAX)(0), -0x1p32F);
  EXPECT_EQ(dequantize<double>(row_of<std::int64_t>({INT64_MAX - 3}), 2, INT64_MAX)(0), -6);
  EXPECT_EQ(dequantize(row_of<std::uint64_t>({0}), 1, UINT64_MAX)(0), -0x1p64F);
  EXPECT_EQ(dequantize(row_of<double>({1e9 + 1}), 1, 1e9)(0), 1);
}

TEST(EdgeCases, ArangeStaysShortOfItsStop) {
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

TEST(EdgeCases, PercentileNeverFallsAndStaysBetweenItsNeighbours) {
  for (const double low : {0.1, -7.3, 1e308, 5e-324, -1.7e308}) {
    for (const double high : {std::nextafter(low, INFINITY), 1.7e308}) {
      double previous = low;
      for (int q = 0; q <= 400; ++q) {
        const double next = percentile(row_of<double>({low, high}), q / 4.0);
        ASSERT_TRUE(next >= previous && next <= high) << low << ' ' << high << ' ' << q;
        previous = next;
      }
      EXPECT_EQ(previous, high);
    }
  }
}

TEST(EdgeCases, ResultsInFloat8KeepTheirInfinities) {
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

TEST(EdgeCases, ComplexPowersAgreeWithRealOnes) {
  using Number = std::complex<float>;
  const auto z = row_of<Number>({0, {0, 1}, -2});
  EXPECT_THAT(to_vector(power(z, 0)), ElementsAre(Number(1), Number(1), Number(1)));
  EXPECT_EQ(to_vector(power(z, 2)), to_vector(square(z)));
  EXPECT_EQ(power(z, -3)(2), Number(-0.125F));
  EXPECT_EQ(power(z, 0.5)(0), Number());
}

TEST(EdgeCases, AMaskedRowHasAnEmptyNucleus) {
  const auto logits = row_of<float>({-infinite, -infinite, 0, 9}).reshape({2, 2});
  const auto probabilities = softmax(logits, {.masked_rows_to_zero = true});
  EXPECT_THAT(to_vector(top_p(probabilities, 0.9).indices), ElementsAre(-1, 1));
  EXPECT_EQ(top_p(probabilities[0], 0.9).indices.shape(), Shape{0});
  EXPECT_EQ(top_p(zeros<float>({2, 0}), 0.9).indices.shape(), Shape({2, 0}));
}

TEST(SmallFunctions, GiveWhatNumpyDoes) {
  const auto x = row_of<int>({1, 4, 9, 0}).reshape({2, 2});
  EXPECT_THAT(to_vector(diff(x.flatten(), 2)), ElementsAre(2, -14));
  EXPECT_EQ(trace(x, 1).item(), 4);
  EXPECT_THAT(to_vector(logical_xor(x, x.flip(0))), ElementsAre(false, true, false, true));
  EXPECT_THAT(to_vector(full_like(x[0], 7)), ElementsAre(7, 7));
  EXPECT_THAT(to_vector(ones_like(x[0])), ElementsAre(1, 1));
  EXPECT_THAT(to_vector(zeros_like(x[0])), ElementsAre(0, 0));
  EXPECT_EQ(conj(make_complex(cast<float>(x), 2))(0, 1), std::complex(4.F, -2.F));
  EXPECT_THAT(to_vector(repeat(x.transpose(), row_of<int>({0, 2}), 0)), ElementsAre(4, 0, 4, 0));
}

}  // namespace
}  // namespace ndv::test
