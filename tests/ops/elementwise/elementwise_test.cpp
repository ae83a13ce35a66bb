#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// The worst error, in epsilons, over numbers of every exponent and over [-span, span].
template <class F>
double worst_error(Tensor<F> (*function)(const Tensor<F>&), long double (*exact)(long double),
                   double span) {
  using Limits = std::numeric_limits<F>;
  Random random(1);
  std::vector<F> inputs{0,
                        -F{0},
                        1,
                        Limits::infinity(),
                        -Limits::infinity(),
                        Limits::quiet_NaN(),
                        Limits::max(),
                        Limits::lowest(),
                        Limits::denorm_min()};
  for (int i = 0; i < 20000; ++i) {
    inputs.push_back(std::bit_cast<F>(static_cast<detail::BitsOf<F>>(random())));
    inputs.push_back(static_cast<F>(std::uniform_real_distribution(-span, span)(random)));
    inputs.push_back(std::uniform_real_distribution<F>(-2, 2)(random));
  }
  const Tensor<F> x(std::move(inputs));
  const Tensor<F> y = function(x);
  double worst = 0;
  for (index_t i = 0; i < x.size(); ++i) {
    const long double wanted = exact(x.data()[i]);
    const F got = y.data()[i];
    if (got == static_cast<F>(wanted) || (std::isnan(got) && std::isnan(wanted))) continue;
    const auto error = static_cast<double>(
        std::abs(got - wanted) / std::fmax(std::abs(wanted), Limits::min()) / Limits::epsilon());
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

template <class F>
void expect_accurate(double span) {
  using X = const Tensor<F>&;
  using Exact = long double;
  EXPECT_LE(worst_error<F>([](X x) { return exp(x); }, [](Exact x) { return std::exp(x); }, span),
            2);
  EXPECT_LE(worst_error<F>([](X x) { return log(x); }, [](Exact x) { return std::log(x); }, span),
            2);
  EXPECT_LE(worst_error<F>([](X x) { return tanh(x); }, [](Exact x) { return std::tanh(x); }, 25),
            3);
  // Not through e^-x alone, which overflows where `expl` has only the range of a double.
  const auto logistic = [](Exact x) {
    return x < 0 ? std::exp(x) / (1 + std::exp(x)) : 1 / (1 + std::exp(-x));
  };
  EXPECT_LE(worst_error<F>([](X x) { return sigmoid(x); }, logistic, span), 3);
}

TEST(Exponential, IsAccurateOverTheWholeRange) {
  expect_accurate<float>(110);
  expect_accurate<double>(750);
}

template <class T>
void expect_compares(const Shape& shape, Arrangement arrangement, Random& random) {
  const Placed<T> a(shape, arrangement, random);
  const Placed<T> b(shape, arrangement, random);
  Placed<bool> out(shape, arrangement, random);
  fill_small(a, random);
  fill_small(b, random);
  const index_t size = a.view().size();
  less_equal_into(out.view(), a.view(), b.view());
  for (index_t i = 0; i < size; ++i) ASSERT_EQ(out[i], a[i] <= b[i]) << shape;
  greater_into(out.view(), a.view(), 1);
  for (index_t i = 0; i < size; ++i) ASSERT_EQ(out[i], a[i] > 1) << shape;
  not_equal_into(out.view(), 2, b.view());
  for (index_t i = 0; i < size; ++i) ASSERT_EQ(out[i], b[i] != 2) << shape;
  ASSERT_TRUE(out.gaps_survived());
}

TEST(Comparisons, HoldForEveryLengthAndLayout) {
  for_each_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    expect_compares<float>(shape, arrangement, random);
    expect_compares<std::uint8_t>(shape, arrangement, random);
    expect_compares<std::int64_t>(shape, arrangement, random);
  });
}

