// The operations on values at the ends of their range, against long double.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <numbers>
#include <string>

#include "engine/arrays.hpp"
#include "engine/operations.hpp"
#include "engine/stack.hpp"
#include "support/target.hpp"

namespace ndv::test {
namespace {

/// The results of an operation on one lane. `shape` is theirs.
std::vector<double> results_of(std::string_view name, DType dtype, const Lane& x,
                               const Shape& shape, double scalar = 1, const Lane& y = {}) {
  Call call{Array::of(dtype, {x.size()}, x),
            Array::of(dtype, {y.size()}, y),
            {dtype, shape},
            {DType::int64, shape},
            0,
            scalar};
  Random random(1);
  EXPECT_TRUE(evaluate(name, call, Arrangement::dense, random));
  return call.values.numbers();
}

/// Whether `got` is `wanted` to within `epsilons`, after both are rounded to `dtype`. Under
/// -ffast-math, a subnormal result may be 0.
testing::AssertionResult is_near(double got, Exact wanted, DType dtype, Exact epsilons) {
  const bool is_double = dtype == DType::float64;
  const bool has_fast_math = build_of_operations().has_fast_math;
  const double rounded = rounded_to(dtype, wanted);
  const Exact floor =
      has_fast_math ? (is_double ? 0x1p-1022L : 0x1p-126L) : (is_double ? 0x1p-1074L : 0x1p-149L);
  const Exact slack = epsilons * std::max(epsilon_of(dtype) * std::abs(wanted), floor);
  const bool holds =
      !std::isfinite(rounded)
          ? got == rounded || (std::isnan(got) && std::isnan(rounded))
          : got >= rounded_to(dtype, wanted - slack) && got <= rounded_to(dtype, wanted + slack);
  return holds ? testing::AssertionSuccess()
               : testing::AssertionFailure() << got << " is not " << wanted;
}

Exact inverse_erf(Exact y) {
  // NOLINTNEXTLINE(bugprone-narrowing-conversions): it takes infinity for out of range
  if (!(std::abs(y) < 1)) return std::abs(y) == 1 ? y * inf : nan;
  if (std::abs(y) < 1e-10L) return y * std::sqrt(std::numbers::pi_v<Exact>) / 2;
  Exact low = 0;
  Exact high = 7;
  for (int step = 0; step < 110; ++step) {
    const Exact middle = (low + high) / 2;
    const bool is_short =
        std::abs(y) < 0.5 ? std::erf(middle) < std::abs(y) : std::erfc(middle) > 1 - std::abs(y);
    (is_short ? low : high) = middle;
  }
  return std::copysign(low, y);
}

struct Function {
  const char* name;
  Exact (*reference)(Exact a, Exact b);
  Exact epsilons;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FUNCTION(name, epsilons, ...) \
  {#name, [](Exact a, [[maybe_unused]] Exact b) -> Exact { return __VA_ARGS__; }, epsilons}

const Function functions[] = {
    FUNCTION(add, 0.5, a + b),
    FUNCTION(subtract, 0.5, a - b),
    FUNCTION(multiply, 0.5, a* b),
    FUNCTION(divide, 0.5, a / b),
    FUNCTION(power, 2, std::pow(a, b)),
    FUNCTION(fmod, 0, std::fmod(a, b)),
    FUNCTION(mod, 0.5,
             std::fmod(a, b) == 0 ? std::copysign(Exact{0}, b)
                                  : std::fmod(a, b) + ((a < 0) != (b < 0) ? b : 0)),
    FUNCTION(maximum, 0, std::isnan(a) || a > b ? a : b),
    FUNCTION(minimum, 0, std::isnan(a) || a < b ? a : b),
    FUNCTION(atan2, 2, std::atan2(a, b)),
    FUNCTION(xlogy, 3, a == 0 && !std::isnan(b) ? 0 : a * std::log(b)),
    FUNCTION(abs, 0, std::abs(a)),
    FUNCTION(negative, 0, -a),
    FUNCTION(sign, 0,
             a > 0   ? 1
             : a < 0 ? -1
                     : a + 0),
    FUNCTION(square, 0.5, a* a),
    FUNCTION(ceil, 0, std::ceil(a)),
    FUNCTION(floor, 0, std::floor(a)),
    FUNCTION(trunc, 0, std::trunc(a)),
    FUNCTION(round, 0, std::nearbyint(a)),
    FUNCTION(sqrt, 0.5, std::sqrt(a)),
    FUNCTION(cbrt, 4, std::cbrt(a)),
    FUNCTION(exp, 2, std::exp(a)),
    FUNCTION(log, 2, std::log(a)),
    FUNCTION(log2, 3, std::log2(a)),
    FUNCTION(log10, 3, std::log10(a)),
    FUNCTION(sigmoid, 3, 1 / (1 + std::exp(-a))),
    FUNCTION(relu, 0, std::isnan(a) || a > 0 ? a : 0),
    FUNCTION(rsqrt, 1, 1 / std::sqrt(a)),
    FUNCTION(expm1, 3, std::expm1(a)),
    FUNCTION(log1p, 3, std::log1p(a)),
    FUNCTION(erf, 2, std::erf(a)),
    FUNCTION(erfinv, 4, inverse_erf(a)),
    FUNCTION(gammaln, 4, std::lgamma(a)),
    FUNCTION(sin, 2, std::sin(a)),
    FUNCTION(cos, 2, std::cos(a)),
    FUNCTION(tan, 2, std::tan(a)),
    FUNCTION(asin, 3, std::asin(a)),
    FUNCTION(acos, 2, std::acos(a)),
    FUNCTION(atan, 2, std::atan(a)),
    FUNCTION(sinh, 2, std::sinh(a)),
    FUNCTION(cosh, 2, std::cosh(a)),
    FUNCTION(tanh, 3, std::tanh(a)),
    FUNCTION(asinh, 3, std::asinh(a)),
    FUNCTION(acosh, 2, std::acosh(a)),
    FUNCTION(atanh, 2, std::atanh(a)),
    FUNCTION(degrees, 1, a * 180 / std::numbers::pi_v<Exact>),
    FUNCTION(radians, 1, a* std::numbers::pi_v<Exact> / 180),
};
#undef FUNCTION

class Values : public testing::TestWithParam<DType> {
 protected:
  /// Every pair of special values, then numbers of ordinary and of all sizes.
  [[nodiscard]] Lane operands(bool is_second) const {
    // NOLINTNEXTLINE(bugprone-narrowing-conversions): it takes infinity for out of range
    Lane specials{0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2, largest_, -largest_, inf, -inf, nan};
    if (!build_of_operations().has_fast_math) specials.push_back(smallest_ / 8);
    Lane lane;
    for (const Exact first : specials) {
      for (const Exact second : specials) lane.push_back(is_second ? second : first);
    }
    Random random(is_second ? 2 : 1);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (const Exact octaves : {Exact{3}, Exact{8}, -std::log2(smallest_)}) {
      for (int i = 0; i < 3000; ++i) {
        lane.push_back(rounded_to(
            dtype_, std::copysign(std::exp2(octaves * uniform(random)), uniform(random))));
      }
    }
    return lane;
  }

  void expect(std::string_view name, const Lane& x, const Lane& wanted, double scalar = 1,
              const Lane& y = {}) const {
    const Shape shape = wanted.size() == x.size() ? Shape{x.size()} : Shape();
    const std::vector<double> got = results_of(name, dtype_, x, shape, scalar, y);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_TRUE(is_near(got[i], wanted[i], dtype_, wanted[i] == 0 ? 0 : 4))
          << name << ' ' << i << " of " << x.size();
    }
  }

  const DType dtype_ = GetParam();
  const bool is_double_ = dtype_ == DType::float64;
  const Exact largest_ = is_double_ ? 0x1.8p1023L : 0x1.8p127L;
  const Exact smallest_ = is_double_ ? 0x1p-1022L : 0x1p-126L;
};
INSTANTIATE_TEST_SUITE_P(Of, Values, testing::Values(DType::float32, DType::float64),
                         [](const auto& type) { return std::string(dtype_name(type.param)); });

TEST_P(Values, ElementWiseFunctionsMeetTheirBounds) {
  const Lane a = operands(false);
  const Lane b = operands(true);
  for (const Function& function : functions) {
    const std::vector<double> got = results_of(function.name, dtype_, a, {a.size()}, 1, b);
    for (std::size_t i = 0; i < a.size(); ++i) {
      // A process that reads subnormal numbers as 0 finds that such a remainder leaves nothing.
      const bool divides = build_of_operations().has_fast_math &&
                           std::string_view(function.name) == "mod" &&
                           std::abs(std::fmod(a[i], b[i])) < smallest_;
      const Exact wanted = divides ? 0 : function.reference(a[i], b[i]);
      if (wanted == 0 && !build_of_operations().has_fast_math) {
        EXPECT_EQ(std::signbit(got[i]), std::signbit(wanted))
            << function.name << " of " << a[i] << ", " << b[i];
      }
      const auto verdict = is_near(got[i], wanted, dtype_, function.epsilons);
      EXPECT_TRUE(verdict) << function.name << " of " << a[i] << ", " << b[i];
      if (!verdict) break;
    }
  }
}

TEST_P(Values, NonFiniteNumbersAreRecognisedUnderAnyFlags) {
  const auto flags = [&](const char* name) {
    // NOLINTNEXTLINE(bugprone-narrowing-conversions): it takes infinity for out of range
    Call call{Array::of(dtype_, {5}, {0, largest_, inf, -inf, nan}), {}, {DType::boolean, {5}}};
    Random random(1);
    EXPECT_TRUE(evaluate(name, call, Arrangement::dense, random));
    return call.values.numbers();
  };
  EXPECT_EQ(flags("isnan"), (std::vector<double>{0, 0, 0, 0, 1}));
  EXPECT_EQ(flags("isinf"), (std::vector<double>{0, 0, 1, 1, 0}));
  EXPECT_EQ(flags("isfinite"), (std::vector<double>{1, 1, 0, 0, 0}));
}

TEST_P(Values, MasksGiveExactResults) {
  for (std::size_t length = 2; length < 200; ++length) {
    Lane x(length, masked);
    expect("softmax or zeros", x, Lane(length, 0));
    expect("logsumexp", x, {masked});
    expect("amax", x, {masked});
    expect("exp", x, Lane(length, 0));
    x[length / 2] = 3;
    expect("amin", x, {masked});
    expect("logsumexp", x, {3});
    expect("softmax", Lane(length, 0), Lane(length, 1 / exact(length)));
  }
}

TEST_P(Values, IntermediateValuesDoNotLeaveTheRange) {
  const Exact big = largest_;
  for (const Exact unit :
       {big / 6, std::sqrt(big) * 2, std::sqrt(smallest_) / 1024, smallest_ * 4}) {
    expect("norm", {3 * unit, -4 * unit}, {5 * unit});
    if (unit > 1) expect("normalize", {3 * unit, -4 * unit}, {0.6L, -0.8L});
  }
  expect("normalize", {big, -big, big, big}, {0.5, -0.5, 0.5, 0.5});
  expect("mean", {big, big, big}, {big});
  expect("sum", {big, -big, big, -big, big}, {big});
  expect("sum", {big, big, -big}, {big});
  expect("vecdot", {big, big, big}, {big}, 1, {4, -4, 1});
  Lane factors(16, big / 1.5);
  factors.resize(32, 2 * smallest_);
  expect("prod", factors, {0x1p32L});
  expect("prod", {factors.rbegin(), factors.rend()}, {0x1p32L});
  for (const std::size_t length : {2U, 3U, 40U, 300U, 5000U}) {
    Lane x(length, -big);
    Lane wanted(length, -big / 50);
    x[0] = big;
    wanted[0] = 0;
    expect("log_softmax", x, wanted, 100);
  }
}

TEST_P(Values, SoftmaxTopkAgreesWithSoftmaxAtAnyTemperature) {
  const Lane x{0, -largest_ / 32, -largest_ / 16};
  for (const double temperature : {1e-300, 1e-40, 1e37, 1e300, 1e308}) {
    const auto all = results_of("softmax", dtype_, x, {3}, temperature);
    const auto best = results_of("softmax_topk", dtype_, x, {3}, temperature);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(best[i], all[i], 1e-6) << temperature;
  }
}

TEST(Scalars, AreNotNarrowedBeforeTheArithmetic) {
  const auto result = [](const char* name, DType dtype, Exact x, double scalar) {
    return results_of(name, dtype, {x}, {1}, scalar)[0];
  };
  EXPECT_EQ(result("divide by scalar", DType::float16, 32768, 65535), 0.5);
  EXPECT_EQ(result("multiply by scalar", DType::float16, 0, -1e9), 0);
  EXPECT_EQ(result("multiply by scalar", DType::float16, 0x1p15L, 0x1p-30), 0x1p-15);
  EXPECT_EQ(result("multiply by scalar", DType::float32, 0, 1e300), 0);
  EXPECT_EQ(result("multiply by scalar", DType::float32, 0x1p-100L, 0x1p200), 0x1p100);
  EXPECT_EQ(result("divide by scalar", DType::bfloat16, 0x1p-100L, 0x1p-200), 0x1p100);
}

TEST(Tasks, TheSamplerRecognisesNonFiniteLogitsUnderAnyFlags) {
  for (const int top_k : {0, 1, 3}) {
    const auto token = [&](float others, float fifth) {
      std::vector<float> logits(100, others);
      logits[5] = fifth;
      index_t drawn = 0;
      run("sample", {.x = TensorView(logits),
                     .indices = TensorView(&drawn, {}),
                     .axis = top_k,
                     .scalar = 0.9});
      return drawn;
    };
    EXPECT_EQ(token(-INFINITY, -FLT_MAX), 5);
    EXPECT_EQ(token(-INFINITY, -INFINITY), -1);
    EXPECT_EQ(token(0, INFINITY), -1);
    EXPECT_EQ(token(0, NAN), -1);
  }
}

TEST(Tasks, BoxesThatAreNotFiniteAreRecognisedUnderAnyFlags) {
  const float corners[] = {0, 0, 2, 2, 0, 0, NAN, 2, 0, 0, 2, INFINITY, 1, 1, 1, 1};
  const TensorView boxes(corners, {4, 4});
  float overlaps[4][4] = {};
  run("box_iou", {boxes, boxes, TensorView(+overlaps[0], {4, 4})});
  for (int i = 0; i < 16; ++i) {
    const bool are_finite = i / 4 % 3 == 0 && i % 4 % 3 == 0;
    EXPECT_EQ(std::isnan(overlaps[i / 4][i % 4]), !are_finite) << i;
  }
  EXPECT_EQ(overlaps[3][3], 0);
  index_t kept = 0;
  run("nms", {.x = boxes, .y = boxes[0], .indices = TensorView(&kept, {}), .scalar = 0});
  EXPECT_EQ(kept, 4);
}

TEST(Build, RunsOnTheTargetAskedFor) { EXPECT_EQ(build_of_operations().target, expected_target()); }

TEST(Build, TellsSubnormalsApart) {
  // From bits, since a process that is linked with -ffast-math rounds them to 0.
  Call call{Array::of(DType::int32, {4}, {0, 1, 2, 1}), {}, {}, {DType::int64, {}}};
  call.x.dtype = DType::float32;
  Random random(1);
  ASSERT_TRUE(evaluate("argmax", call, Arrangement::dense, random));
  EXPECT_EQ(call.indices.numbers()[0], 2);
}

TEST(Stack, AThreadOf64KilobytesIsEnough) {
  if (!measures_stack()) GTEST_SKIP() << "the bound is for optimised builds without sanitizers";
  for (const DType dtype : {DType::float32, DType::float64, DType::float16}) {
    Call image{
        Array::of(dtype, {640, 640, 3}, Lane(std::size_t{640} * 640 * 3, 2)), {}, {dtype, {}}};
    Random random(1);
    const auto average = [&] {
      for (int i = 0; i < 4; ++i)
        EXPECT_TRUE(evaluate("mean of all", image, Arrangement::padded, random));
    };
    EXPECT_LE(stack_bytes_used(average, 64 << 10), most_stack_bytes);
    EXPECT_EQ(image.values.numbers()[0], 2);
  }
}

TEST(Stack, FunctionsWithNoIntoFormKeepTheBound) {
  if (!measures_stack()) GTEST_SKIP() << "the bound is for optimised builds without sanitizers";
  Random random(1);
  for (const Shape& shape : {Shape{2, 9000, 3}, Shape{300, 5, 2}, Shape{1, 3, 9000}}) {
    Lane numbers(static_cast<std::size_t>(shape[0] * shape[1] * shape[2]));
    for (Exact& number : numbers) number = exact(between(random, 0, 1000)) / 100;
    Call call{Array::of(DType::float32, shape, numbers)};
    const auto work = [&] {
      EXPECT_TRUE(evaluate("the rest", call, Arrangement::scrambled, random));
    };
    EXPECT_LE(stack_bytes_used(work), most_stack_bytes) << shape;
  }
}

}  // namespace
}  // namespace ndv::test
