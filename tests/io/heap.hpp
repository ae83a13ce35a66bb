// Measuring the heap in bytes. A program that includes this compiles heap.cpp too.
#pragma once

#include <cstdint>

namespace ndv::test {

/// The bytes that this thread has had from operator new.
struct HeapUse {
  /// Those not yet given back.
  std::int64_t live = 0;
  std::int64_t total = 0;
};

HeapUse heap_use();

}  // namespace ndv::test