TEST(Formulas, HoldForEveryLengthAndLayout) {
  for_each_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<float> x(shape, arrangement, random);
    const Placed<float> row({shape[1]}, arrangement, random);
    const Placed<float> column({shape[0], 1}, arrangement, random);
    const Placed<bool> condition(shape, arrangement, random);
    Placed<float> out(shape, arrangement, random);
    for (const auto* each : {&x, &row, &column}) fill_small(*each, random);
    for (index_t i = 0; i < x.view().size(); ++i) condition[i] = x[i] > 0;
    where_into(out.view(), condition.view(), row.view(), column.view());
    subtract_into(out.view(), out.view(), x.view());
    for (index_t i = 0; i < x.view().size(); ++i) {
      ASSERT_EQ(out[i], (x[i] > 0 ? row[i % shape[1]] : column[i / shape[1]]) - x[i]) << shape;
    }
    Placed<std::int8_t> codes(shape, arrangement, random);
    quantize_into(codes.view(), x.view(), 0.25, -7);
    dequantize_into(out.view(), codes.view(), 0.25, -7);
    for (index_t i = 0; i < x.view().size(); ++i) {
      ASSERT_EQ(codes[i], 4 * x[i] - 7) << shape;
      ASSERT_EQ(out[i], x[i]) << shape;
    }
    ASSERT_TRUE(out.gaps_survived() && codes.gaps_survived());
  });
}

TEST(Elementwise, AnOverlappingOutputGivesWhatASeparateOneWould) {
  const auto x = matrix_of<float>({2, 2}, {1, 2, 3, 4});
  subtract_into(x, x, x[0]);
  EXPECT_EQ(to_vector(x), (std::vector<float>{0, 0, 2, 2}));
  elementwise_into(x, [](float a, float b) { return a + b; }, x, x.transpose());
  EXPECT_EQ(to_vector(x), (std::vector<float>{0, 2, 2, 4}));
  EXPECT_EQ(allocations_in([&] { clip_into(x, x, 1, 3); }), 0);
  EXPECT_EQ(to_vector(x), (std::vector<float>{1, 2, 2, 3}));
}

TEST(Elementwise, SharesLargeWorkOut) {
  const auto x = zeros<float>({3, 70000});
  int calls = 0;
  add_into(x, x, 2, {.executor = backwards(calls)});
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(count_nonzero(equal(x, 2)), x.size());
}

TEST(Elementwise, TakesStrings) {
  const auto words = matrix_of<std::string>({2}, {"O", "B-PER"});
  EXPECT_EQ(to_vector(where(equal(words, "O"), "-", words)),
            (std::vector<std::string>{"-", "B-PER"}));
}

TEST(Elementwise, RefusesBadOperandsBeforeWriting) {
  const auto x = matrix_of<int>({3}, {INT32_MIN, 7, 0});
  EXPECT_EQ(to_vector(divide(x, -1)), (std::vector{INT32_MIN, -7, 0}));
  EXPECT_ERROR(divide_into(x, 14, x), argument, "divide_into", "by zero", "element 2");
  EXPECT_EQ(x(1), 7);
  EXPECT_ERROR(add(x, zeros<int>({2, 2})), shape, "add", "[3]", "[2, 2]");
  EXPECT_ERROR(add_into(zeros<int>({2}), x, 1), shape, "[2]", "[3]");
  EXPECT_ERROR(greater(x, 0.5), argument, "0.5", "int32");
  EXPECT_ERROR(greater(x, 0x1p31F), argument, "int32");
  EXPECT_ERROR(less(zeros<std::uint8_t>({1}), 300), argument, "300", "uint8");
  EXPECT_ERROR(less(zeros<std::uint32_t>({1}), -1), argument, "-1", "uint32");
}

TEST(Quantize, RoundsToEvenAndSaturates) {
  const auto x = matrix_of<float>({7}, {1, 3, -5, 1e30F, -INFINITY, NAN, 251});
  EXPECT_EQ(to_vector(quantize<std::int8_t>(x, 2, 1)),
            (std::vector<std::int8_t>{1, 3, -1, 127, -128, 0, 127}));
  EXPECT_EQ(dequantize(quantize<float8_e4m3fn>(x, 2), 2)(3), 896);
  EXPECT_ERROR(quantize<std::int8_t>(x, zeros<float>({3}), 0, {.axis = 0}), shape, "scale", "[3]",
               "[7]");
}

TEST(BasicMath, IntegersWrapAndNeverTrap) {
  const auto lowest = row_of({INT64_MIN});
  EXPECT_EQ(mod(lowest, -1)(0), 0);
  EXPECT_EQ(abs(lowest)(0), INT64_MIN);
  EXPECT_EQ(square(full<std::uint16_t>({1}, 65535))(0), 1);
  EXPECT_EQ(to_vector(power(2, row_of({0, 63, 64}))), (Int64s{1, INT64_MIN, 0}));
  EXPECT_ERROR(mod_into(lowest, lowest, 0), argument, "mod_into", "zero");
  EXPECT_ERROR(power(lowest, -3), argument, "power", "-3");
  EXPECT_ERROR(maximum(arange(2), arange(3)), shape, "maximum", "[2] and [3]");
  EXPECT_EQ(lowest(0), INT64_MIN);
}

