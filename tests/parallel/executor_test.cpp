#include "ndview/parallel/executor.hpp"

#include <gtest/gtest.h>
#include <new>
#include <stdexcept>

#include <atomic>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

#include "ndview/ops/elementwise/elementwise.hpp"
#include "ndview/ops/ranking/topk.hpp"
#include "ndview/softmax.hpp"
#include "support/errors.hpp"
#include "support/lanes.hpp"

#ifdef _OPENMP
#include "ndview/parallel/openmp.hpp"
#endif

namespace ndv::test {
namespace {

/// Runs the pieces backwards, on whichever of `threads` threads is free, and counts the calls.
Executor racing_executor(int threads, int& calls) {
  return [threads, &calls](index_t count, Task task) {
    ++calls;
    std::atomic<index_t> left = count;
    std::vector<std::thread> team(static_cast<std::size_t>(threads));
    for (std::thread& thread : team) {
      thread = std::thread([&] {
        for (index_t piece = --left; piece >= 0; piece = --left) task(piece);
      });
    }
    for (std::thread& thread : team) thread.join();
  };
}

std::vector<AnyTensor> every_result(const TensorView<float>& x, const Executor& executor) {
  const auto best = topk(x, 2, 1, {.executor = executor});
  const auto least = min_with_index(x, 1, {.executor = executor});
  return {softmax(x, 1, {.executor = executor}),
          log_softmax(x, 1, {.executor = executor}),
          logsumexp(x, 1, {.executor = executor}),
          argmax(x, 1, {.executor = executor}),
          softmax_topk(x, 2, 1, {.executor = executor}).values,
          best.values,
          best.indices,
          least.values,
          least.indices};
}

void expect_same_bits_as_one_thread(const std::vector<Executor>& executors) {
  Random random(1);
  for (const Problem& problem :
       {Problem{{7, 30011, 1}, 1}, Problem{{23003, 9, 1}, 1}, Problem{{1, 21, 10007}, 1},
        Problem{{5, 11, 61, 67}, 1, Arrangement::scrambled}}) {
    const Placed<float> x(problem.shape, problem.arrangement, random);
    for (index_t i = 0, size = problem.size(); i < size; ++i) {
      x[i] = static_cast<float>(random() % 20000) / 1000;
    }
    const std::vector<AnyTensor> wanted = every_result(x.view(), {});
    for (const Executor& executor : executors) {
      const std::vector<AnyTensor> got = every_result(x.view(), executor);
      for (std::size_t i = 0; i < got.size(); ++i) {
        EXPECT_EQ(std::memcmp(got[i].data(), wanted[i].data(),
                              static_cast<std::size_t>(got[i].size_bytes())),
                  0)
            << problem << ", result " << i;
      }
    }
  }
}

TEST(Executor, ResultsDoNotDependOnTheThreads) {
  int calls = 0;
  expect_same_bits_as_one_thread({racing_executor(2, calls), racing_executor(5, calls)});
  EXPECT_EQ(calls, 2 * 4 * 8) << "two executors, four shapes, eight passes";
}

TEST(Executor, SmallInputsStayOnTheCallingThread) {
  int calls = 0;
  every_result(zeros<float>({32, 128, 9}), racing_executor(2, calls));
  EXPECT_EQ(calls, 0);
}

TEST(Executor, KeepsItsCallableAlive) {
  auto pieces = std::make_shared<index_t>(0);
  const std::weak_ptr<index_t> watcher = pieces;
  Executor copy;
  {
    const Executor original = [pieces = std::move(pieces)](index_t count, Task /*task*/) {
      *pieces = count;
    };
    copy = original;
  }
  const auto nothing = [](index_t /*piece*/) {};
  copy(5, Task(nothing));
  EXPECT_EQ(*watcher.lock(), 5);
}

TEST(Executor, StillWorksAfterAMove) {
  const auto pieces = std::make_shared<index_t>(0);
  SoftmaxOptions options{.executor = [pieces](index_t count, Task /*task*/) { *pieces += count; }};
  const SoftmaxOptions moved = std::move(options);
  const auto nothing = [](index_t /*piece*/) {};
  moved.executor(2, Task(nothing));
  options.executor(3, Task(nothing));  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(*pieces, 5);
}

void expect_exceptions_to_reach_the_caller(const Executor& executor) {
  const auto x = zeros<float>({1 << 19});
  x(400'000) = 1;
  const auto refuse_ones = [](float value) { return value == 0 ? value : throw std::bad_alloc(); };
  EXPECT_THROW(elementwise_into(x, {executor}, refuse_ones, x), std::bad_alloc);
  const auto always = [](index_t /*piece*/) { throw std::domain_error("each piece"); };
  EXPECT_THROW(executor(100, Task(always)), std::domain_error);
}

TEST(Executor, PassesExceptionsToTheCaller) {
  int calls = 0;
  expect_exceptions_to_reach_the_caller(racing_executor(3, calls));
  EXPECT_EQ(calls, 2);
}

#ifdef _OPENMP
TEST(OpenMp, PassesExceptionsToTheCaller) {
  expect_exceptions_to_reach_the_caller(openmp_executor(2));
}

TEST(OpenMp, ResultsDoNotDependOnTheThreads) {
  expect_same_bits_as_one_thread({openmp_executor(), openmp_executor(3)});
  EXPECT_ERROR(openmp_executor(-1), argument, "-1");
}
#endif

}  // namespace
}  // namespace ndv::test
