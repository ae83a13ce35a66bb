// Staging: a panel whose strides or element type no kernel takes goes through a dense tile.
#pragma once

#include <concepts>
#include <cstring>
#include <type_traits>

#include "ndview/engine/convert_run.hpp"
#include "ndview/engine/panel.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline bool is_dense(const PanelShape& shape, const PanelSteps& steps) {
  return has_contiguous_runs(shape, steps) && has_dense_blocks(shape, steps) &&
         (shape.blocks == 1 || steps.block == shape.block_size());
}

/// Copies `count` elements of `Bytes` bytes; the steps are in bytes.
template <index_t Bytes>
NDVIEW_INLINE void copy_spaced(char* to, index_t to_step, const char* from, index_t from_step,
                               index_t count) {
  index_t i = 0;
  for (; i + 2 <= count; i += 2) {
    char pair[2][Bytes];
    std::memcpy(pair[0], from + i * from_step, Bytes);
    std::memcpy(pair[1], from + (i + 1) * from_step, Bytes);
    std::memcpy(to + i * to_step, pair[0], Bytes);
    std::memcpy(to + (i + 1) * to_step, pair[1], Bytes);
  }
  if (i < count) std::memcpy(to + i * to_step, from + i * from_step, Bytes);
}

/// Copies between panels of elements of `Bytes` bytes.
template <index_t Bytes>
NDVIEW_NOINLINE void copy_panel(const PanelShape& shape, const Panel<void>& to,
                                const Panel<const void>& from) {
  // The inner loop takes the longer side, unless rows can be copied whole.
  const bool whole_rows = to.steps.lane == 1 && from.steps.lane == 1 && shape.width * Bytes >= 32;
  const bool across = whole_rows || shape.width > shape.length;
  const auto in_bytes = [=](const PanelSteps& steps) {
    return PanelSteps{steps.block * Bytes, (across ? steps.axis : steps.lane) * Bytes,
                      (across ? steps.lane : steps.axis) * Bytes};
  };
  const Panel<char> target{static_cast<char*>(to.data), in_bytes(to.steps)};
  const Panel<const char> source{static_cast<const char*>(from.data), in_bytes(from.steps)};
  const auto [blocks, runs, count] =
      across ? shape : PanelShape{shape.blocks, shape.width, shape.length};
  for (index_t block = 0; block < blocks; ++block) {
    for (index_t run = 0; run < runs; ++run) {
      if (whole_rows) {
        std::memcpy(target.at(block, run), source.at(block, run),
                    static_cast<std::size_t>(count * Bytes));
      } else {
        copy_spaced<Bytes>(target.at(block, run), target.steps.lane, source.at(block, run),
                           source.steps.lane, count);
      }
    }
  }
}

/// Copies a panel into a dense `tile`, which has room for it, widening each element.
template <class Wide, class T>
NDVIEW_NOINLINE void stage(Wide* tile, const PanelShape& shape, const Panel<const T>& from) {
  const index_t size = shape.blocks * shape.block_size();
  if constexpr (std::same_as<Wide, T>) {
    copy_panel<bytes_of<T>>(shape, {tile, dense_steps(shape)}, {from.data, from.steps});
  } else if (is_dense(shape, from.steps)) {
    cast_run(tile, from.data, size);
  } else {
    T gathered[tile_size<Wide>];
    stage(gathered, shape, from);
    cast_run(tile, gathered, size);
  }
}

/// The way back.
template <class T, class Wide>
NDVIEW_NOINLINE void unstage(const Panel<T>& to, const PanelShape& shape, const Wide* tile) {
  const index_t size = shape.blocks * shape.block_size();
  if constexpr (std::same_as<Wide, T>) {
    copy_panel<bytes_of<T>>(shape, {to.data, to.steps}, {tile, dense_steps(shape)});
  } else if (is_dense(shape, to.steps)) {
    round_results(to.data, tile, size);
  } else {
    T narrowed[tile_size<Wide>];
    round_results(narrowed, tile, size);
    unstage(to, shape, narrowed);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