TEST(ComplexParts, AreViews) {
  const auto pairs = arange(4.f).reshape({2, 2});
  const auto z = view_as_complex(pairs);
  fill(imag(z), 7);
  EXPECT_EQ(to_vector(pairs), (std::vector<float>{0, 7, 2, 7}));
  EXPECT_ERROR(view_as_complex(pairs.flatten()), shape, "view_as_complex", "[4]");
  EXPECT_ERROR(view_as_complex(pairs.transpose()), layout, "clone");
}

TEST(Scalars, AComparedScalarIsRoundedOnlyWithinTheRange) {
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

TEST(Scalars, AScalarKeepsItsValueInEveryFunction) {
  const auto x = full<float16>({}, 1024);
  EXPECT_EQ(subtract(66'000, x).item(), float16(64'976));
  EXPECT_EQ(mod(2049, x).item(), 1);
  EXPECT_EQ(power(full<float16>({}, -1), 2049).item(), -1);
  EXPECT_EQ(clip(x, -1e300, 5).item(), 5);
  EXPECT_EQ(multiply(zeros<std::complex<float>>({}), 1e300).item(), std::complex<float>());
}

TEST(Quantize, DequantizeSubtractsBeforeItRounds) {
  EXPECT_EQ(dequantize(row_of<std::int32_t>({2'000'000'001}), 1, 2'000'000'000)(0), 1);
  EXPECT_EQ(dequantize(row_of<std::int32_t>({INT32_MIN}), 1, INT32_MAX)(0), -0x1p32F);
  EXPECT_EQ(dequantize<double>(row_of<std::int64_t>({INT64_MAX - 3}), 2, INT64_MAX)(0), -6);
  EXPECT_EQ(dequantize(row_of<std::uint64_t>({0}), 1, UINT64_MAX)(0), -0x1p64F);
  EXPECT_EQ(dequantize(row_of<double>({1e9 + 1}), 1, 1e9)(0), 1);
}

TEST(Power, ComplexPowersAgreeWithRealOnes) {
  using Number = std::complex<float>;
  const auto z = row_of<Number>({0, {0, 1}, -2});
  EXPECT_THAT(to_vector(power(z, 0)), ElementsAre(Number(1), Number(1), Number(1)));
  EXPECT_EQ(to_vector(power(z, 2)), to_vector(square(z)));
  EXPECT_EQ(power(z, -3)(2), Number(-0.125F));
  EXPECT_EQ(power(z, 0.5)(0), Number());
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

TEST(Logarithms, OfPowersOfTheirBaseAreWholeNumbers) {
  for (int n = -149; n <= 127; ++n) EXPECT_EQ(log2(row_of<float>({std::ldexp(1.0F, n)}))(0), n);
  double power = 1;
  for (int n = 0; n <= 22; ++n, power *= 10) {
    EXPECT_EQ(log10(row_of<double>({power}))(0), n);
    EXPECT_EQ(log10(row_of<float>({static_cast<float>(power)}))(0), n);
  }
}

TEST(Transcendentals, DoNotDependOnTheirNeighbours) {
  const auto x = row_of<float>({0.3F, 1e30F, -0.7F, NAN, 0.9F, 61, 1e-40F, 1.4F, 63, -2, 0.1F});
  const auto expect_same_alone = [&](const auto& function) {
    const Tensor<float> together = function(x);
    for (index_t i = 0; i < x.size(); ++i) {
      EXPECT_THAT(together(i), testing::NanSensitiveFloatNear(function(x.narrow(0, i, 1))(0), 0))
          << x(i);
    }
  };
  expect_same_alone([](const auto& v) { return sin(v); });
  expect_same_alone([](const auto& v) { return tan(v); });
  expect_same_alone([](const auto& v) { return acos(v); });
  expect_same_alone([](const auto& v) { return asinh(v); });
  expect_same_alone([](const auto& v) { return erf(v); });
  expect_same_alone([](const auto& v) { return atan2(v, -2); });
}

}  // namespace
}  // namespace ndv::test
