// Staging: a panel whose strides or element type no kernel takes goes through a dense tile.
#pragma once

#include <concepts>
#include <cstring>
#include <type_traits>

#include "ndview/kernels/panel.hpp"
#include "ndview/ops/cast_run.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The type of 4 or 8 bytes that holds every value of `T`, and that kernels compute in.
template <Real T>
using wide_t =
    std::conditional_t<sizeof(T) >= 4, T, std::conditional_t<Floating<T>, float, std::int32_t>>;

inline bool is_dense(const PanelShape& shape, const PanelSteps& steps) {
  return has_contiguous_runs(shape, steps) && has_dense_blocks(shape, steps) &&
         (shape.blocks == 1 || steps.block == shape.block_size());
}

/// Copies between panels of elements of `Bytes` bytes.
template <index_t Bytes>
NDVIEW_NOINLINE void copy_panel(const PanelShape shape, const Panel<void> to,
                                const Panel<const void> from) {
  // The inner loop takes the longer side, unless rows can be copied whole.
  const bool whole_rows = to.steps.lane == 1 && from.steps.lane == 1 && shape.width * Bytes >= 32;
  const bool across = whole_rows || shape.width > shape.length;
  const index_t runs = across ? shape.length : shape.width;
  const index_t count = across ? shape.width : shape.length;
  const auto within = [=](const PanelSteps& steps) {
    return (across ? steps.lane : steps.axis) * Bytes;
  };
  const auto start = [=](const PanelSteps& steps, index_t block, index_t run) {
    return (block * steps.block + run * (across ? steps.axis : steps.lane)) * Bytes;
  };
  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t run = 0; run < runs; ++run) {
      char* const target = static_cast<char*>(to.data) + start(to.steps, block, run);
      const char* const source =
          static_cast<const char*>(from.data) + start(from.steps, block, run);
      if (whole_rows) {
        std::memcpy(target, source, static_cast<std::size_t>(count * Bytes));
        continue;
      }
      for (index_t i = 0; i < count; ++i) {
        std::memcpy(target + i * within(to.steps), source + i * within(from.steps), Bytes);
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
    cast_run(to.data, tile, size);
  } else {
    T narrowed[tile_size<Wide>];
    cast_run(narrowed, tile, size);
    unstage(to, shape, narrowed);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
