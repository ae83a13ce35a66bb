// Staging: a panel whose strides or element type no kernel takes goes through a dense tile.
#pragma once

#include <cstddef>
#include <cstring>

#include "ndview/core/layout/strided_copy.hpp"
#include "ndview/engine/convert_run.hpp"
#include "ndview/engine/plan.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline bool is_dense(const PanelShape& shape, const PanelSteps& steps) {
  return has_contiguous_runs(shape, steps) && has_dense_blocks(shape, steps) &&
         (shape.blocks == 1 || steps.block == shape.block_size());
}

/// Copies between panels of elements of `Bytes` bytes.
template <index_t Bytes>
NDVIEW_NOINLINE void copy_panel(const PanelShape& shape, const ErasedPanel& to,
                                const ErasedPanel& from) {
  if (is_dense(shape, to.steps) && is_dense(shape, from.steps)) {
    std::memcpy(to.data, from.data,
                static_cast<std::size_t>(shape.blocks * shape.block_size() * Bytes));
    return;
  }
  const Loop<2> blocks{shape.blocks, {{to.steps.block, from.steps.block}}};
  const Loop<2> along{shape.length, {{to.steps.axis, from.steps.axis}}};
  const Loop<2> across{shape.width, {{to.steps.lane, from.steps.lane}}};
  if (shape.width == 1 || shape.length == 1) {
    return copy_matrix<Bytes>(to.data, from.data, blocks, shape.width == 1 ? along : across);
  }
  for (index_t block = 0; block < shape.blocks; ++block) {
    copy_matrix<Bytes>(to.from(block, 0, 0).data, from.from(block, 0, 0).data, along, across);
  }
}

template <class T>
ErasedPanel erased(T* data, const PanelSteps& steps) {
  return {reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data)), steps,
          bytes_of<T>};
}

/// Copies a panel into a dense `tile`, which has room for it, widening each element.
template <class Wide, class T>
NDVIEW_NOINLINE void stage(Wide* tile, const PanelShape& shape, const Panel<const T>& from) {
  const index_t size = shape.blocks * shape.block_size();
  if constexpr (std::same_as<Wide, T>) {
    copy_panel<bytes_of<T>>(shape, erased(tile, dense_steps(shape)), erased(from.data, from.steps));
  } else if (is_dense(shape, from.steps)) {
    convert_run(tile, from.data, size);
  } else {
    T gathered[tile_size<Wide>];
    stage(gathered, shape, from);
    convert_run(tile, gathered, size);
  }
}

/// Copies a dense `tile` of results to a panel, rounding each element.
template <class T, class Wide>
NDVIEW_NOINLINE void unstage(const Panel<T>& to, const PanelShape& shape, const Wide* tile) {
  const index_t size = shape.blocks * shape.block_size();
  if constexpr (std::same_as<Wide, T>) {
    copy_panel<bytes_of<T>>(shape, erased(to.data, to.steps), erased(tile, dense_steps(shape)));
  } else if (is_dense(shape, to.steps)) {
    round_results(to.data, tile, size);
  } else {
    T narrowed[tile_size<Wide>];
    round_results(narrowed, tile, size);
    unstage(to, shape, narrowed);
  }
}

/// Copies a panel of any size to one of wider elements.
template <class Wide, class T>
NDVIEW_NOINLINE void widen_panel(const Panel<Wide>& to, const PanelShape& shape,
                                 const Panel<const T>& from) {
  if (is_dense(shape, to.steps) && is_dense(shape, from.steps)) {
    return convert_run(to.data, from.data, shape.blocks * shape.block_size());
  }
  Wide staged[tile_size<Wide>];
  const PanelShape tile = tile_shape(shape, tile_size<Wide>, INT64_MAX);
  for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& whole) {
    for (index_t row = 0; row < shape.length; row += tile.length) {
      const PanelShape part{whole.blocks, smaller(tile.length, shape.length - row), whole.width};
      stage(staged, part, from.from(block, row, column));
      unstage(to.from(block, row, column), part, staged);
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
