#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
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
  EXPECT_EQ(listed(x), (std::vector<float>{0, 0, 2, 2}));
  elementwise_into(x, [](float a, float b) { return a + b; }, x, x.transpose());
  EXPECT_EQ(listed(x), (std::vector<float>{0, 2, 2, 4}));
  EXPECT_EQ(allocations_in([&] { clip_into(x, x, 1, 3); }), 0);
  EXPECT_EQ(listed(x), (std::vector<float>{1, 2, 2, 3}));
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
  EXPECT_EQ(listed(where(equal(words, "O"), "-", words)), (std::vector<std::string>{"-", "B-PER"}));
}

TEST(Elementwise, RefusesBadOperandsBeforeWriting) {
  const auto x = matrix_of<int>({3}, {INT32_MIN, 7, 0});
  EXPECT_EQ(listed(divide(x, -1)), (std::vector{INT32_MIN, -7, 0}));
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
  EXPECT_EQ(listed(quantize<std::int8_t>(x, 2, 1)),
            (std::vector<std::int8_t>{1, 3, -1, 127, -128, 0, 127}));
  EXPECT_EQ(dequantize(quantize<float8_e4m3fn>(x, 2), 2)(3), 896);
  EXPECT_ERROR(quantize<std::int8_t>(x, zeros<float>({3}), 0, {.axis = 0}), shape, "scale", "[3]",
               "[7]");
}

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

}  // namespace
}  // namespace ndv::test
