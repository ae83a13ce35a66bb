// Whether an output may be written while an input is read.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ndview/core/layout/layout.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The memory that a view's elements take.
struct Footprint {
  const void* first;
  const Layout& layout;
  index_t element_bytes;
};

/// Whether each element of one is the same element of the other.
inline bool coincide(const Footprint& a, const Footprint& b) {
  if (a.first != b.first || a.element_bytes != b.element_bytes) return false;
  if (a.layout.shape != b.layout.shape) return false;
  for (int axis = 0; axis < a.layout.rank(); ++axis) {
    if (a.layout.extent(axis) > 1 && a.layout.stride(axis) != b.layout.stride(axis)) return false;
  }
  return true;
}

/// Bytes that a view may touch: `length` of them from `start`, and those again at multiples of
/// `period`. A period of 0 is no repetition.
struct ByteRange {
  ByteRange(const Footprint& view, index_t period)
      : start(reinterpret_cast<std::uintptr_t>(view.first)), length(view.element_bytes) {
    for (int axis = 0; axis < view.layout.rank(); ++axis) {
      const index_t steps = view.layout.extent(axis) - 1;
      if (steps == 0) continue;
      const index_t stride = view.layout.stride(axis) * view.element_bytes;
      if (period != 0 && stride % period == 0) continue;
      if (stride < 0) start -= static_cast<std::uintptr_t>(-stride * steps);
      length += magnitude(stride) * steps;
    }
  }

  std::uintptr_t start;
  index_t length;
};

/// Whether two views that span some of the same memory interleave without touching, as the left and
/// right halves of a matrix or its odd and even columns do.
NDVIEW_COLD inline bool interleave(const Footprint& a, const Footprint& b) {
  for (int axis = 0; axis < a.layout.rank(); ++axis) {
    if (a.layout.extent(axis) == 1 || a.layout.stride(axis) == 0) continue;
    const index_t period = magnitude(a.layout.stride(axis)) * a.element_bytes;
    const ByteRange first(a, period);
    const ByteRange second(b, period);
    index_t gap = static_cast<std::intptr_t>(second.start - first.start) % period;
    if (gap < 0) gap += period;
    if (gap >= first.length && second.length <= period - gap) return true;
  }
  return false;
}

/// Whether two non-empty views may share a byte. It errs towards yes.
inline bool may_overlap(const Footprint& a, const Footprint& b) {
  const ByteRange first(a, 0);
  const ByteRange second(b, 0);
  return (second.start - first.start < static_cast<std::uintptr_t>(first.length) ||
          first.start - second.start < static_cast<std::uintptr_t>(second.length)) &&
         !interleave(a, b);
}

/// Whether an operation can write each result over the very element that it came from.
enum class InPlace { allowed, never };

/// Whether writing `out` could change an element of an input before it is read.
NDVIEW_NOINLINE inline bool clobbers(const Footprint& out, std::initializer_list<Footprint> inputs,
                                     InPlace in_place) {
  for (const Footprint& in : inputs) {
    if (in_place == InPlace::allowed && coincide(out, in)) continue;
    if (out.layout.size() > 0 && in.layout.size() > 0 && may_overlap(out, in)) return true;
  }
  return false;
}

/// Refuses an output that repeats an element along an axis, as a broadcast does.
inline void check_distinct(const char* operation, const Layout& out) {
  for (int axis = 0; axis < out.rank(); ++axis) {
    if (out.stride(axis) == 0 && out.extent(axis) > 1 && out.size() != 0) {
      fail(ErrorKind::layout, operation,
           {"the output, of shape ", out.shape, " with strides ", out.strides,
            ", holds several results in one element"});
    }
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
