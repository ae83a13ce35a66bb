// The library's one way of splitting work into tasks.
#pragma once

#include <concepts>

#include "ndview/parallel/executor.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The fewest elements that are worth waking a thread for.
inline constexpr index_t grain = 65536;

NDVIEW_NOINLINE inline void run_in_tasks(const Executor& executor, index_t items, index_t elements,
                                         Task work) {
  const index_t per_task = larger(1, divide_up(items, larger(1, elements / grain)));
  const auto run_task = [&](index_t task) {
    for (index_t i = task * per_task; i < smaller((task + 1) * per_task, items); ++i) work(i);
  };
  executor(divide_up(items, per_task), Task(run_task));
}

/// Calls `work(item)` for each of `items`, which are of about one size and together hold
/// `elements`. Consecutive items share a task until it has a `grain` of elements.
template <std::invocable<index_t> Work>
void for_each_in_tasks(const Executor& executor, index_t items, index_t elements,
                       const Work& work) {
  run_in_tasks(executor, items, elements, Task(work));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
