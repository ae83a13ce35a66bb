#include "engine/stack.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/operations.hpp"
#include "support/guarded_bytes.hpp"

#if defined(__linux__) && defined(__x86_64__)
#include <pthread.h>
#endif

namespace ndv::test {

// AddressSanitizer pads every array on the stack.
#if defined(__linux__) && defined(__x86_64__) && !defined(NDVIEW_TEST_SANITIZED)
bool measures_stack() { return build_of_operations().is_optimised; }

std::ptrdiff_t stack_bytes_used(std::function<void()> work, std::size_t size) {
  if (!measures_stack()) return work(), 0;
  constexpr std::byte paint{0xA5};
  const GuardedBytes stack(size, false);
  std::fill_n(stack.data(), size, paint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), size);
  const auto start = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return __builtin_frame_address(0);
  };
  pthread_t thread{};
  void* top = nullptr;
  EXPECT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, &top);
  pthread_attr_destroy(&attributes);
  return static_cast<std::byte*>(top) -
         std::find_if(stack.data(), stack.data() + size, [=](std::byte b) { return b != paint; });
}
#else
bool measures_stack() { return false; }

std::ptrdiff_t stack_bytes_used(std::function<void()> work, std::size_t /*size*/) {
  return work(), 0;
}
#endif

}  // namespace ndv::test
