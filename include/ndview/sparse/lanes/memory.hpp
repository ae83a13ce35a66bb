// Memory for arrays that are large and written out of order, where page faults outweigh the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "ndview/core/view/allocate.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline constexpr index_t large_array_bytes = index_t{4} << 20;

/// Asks for huge pages, as NumPy does. It is only a hint, so a refusal changes nothing.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] index_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (bytes < large_array_bytes) return;
  constexpr std::uintptr_t largest_page = 1 << 16;
  const std::uintptr_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % largest_page;
  const std::uintptr_t length = (static_cast<std::uintptr_t>(bytes) - skipped) & -largest_page;
  ::madvise(static_cast<std::byte*>(memory) + skipped, length, MADV_HUGEPAGE);
#endif
}

/// `allocate`, with huge pages for a large array.
template <class T>
Tensor<T> allocate_array(const char* operation, const Shape& shape) {
  Tensor<T> array = allocate<T>(operation, shape);
  prefer_huge_pages(array.data(), array.size_bytes());
  return array;
}

/// As `zeros`. A large array comes from `calloc`, whose fresh pages need no clearing.
template <class T>
Tensor<T> allocate_zeroed_array(const char* operation, const Shape& shape) {
  const index_t bytes = checked_size(operation, shape, bytes_of<T>) * bytes_of<T>;
  if (bytes < large_array_bytes) return zeros<T>(shape);
  // The largest lie wholly in huge pages. The slack around them is never touched.
  const std::uintptr_t alignment = bytes < 8 * large_array_bytes ? 64 : 2 << 20;
  const std::uintptr_t length = static_cast<std::uintptr_t>(bytes) + 3 * alignment;
  void* const memory = std::calloc(length, 1);
  if (memory == nullptr) return zeros<T>(shape);  // which runs out of memory in the usual way
  const Owner owner(memory, [](void* block) { std::free(block); });
  prefer_huge_pages(memory, static_cast<index_t>(length));
  const std::uintptr_t skipped = alignment - reinterpret_cast<std::uintptr_t>(memory) % alignment;
  T* const first = reinterpret_cast<T*>(static_cast<std::byte*>(memory) + skipped);
  return {TensorView<T>(first, shape), owner};
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
