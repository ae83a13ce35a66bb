// Axes long enough for float sums and narrow indices to fail.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>

#include "ndview/ops/ranking/topk.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

#ifdef NDVIEW_TEST_SANITIZED
// Unoptimised and instrumented, the full length takes minutes. This one takes the same routes.
constexpr index_t longest = (index_t{1} << 20) + 32;
#else
constexpr index_t longest = index_t{1} << 25;
#endif

/// Checks the softmax of lanes that hold one `high` and otherwise `low`, whose exact result is
/// known.
template <class T>
void check_two_levels(const Shape& shape, T high, T low) {
  const index_t length = shape[0];
  const auto x = empty<T>(shape);
  fill(x, low);
  fill(x[length / 3], high);
  SoftmaxReference reference({high, low});
  reference.sum = 1 + static_cast<Exact>(length - 1) * std::exp(reference.differences[1]);
  softmax_into(x, x, 0);
  for (const T got : x[length / 3].flat()) {
    EXPECT_TRUE(Bounds<T>::probability(got, reference, 0)) << got;
  }
  fill(x[length / 3], T{*x.data()});
  for (const index_t extreme : {argmax(x), argmin(x)}) {
    EXPECT_TRUE(Bounds<T>::probability(x.data()[extreme], reference, 1)) << x.data()[extreme];
  }
}

TEST(LongAxes, SoftmaxOfOnesIsExact) {
  const auto x = empty<float>({longest, 2});
  fill(x, 1);
  softmax_into(x, x, 0);
  EXPECT_EQ(x.data()[argmax(x)], 1.0F / longest);
  EXPECT_EQ(x.data()[argmin(x)], 1.0F / longest);
}

TEST(LongAxes, ManySmallTermsKeepTheirWeight) {
  // The differences round as badly as they can, and all in one direction.
  for (const float low : {-0x1.ffp-21F, -0x1.01p-20F}) check_two_levels<float>({longest}, 16, low);
  check_two_levels<float>({longest, 2}, 16, -0x1.ffp-21F);
  check_two_levels<float>({1 << 20, 3}, 8, -0x1.ffp-22F);
  check_two_levels<float>({1 << 20}, 8, -0x1.ffp-22F);
  check_two_levels<double>({longest}, 0.3, 0.1);
}

struct RandomRow {
  explicit RandomRow(index_t length)
      : logits(normal(length)), reference(Lane(logits.begin(), logits.end())) {}

  static Tensor<float, 1> normal(index_t length) {
    Random random(1);
    std::normal_distribution<float> distribution(0, 4);
    const auto values = empty<float>({length});
    for (float& value : values.span()) value = distribution(random);
    return values.with_rank<1>();
  }

  Tensor<float, 1> logits;
  SoftmaxReference reference;
};

TEST(LongAxes, RandomVocabulary) {
  const RandomRow row(151936);
  const auto result = softmax(row.logits);
  for (std::size_t i = 0; const float got : result.span()) {
    ASSERT_TRUE(Bounds<float>::probability(got, row.reference, i++));
  }
}

TEST(LongAxes, OutputTooLargeForTheCache) {
  // Equal rows of an odd length, so that the output's rows take every alignment.
  const RandomRow row(5001);
  const auto x = row.logits.broadcast_to({2000, 5001});
  for (const bool logs : {false, true}) {
    const auto result = logs ? log_softmax(x) : softmax(x);
    const auto holds = logs ? Bounds<float>::log_probability : Bounds<float>::probability;
    for (std::size_t i = 0; const float got : result[0].span()) {
      ASSERT_TRUE(holds(got, row.reference, i++));
    }
    const auto bytes = static_cast<std::size_t>(result.size_bytes() - row.logits.size_bytes());
    EXPECT_EQ(std::memcmp(result[0].data(), result[1].data(), bytes), 0);
  }
}

TEST(LongAxes, IndicesThatAFloatCannotHold) {
  for (const index_t at : {index_t{299}, (index_t{1} << 24) + 1}) {
    const auto x = zeros<float>({(1 << 24) + 99});
    x[at] = 1;
    EXPECT_EQ(argmax(x), at);
    EXPECT_EQ(topk(x, 2).indices[0].item(), at);
  }
}

#if SIZE_MAX > UINT32_MAX
TEST(Slow, IndicesPastTwoToThe31) {
  constexpr index_t length = (index_t{1} << 32) + 1000;
  constexpr index_t first = (index_t{1} << 31) + 5;
  constexpr index_t second = length - 7;
  // Pages that are never written take no memory.
  const GuardedBytes memory(length * sizeof(float), true);
  const auto check = [&]<class T>(T* data) {
    const TensorView<T> x(data, {length});
    x[first] = x[second] = 9;
    EXPECT_EQ(argmax(x), first);
    EXPECT_EQ(argmax(x, 0, {.select_last = true}).item(), second);
    EXPECT_EQ(topk(x, 3).indices[1].item(), second);
    EXPECT_EQ(argmax(x.reshape({-1, 2}), 0, {.select_last = true})[1].item(), second / 2);
    x[first] = x[second] = 0;
  };
  check(reinterpret_cast<std::uint8_t*>(memory.data()));
  check(reinterpret_cast<float*>(memory.data()));
}
#endif

}  // namespace
}  // namespace ndv::test
