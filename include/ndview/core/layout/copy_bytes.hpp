// Copying between two layouts, a matrix at a time.
#pragma once

#include <utility>

#include "ndview/core/layout/strided_copy.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// A copy as a matrix that is repeated. Along a row the target is closest packed. From row to row
/// the source is, if that is another axis; the matrix is then cut into tiles, so that each cache
/// line is fetched once.
struct CopyLoops {
  NDVIEW_NOINLINE CopyLoops(const Layout& to, const Layout& from, index_t tile) {
    LoopNest<2> all = loops_over(to, from);
    all.sort();
    all.fuse();
    row = all.pop();
    rows = all.pop();
    const auto is_closer = [](const Loop<2>& loop, const Loop<2>& other) {
      return loop.stride.of[1] != 0 && magnitude(loop.stride.of[1]) < magnitude(other.stride.of[1]);
    };
    while (all.depth() > 0) {
      Loop<2> next = all.pop();
      if (is_closer(next, is_closer(rows, row) ? rows : row)) std::swap(next, rows);
      repeats.push(next);
    }
    repeats.sort();

    // A tile that is short one way, as across the channels of an image, is long the other.
    constexpr index_t side = 32;
    height =
        is_closer(rows, row) ? smaller(rows.extent, tile / smaller(row.extent, side)) : rows.extent;
    width = is_closer(rows, row) ? smaller(row.extent, tile / height) : row.extent;
  }

  Loop<2> row;
  Loop<2> rows;
  LoopNest<2> repeats;
  index_t height;
  index_t width;
};

template <index_t Bytes>
void copy_bytes(void* out, const Layout& to, const void* in, const Layout& from) {
  if (to.size() == 0) return;
  const CopyLoops loops(to, from, 8192 / Bytes);
  loops.repeats.for_each([&](Offsets<2> at) {
    for (index_t top = 0; top < loops.rows.extent; top += loops.height) {
      for (index_t left = 0; left < loops.row.extent; left += loops.width) {
        const auto start = [&](int view) {
          return (at.of[view] + top * loops.rows.stride.of[view] +
                  left * loops.row.stride.of[view]) *
                 Bytes;
        };
        copy_matrix<Bytes>(static_cast<std::byte*>(out) + start(0),
                           static_cast<const std::byte*>(in) + start(1),
                           {smaller(loops.height, loops.rows.extent - top), loops.rows.stride},
                           {smaller(loops.width, loops.row.extent - left), loops.row.stride});
      }
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
