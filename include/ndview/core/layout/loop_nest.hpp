// LoopNest: the loops that walk several views of one shape together, as few and as long as can be.
#pragma once

#include <concepts>
#include <utility>

#include "ndview/core/layout/layout.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The shortest row that is worth a loop of its own, and how many shorter ones are walked together.
inline constexpr index_t shortest_run = 8;
inline constexpr index_t rows_per_column_run = 256;

/// An offset or a stride for each of `N` views.
template <int N>
struct Offsets {
  index_t of[N] = {};
};

template <int N>
struct Loop {
  index_t extent = 1;
  Offsets<N> stride;
};

template <int N>
class LoopNest {
 public:
  LoopNest() {}  // NOLINT(modernize-use-equals-default): that would be deleted, for the union

  /// Adds a loop inside the others, or lengthens the innermost if every view can walk the two as
  /// one.
  NDVIEW_INLINE void push(const Loop<N>& loop) {
    if (loop.extent == 1) return;
    const index_t outer =
        depth_ > 0 && continues(loops_[depth_ - 1], loop) ? loops_[--depth_].extent : 1;
    loops_[depth_++] = {outer * loop.extent, loop.stride};
  }

  /// Orders the loops so that the first view is walked as nearly in memory order as it can be.
  void sort() {
    for (int next = 1; next < depth_; ++next) {
      const Loop<N> loop = loops_[next];
      int place = next;
      for (; place > 0 && belongs_outside(loop, loops_[place - 1]); --place) {
        loops_[place] = loops_[place - 1];
      }
      loops_[place] = loop;
    }
  }

  /// Merges each pair of neighbouring loops that every view can walk as one.
  void fuse() {
    const int unfused = std::exchange(depth_, 0);
    for (int next = 0; next < unfused; ++next) push(Loop<N>(loops_[next]));
  }

  [[nodiscard]] int depth() const { return depth_; }

  /// The innermost loop, or one of a single turn if there is none.
  [[nodiscard]] Loop<N> innermost() const { return depth_ > 0 ? loops_[depth_ - 1] : Loop<N>(); }

  /// Removes and returns `innermost()`.
  Loop<N> pop() { return depth_ > 0 ? loops_[--depth_] : Loop<N>(); }

  /// The turns of all the loops together.
  [[nodiscard]] index_t turns() const {
    index_t count = 1;
    for (int level = 0; level < depth_; ++level) count *= loops_[level].extent;
    return count;
  }

  /// Where each view is at turn `turn`.
  [[nodiscard]] NDVIEW_INLINE Offsets<N> offsets_at(index_t turn) const {
    Offsets<N> offsets;
    for (int level = depth_ - 1; level >= 0; --level) {
      const Loop<N>& loop = loops_[level];
      const index_t position = level == 0 ? turn : turn % loop.extent;
      if (level > 0) turn /= loop.extent;
      for (int view = 0; view < N; ++view) offsets.of[view] += position * loop.stride.of[view];
    }
    return offsets;
  }

  /// Calls `body(offsets)` for every turn, in order.
  template <std::invocable<Offsets<N>> Body>
  void for_each(Body&& body) const {
    index_t positions[max_rank] = {};
    Offsets<N> offsets;
    for (index_t left = turns(); left > 0; --left) {
      body(offsets);
      for (int level = depth_ - 1; level >= 0; --level) {
        const Loop<N>& loop = loops_[level];
        const bool wraps = ++positions[level] == loop.extent;
        const index_t steps = wraps ? 1 - loop.extent : 1;
        for (int view = 0; view < N; ++view) offsets.of[view] += steps * loop.stride.of[view];
        if (!wraps) break;
        positions[level] = 0;
      }
    }
  }

 private:
  /// A loop that stands still in the first view goes outermost.
  static bool belongs_outside(const Loop<N>& loop, const Loop<N>& other) {
    const index_t stride = magnitude(loop.stride.of[0]);
    const index_t other_stride = magnitude(other.stride.of[0]);
    return other_stride != 0 && (stride == 0 || stride > other_stride);
  }

  static bool continues(const Loop<N>& outer, const Loop<N>& inner) {
    for (int view = 0; view < N; ++view) {
      const index_t stride = inner.stride.of[view];
      if (outer.stride.of[view] - stride != (inner.extent - 1) * stride) return false;
    }
    return true;
  }

  // Left uninitialised past `depth_`: clearing it would double the fixed cost of a small operation.
  union {
    Loop<N> loops_[max_rank];
  };
  int depth_ = 0;
};

/// One loop for each axis of layouts that have the same shape, in row-major order.
template <std::same_as<Layout>... Others>
LoopNest<1 + sizeof...(Others)> loops_over(const Layout& first, const Others&... others) {
  LoopNest<1 + sizeof...(Others)> nest;
  for (int axis = 0; axis < first.rank(); ++axis) {
    nest.push({first.extent(axis), {{first.stride(axis), others.stride(axis)...}}});
  }
  return nest;
}

/// Calls `body(offsets, run)` for runs that cover a matrix. A run is a row, unless rows are as
/// short as a pixel or a box: then it goes down a column, for as many rows as stay in the cache.
template <int N, std::invocable<Offsets<N>, Loop<N>> Body>
NDVIEW_INLINE void for_each_long_run(const Loop<N>& rows, const Loop<N>& row, Body&& body) {
  const bool goes_down = row.extent < shortest_run && rows.extent > row.extent;
  const index_t height = goes_down ? rows_per_column_run : rows.extent;
  for (index_t first = 0; first < rows.extent; first += height) {
    const Loop<N> down{smaller(height, rows.extent - first), rows.stride};
    const Loop<N> outer = goes_down ? row : down;
    const Loop<N> run = goes_down ? down : row;
    for (index_t turn = 0; turn < outer.extent; ++turn) {
      Offsets<N> offsets;
      for (int view = 0; view < N; ++view) {
        offsets.of[view] = first * rows.stride.of[view] + turn * outer.stride.of[view];
      }
      body(offsets, run);
    }
  }
}

/// Calls `body(offsets, run)` for evenly spaced runs that cover layouts of one shape, roughly in
/// the memory order of the first.
template <class Body, std::same_as<Layout>... Others>
void for_each_run(Body&& body, const Layout& first, const Others&... others) {
  constexpr int views = 1 + sizeof...(Others);
  if (first.size() == 0) return;
  auto nest = loops_over(first, others...);
  nest.sort();
  nest.fuse();
  const auto row = nest.pop();
  const auto rows = nest.pop();
  nest.for_each([&](const Offsets<views>& start) {
    for_each_long_run(rows, row, [&](Offsets<views> offsets, const Loop<views>& run) {
      for (int view = 0; view < views; ++view) offsets.of[view] += start.of[view];
      body(offsets, run);
    });
  });
}

/// If `length` is 2, 3 or 4, calls `body` with it as a `std::integral_constant` and returns true.
template <class Body>
NDVIEW_INLINE bool with_short_length(index_t length, const Body& body) {
  if (length == 2) body(std::integral_constant<index_t, 2>());
  if (length == 3) body(std::integral_constant<index_t, 3>());
  if (length == 4) body(std::integral_constant<index_t, 4>());
  return length >= 2 && length <= 4;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
