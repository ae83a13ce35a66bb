// Addresses that may lie outside an array, and prefetching.
#pragma once

#include <cstdint>

#include "ndview/core/config.hpp"

#if NDVIEW_X86_64
#include <xmmintrin.h>
#endif

namespace ndv::detail::inline NDVIEW_BUILD {

/// `pointer + distance`, for where that may leave the array: a loop's last step, or a prefetch.
template <class T>
NDVIEW_INLINE T* offset_unchecked(T* pointer, index_t distance) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>(reinterpret_cast<std::uintptr_t>(pointer) +
                              static_cast<std::uintptr_t>(distance) * sizeof(T));
}

/// `to - from`, for pointers into different arrays.
template <class T>
NDVIEW_INLINE index_t distance(const T* from, const T* to) {
  return static_cast<std::intptr_t>(reinterpret_cast<std::uintptr_t>(to) -
                                    reinterpret_cast<std::uintptr_t>(from)) /
         bytes_of<T>;
}

/// How many elements `pointer` lies past a multiple of `bytes`.
template <class T>
NDVIEW_INLINE index_t misalignment(const T* pointer, std::uintptr_t bytes) {
  return static_cast<index_t>(reinterpret_cast<std::uintptr_t>(pointer) % bytes / sizeof(T));
}

/// Asks for the cache line `ahead` elements past `from`, which need not exist: a hint never faults.
template <class T>
NDVIEW_INLINE void prefetch(const T* from, index_t ahead = 0) {
  [[maybe_unused]] const auto* const line =
      reinterpret_cast<const char*>(offset_unchecked(from, ahead));
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(line);
#elif NDVIEW_X86_64
  _mm_prefetch(line, _MM_HINT_T0);
#endif
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
