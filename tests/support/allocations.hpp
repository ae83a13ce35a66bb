// Counting allocations. A program that includes this compiles allocations.cpp too.
#pragma once

#include <concepts>
#include <cstdint>

namespace ndv::test {

/// How often this thread has called operator new.
std::int64_t allocations_so_far();

template <std::invocable Action>
std::int64_t allocations_in(const Action& action) {
  const std::int64_t before = allocations_so_far();
  action();
  return allocations_so_far() - before;
}

}  // namespace ndv::test
