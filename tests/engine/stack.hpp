// Holding the operations to the bound on their use of the stack.
#pragma once

#include <cstddef>
#include <functional>

namespace ndv::test {

/// What docs/operations.md promises of an optimised build. It leaves room on a 64 KB thread.
inline constexpr std::ptrdiff_t most_stack_bytes = 56 << 10;

/// Whether this build and platform let `stack_bytes_used` be held to the bound.
bool measures_stack();

/// Runs `work` on a thread with a stack of `size` bytes, and returns how much of it was touched.
/// Unless it `measures_stack`, it runs `work` on this thread and returns 0.
std::ptrdiff_t stack_bytes_used(std::function<void()> work, std::size_t size = 1 << 20);

}  // namespace ndv::test
