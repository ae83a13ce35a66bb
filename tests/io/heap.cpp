// Replaces the global operator new with one that records sizes.
#include "io/heap.hpp"

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace {

thread_local ndv::test::HeapUse use;

/// Stands just before the memory that is handed out.
struct Record {
  void* block;
  std::size_t bytes;
};

void* take(std::size_t bytes, std::size_t alignment) {
  std::size_t room = bytes + alignment;
  void* const block = std::malloc(sizeof(Record) + room);
  if (block == nullptr) std::abort();
  void* memory = static_cast<Record*>(block) + 1;
  std::align(alignment, bytes, memory, room);
  static_cast<Record*>(memory)[-1] = {block, bytes};
  use.live += static_cast<std::int64_t>(bytes);
  use.total += static_cast<std::int64_t>(bytes);
  return memory;
}

void give_back(void* memory) {
  if (memory == nullptr) return;
  const Record record = static_cast<Record*>(memory)[-1];
  use.live -= static_cast<std::int64_t>(record.bytes);
  std::free(record.block);
}

}  // namespace

ndv::test::HeapUse ndv::test::heap_use() { return use; }

void* operator new(std::size_t bytes) { return take(bytes, __STDCPP_DEFAULT_NEW_ALIGNMENT__); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  return take(bytes, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return take(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::align_val_t /*unused*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*unused*/) noexcept {
  give_back(memory);
}
