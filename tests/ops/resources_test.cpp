// What the `_into` calls promise not to use: the heap, and more than 64 KB of stack.
#include <gtest/gtest.h>

#if defined(__linux__)
#include <pthread.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>

#include "ndview/ops/topk.hpp"
#include "support/allocations.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

/// Calls `use(work)`, where `work` runs every operation, for layouts that between them take every
/// route.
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

#if defined(__linux__)
/// The stack that `work` touches, found by painting a thread's stack first.
std::ptrdiff_t stack_bytes_used(std::function<void()> work) {
  constexpr std::size_t size = 1 << 20;
  constexpr std::byte paint{0xA5};
  const GuardedBytes stack(size, false);
  std::fill_n(stack.data(), size, paint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), size);
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return __builtin_frame_address(0);
  };
  pthread_t thread{};
  void* top = nullptr;
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  pthread_join(thread, &top);
  pthread_attr_destroy(&attributes);
  return static_cast<std::byte*>(top) -
         std::find_if(stack.data(), stack.data() + size, [=](std::byte b) { return b != paint; });
}

TYPED_TEST(Resources, IntoCallsFitIn64KilobytesOfStack) {
#ifdef NDVIEW_TEST_SANITIZED
  GTEST_SKIP() << "the sanitizers pad every frame";
#endif
  if (std::getenv("NDVIEW_TEST_UNOPTIMISED") != nullptr) GTEST_SKIP() << "the bound is for -O2";
  for_every_route<TypeParam>([](const auto& work) {
    work();  // the dynamic linker's first lookups take stack too
    EXPECT_LE(stack_bytes_used(work), 64 * 1024);
  });
}
#endif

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
