// Takes patches of any strides and element types to the element-wise kernels.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "ndview/engine/staging.hpp"
#include "ndview/ops/elementwise/patches.hpp"
#include "ndview/ops/reduce/fold.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/reduce/kernels.hpp"
#endif

namespace ndv::detail::inline NDVIEW_BUILD {

/// The elements of one tile, and the shortest run that is worth a pass of a kernel's loop.
inline constexpr index_t map_tile_size = 1024;
inline constexpr index_t shortest_vector_run = 64;

/// What a kernel that takes `Narrow` as it is, and all else as `Wide`, sees a `T` as.
template <class Wide, class Narrow, class T>
using seen_t = std::conditional_t<std::same_as<T, Narrow>, Narrow, Wide>;

/// One input of a patch, given to a kernel as it is or through a tile.
template <class Wide, class T>
class MapSource {
 public:
  MapSource(const T* data, index_t row_step, index_t step) : whole_{data, {0, row_step, step}} {}

  [[nodiscard]] bool is_direct() const {
    return std::same_as<Wide, T> && (whole_.steps.lane == 0 || whole_.steps.lane == 1);
  }

  /// The `part` that starts at that element: row by row, or if `as_one_row` all in one.
  VectorOperand operand(index_t row, index_t column, PanelShape part, bool as_one_row) {
    const Panel<const T> from = whole_.from(0, row, column);
    const bool same_rows = from.steps.axis == 0;
    const bool is_constant = from.steps.lane == 0 && (same_rows || !as_one_row);
    if (is_direct() && (!as_one_row || is_constant || is_dense(part, from.steps))) {
      return {from.data, from.steps.axis, is_constant};
    }
    if (is_constant) part.width = 1;
    // What is broadcast stays in the tile.
    if (from.data != staged_ || part.width != staged_width_) stage(tile_, part, from);
    staged_ = from.data;
    staged_width_ = part.width;
    return {tile_, part.width, is_constant};
  }

 private:
  Panel<const T> whole_;
  const T* staged_ = nullptr;
  index_t staged_width_ = 0;
  alignas(cache_line_bytes) Wide tile_[map_tile_size];
};

template <class Written, class Kernel, int N, class R, class... Sources>
void map_tiles(const Kernel& kernel, const Patch<N>& patch, R* out, Sources&&... sources) {
  const Panel<R> whole{out + patch.start.of[0],
                       {0, patch.rows.stride.of[0], patch.run.stride.of[0]}};
  const index_t rows = patch.rows.extent;
  const index_t count = patch.run.extent;
  const bool as_one_row = count < shortest_vector_run && rows > 1;
  const bool writes_directly = std::same_as<Written, R> && whole.steps.lane == 1 &&
                               (!as_one_row || whole.steps.axis == count);
  const bool is_direct = writes_directly && !as_one_row && (sources.is_direct() && ...);
  const index_t width = is_direct ? count : smaller(count, map_tile_size);
  const index_t height = is_direct ? rows : map_tile_size / width;
  alignas(cache_line_bytes) Written tile[map_tile_size];
  for (index_t row = 0; row < rows; row += height) {
    for (index_t column = 0; column < count; column += width) {
      const PanelShape part{1, smaller(height, rows - row), smaller(width, count - column)};
      const Panel<R> to = whole.from(0, row, column);
      kernel(VectorJob{as_one_row ? 1 : part.length,
                       as_one_row ? part.block_size() : part.width,
                       writes_directly ? static_cast<void*>(to.data) : tile,
                       writes_directly ? to.steps.axis : part.width,
                       {sources.operand(row, column, part, as_one_row)...}});
      if (!writes_directly) unstage(to, part, tile);
    }
  }
}

/// Calls `kernel(job)` until the patch is done. The kernel reads and writes `Wide` and `Narrow`.
template <class Wide, class Narrow = bool, class Kernel, int N, class R, class... Ts>
void map_vectors(const Kernel& kernel, const Patch<N>& patch, R* out, const Ts*... in) {
  [&]<int... Each>(std::integer_sequence<int, Each...>) {
    map_tiles<seen_t<Wide, Narrow, R>>(
        kernel, patch, out,
        MapSource<seen_t<Wide, Narrow, Ts>, Ts>(in + patch.start.of[Each + 1],
                                                patch.rows.stride.of[Each + 1],
                                                patch.run.stride.of[Each + 1])...);
  }(std::make_integer_sequence<int, N - 1>());
}

/// The base of a function whose floating-point results come from the kernel for a `Formula`.
template <Formula Which>
struct Vectorised {
  template <int N, Floating R, class... Ts>
  void map_patch(const Patch<N>& patch, R* out, const Ts*... in) const {
    map_vectors<compute_t<R>>(run_formula<Which, compute_t<R>>, patch, out, in...);
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
