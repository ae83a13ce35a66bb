// The manual's promises about the heap and about threads.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <functional>

#include "ndview/ndview.hpp"
#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

/// Calls `use(work)`, where `work` runs softmax, argmax and top-k, for layouts that between them
/// take every route.
template <class T>
void for_every_route(const std::function<void(const std::function<void()>&)>& use) {
  Random random(1);
  for (const Shape& shape : {Shape{600, 5, 1}, Shape{40, 6, 3}, Shape{2, 9000, 1},
                             Shape{1, 1100, 3}, Shape{1, 9, 1100}}) {
    for (const Arrangement arrangement : {Arrangement::dense, Arrangement::scrambled}) {
      const Problem problem{shape, 1, arrangement};
      const index_t k = std::min<index_t>(problem.length(), 1024);
      const Placed<T> x(shape, arrangement, random);
      const Placed<T> out(shape, arrangement, random);
      for (index_t i = 0, size = problem.size(); i < size; ++i) {
        x[i] = static_cast<T>(random() % 100);
      }
      const auto values = empty<T>(problem.with_length(k).shape);
      const auto indices = empty<std::int32_t>(values.shape());
      use([&] {
        max_with_index_into(values.select(1, 0), indices.select(1, 0), x.view(), 1);
        topk_into(values, indices, x.view(), k, 1);
        topk_into(values.narrow(1, 0, 1), indices.narrow(1, 0, 1), x.view(), 1, 1);
        if constexpr (detail::Floating<T>) {
          softmax_topk_into(values, indices, x.view(), k, 1);
          logsumexp_into(values.select(1, 0), x.view(), 1);
          softmax_into(out.view(), x.view(), 1);
          log_softmax_into(out.view(), out.view(), 1);
        }
      });
    }
  }
}

template <class T>
class Resources : public testing::Test {};
using ResourceTypes = testing::Types<float, double, float16, std::int8_t>;
TYPED_TEST_SUITE(Resources, ResourceTypes);

TYPED_TEST(Resources, IntoCallsDoNotAllocate) {
  for_every_route<TypeParam>([](const auto& work) { EXPECT_EQ(allocations_in(work), 0); });
}

TEST(ResourcesOfThreads, WorkIsSharedFromTheStatedSizes) {
  int calls = 0;
  const Executor executor = backwards(calls);
  const auto is_shared = [&](const Shape& shape, const auto& work) {
    calls = 0;
    work(zeros<float>(shape));
    return calls > 0;
  };
  const auto adding = [&](const auto& x) { add_into(x, x, x, {.executor = executor}); };
  const auto summing = [&](const auto& x) { return sum(x, 1, {.executor = executor}); };
  const auto normalising = [&](const auto& x) { softmax_into(x, x, {.executor = executor}); };
  const auto ranking = [&](const auto& x) { return topk(x, 2, {.executor = executor}); };
  const auto finding = [&](const auto& x) { return argmax(x, 1, {.executor = executor}); };
  const auto check = [&](const auto& work, bool divides_a_lane) {
    EXPECT_FALSE(is_shared({1, 131'071}, work));
    EXPECT_FALSE(is_shared({511, 256}, work));
    EXPECT_TRUE(is_shared({1024, 256}, work));
    EXPECT_EQ(is_shared({1, 1 << 20}, work), divides_a_lane);
  };
  check(adding, true);
  check(summing, true);
  check(normalising, false);
  check(ranking, false);
  check(finding, false);
}

TEST(ResourcesOfOverlap, HalvesOfOneMatrixNeedNoCopy) {
  const auto both = zeros<float>({8, 20});
  const auto left = both.slice(":, :10");
  const auto right = both.slice(":, 10:");
  const auto shifted = both.slice(":, 1:11");
  EXPECT_EQ(allocations_in([&] { softmax_into(right, left); }), 0);
  EXPECT_GT(allocations_in([&] { softmax_into(shifted, left); }), 0);
}

}  // namespace
}  // namespace ndv::test
