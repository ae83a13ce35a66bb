// What ndv::operators do beyond their values, which peers/operator_cases.py checks.
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Operators, BelongToElementsWithoutTheDirective) {
  const auto x = tensor({{1.F, 2.F}, {3.F, 4.F}});
  static_assert(std::same_as<decltype(x[0][1] / 2.F), float>);
  static_assert(std::same_as<decltype(x[0][1] > 2.F), bool>);
  static_assert(std::same_as<decltype(x[0][1] += 2.F), float&>);
  EXPECT_ERROR(x / 255.F, shape, "[2, 2]", "using namespace ndv::operators");
  EXPECT_ERROR(x > .5F, shape, "using namespace ndv::operators");
  EXPECT_ERROR(x[0] *= 2.F, shape, "[2]", "using namespace ndv::operators");
  EXPECT_ERROR(x[argmax(x, 0)], shape, "take(x, indices, axis)");
}

// Apart, or it would hide the directive from the other tests.
namespace own_operator {

void operator+=(const TensorView<float>& a, std::span<const float> b) { add_into(a, a, b); }

TEST(Operators, LeaveRoomForAProgramsOwn) {
  std::vector<float> data{1, 2};
  const TensorView x(data);
  x += data;
  EXPECT_THAT(data, ElementsAre(2, 4));
}

}  // namespace own_operator

TEST(Operators, AllocateOnceForAChain) {
  using namespace operators;
  const auto image = full<std::uint8_t>({4, 5, 3}, 255);
  const auto mean = tensor({.5F, .25F, 0.F});
  const std::vector<float> deviation{.5F, .25F, 2};
  Tensor<float> x;
  EXPECT_EQ(allocations_in([&] { x = (image / 255.F - mean) / deviation; }), 1);
  EXPECT_THAT(to_vector(x[3][4]), ElementsAre(1, 3, .5F));
  EXPECT_EQ(allocations_in([&] { x = -(1 - 2 * x); }), 1);
  EXPECT_EQ(allocations_in([&] { x = std::move(x) + 1; }), 0);
  EXPECT_THAT(to_vector(x[0][0]), ElementsAre(2, 6, 1));
  EXPECT_EQ(allocations_in([&] { EXPECT_EQ(count_nonzero(!((x > 1) & (x < 3))), 40); }), 2);
}

TEST(Operators, NeverWriteOverWhatSomethingElseCanSee) {
  using namespace operators;
  const auto x = tensor({1.F, 2.F});
  EXPECT_THAT(to_vector(Tensor(x) + 1), ElementsAre(2, 3));
  EXPECT_THAT(to_vector(x.flip(0) + 1), ElementsAre(3, 2));
  // The only owner, but of memory that is not its own.
  EXPECT_THAT(to_vector(Tensor(x.view(), Owner(x.data(), [](const void*) {})) + 1),
              ElementsAre(2, 3));
  EXPECT_THAT(to_vector(x), ElementsAre(1, 2));

  auto y = tensor({{1.F, 2.F}, {3.F, 4.F}});
  const auto first = y[0];
  EXPECT_THAT(to_vector(std::move(y) - first), ElementsAre(0, 0, 2, 2));
  EXPECT_EQ((clone(x) + x.unsqueeze(1)).shape(), (Shape{2, 2}));
}

TEST(Operators, UpdateNamedAndUnnamedViews) {
  using namespace operators;
  std::vector<float> data{1, 2, 3, 4, 5, 6};
  const TensorView x(data, {2, 3});
  const auto matrix = x.with_rank<2>();
  const int two = 2;
  EXPECT_EQ(allocations_in([&] {
              x *= two;
              x[0] += 1;
              matrix[1] -= x[0];
              x.slice(":, :2") /= {1, 0.5};
              (x[1][2] *= 3) += 1;
              for (const auto& row : x) row -= 1;
            }),
            0);
  EXPECT_THAT(data, ElementsAre(2, 9, 6, 4, 9, 15));
  x[0] -= x[0].flip(0);
  EXPECT_THAT(data, ElementsAre(-4, 0, 4, 4, 9, 15));

  EXPECT_ERROR(x[0] += x, shape, "operator+=", "[3]", "[2, 3]");
  EXPECT_ERROR(x + tensor({1.F, 2.F}), shape, "operator+", "do not broadcast");
  const auto counts = tensor({INT32_MAX, 4});
  EXPECT_ERROR(counts /= tensor({1, 0}), argument, "division by zero");
  EXPECT_ERROR(counts[1] %= 0, argument, "division by zero");
  counts[0] += 1;
  EXPECT_THAT(to_vector(counts), ElementsAre(INT32_MIN, 4));
}

TEST(Operators, TreatOneElementAsATensorOfRankZero) {
  using namespace operators;
  const auto x = tensor({1.F, 3.F});
  const float half = x[1] / 2;
  EXPECT_EQ(half, 1.5F);
  EXPECT_TRUE(x[0] < x[1] && !(x[0] == 3));
  EXPECT_ERROR((x > 0) && (x < 2), shape, "all, any or array_equal", "& or |");
  static_assert(std::same_as<decltype(x(0) / 2), float>);
  static_assert(std::same_as<decltype(x[0].with_rank<0>() / 2), float>);
  static_assert(std::same_as<decltype(to_vector(x) == std::vector<float>(2)), bool>);
}

TEST(Operators, TakeStringsAndComplexNumbers) {
  using namespace operators;
  using Complex = std::complex<float>;
  const auto words = tensor({"a", "b"});
  const std::string b = "b";
  EXPECT_THAT(to_vector(words == b), ElementsAre(false, true));
  EXPECT_THAT(to_vector("b" != words), ElementsAre(true, false));
  EXPECT_THAT(to_vector(words < b), ElementsAre(true, false));
  const auto z = tensor({Complex(0, 1), Complex(2, 0)});
  EXPECT_THAT(to_vector(z * z + Complex(0, 1)), ElementsAre(Complex(-1, 1), Complex(4, 1)));
}

}  // namespace
}  // namespace ndv::test
