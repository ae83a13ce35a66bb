// masked_softmax, cross_entropy and float32 results, on tensors that are cut into many parts,
// against the separate steps in double precision.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "ops/support.hpp"

namespace ndv::test {
namespace {

void for_each_large_layout(void (*check)(const Shape&, Arrangement, Random&)) {
  Random random(1);
  for (const Shape& shape :
       {Shape{1500, 7, 1}, Shape{5, 50257, 1}, Shape{2, 21, 3301}, Shape{1, 4100, 3}}) {
    for (const Arrangement arrangement : {Arrangement::dense, Arrangement::scrambled}) {
      SCOPED_TRACE(shape);
      check(shape, arrangement, random);
    }
  }
}

/// A scrambled layout may put its few lanes side by side, and those stay in one task.
void expect_tasks_if_large(int calls, const Shape& shape, Arrangement arrangement) {
  if (arrangement != Arrangement::dense) return;
  EXPECT_EQ(calls > 0, shape[0] * shape[1] * shape[2] >= 131'072);
}

TEST(MaskedSoftmax, IsSoftmaxOfTheKeptElements) {
  for_each_large_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<float> x(shape, arrangement, random);
    Placed<float> out(shape, arrangement, random);
    fill_small(x, random);
    const auto keep = greater(x.view()[0].flip(0), -2);
    const auto expected = cast<float>(softmax(where(keep, cast<double>(x.view()), -infinite), 1));
    const CloseOptions bound{.rtol = 14 * 0x1p-23, .atol = 0};

    int calls = 0;
    masked_softmax_into(out.view(), x.view(), keep, 1, {.executor = backwards(calls)});
    EXPECT_TRUE(allclose(out.view(), expected, bound));
    masked_softmax_into(out.view(), cast<float16>(x.view()), keep, 1);
    EXPECT_TRUE(allclose(out.view(), expected, bound));
    masked_softmax_into(x.view(), x.view(), keep, 1);
    EXPECT_TRUE(allclose(x.view(), expected, bound));
    expect_tasks_if_large(calls, shape, arrangement);
    EXPECT_TRUE(out.gaps_survived());
  });
}

TEST(MaskedSoftmax, MasksTypesThatHaveNoInfinityAndWholeLanes) {
  const auto keep = tensor({{1, 1, 0}, {0, 0, 0}});
  const auto x = tensor<float8_e4m3fn>({{-448, -448, -448}, {1, 2, 3}});
  EXPECT_THAT(to_vector(cast<float>(masked_softmax(x, keep, {.masked_rows_to_zero = true}))),
              ElementsAre(.5, .5, 0, 0, 0, 0));
  EXPECT_TRUE(all(isnan(masked_softmax(x, keep)[1])));
}

TEST(SoftmaxFamily, WritesFloat32ForNarrowFloats) {
  for_each_large_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<bfloat16> x(shape, arrangement, random);
    Placed<float> out(shape, arrangement, random);
    fill_small(x, random);
    const auto exact = cast<double>(x.view());
    const CloseOptions bound{.rtol = 14 * 0x1p-23, .atol = 0};

    softmax_into(out.view(), x.view(), 1);
    EXPECT_TRUE(allclose(out.view(), cast<float>(softmax(exact, 1)), bound));
    logsumexp_into(out.view().select(1, 0), x.view(), 1);
    EXPECT_TRUE(
        allclose(out.view().select(1, 0), cast<float>(logsumexp(exact, 1)), {.atol = 8 * 0x1p-23}));
    const auto [best, tokens] = softmax_topk(exact, 3, 1);
    const auto indices = empty_like(tokens);
    softmax_topk_into(out.view().narrow(1, 0, 3), indices, x.view(), 3, 1);
    EXPECT_TRUE(allclose(out.view().narrow(1, 0, 3), cast<float>(best), bound) &&
                array_equal(indices, tokens));
    EXPECT_TRUE(out.gaps_survived());
  });
}

TEST(CrossEntropy, IsTheNegatedLogSoftmaxOfEachTarget) {
  for_each_large_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<float> x(shape, arrangement, random);
    fill_small(x, random);
    const auto targets = empty<std::uint16_t>({shape[2], shape[0]}).transpose();
    for (auto& target : targets.flat())
      target = static_cast<std::uint16_t>(between(random, 0, shape[1] - 1));
    const auto picked =
        take_along_axis(log_softmax(cast<double>(x.view()), 1), targets.unsqueeze(1), 1);
    const auto expected = where(equal(targets, 2), 0, negative(picked.squeeze(1)));
    int calls = 0;
    EXPECT_TRUE(allclose(
        cross_entropy(x.view(), targets, 1, {.ignore_index = 2, .executor = backwards(calls)}),
        cast<float>(expected), {.rtol = 2 * 0x1p-23, .atol = 8 * 0x1p-23}));
    expect_tasks_if_large(calls, shape, arrangement);
  });
}

TEST(CrossEntropy, KeepsTheDigitsOfASmallLossBesideLargeLogits) {
  EXPECT_NEAR(cross_entropy(tensor({1e6F, 1e6F - 4}), 0).item(), std::log1p(std::exp(-4.0)), 1e-6);
}

}  // namespace
}  // namespace ndv::test
