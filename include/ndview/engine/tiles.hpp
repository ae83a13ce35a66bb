// Cutting a panel into parts that fit a tile.
#pragma once

#include <concepts>

#include "ndview/engine/panel.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The widest that a tile is when its lanes are shorter than the panel's.
inline constexpr index_t most_split_lanes = 64;

/// The largest part of `shape` with at most `elements` elements and `lanes` lanes. Its lanes are
/// shorter than the panel's only if not even `fewest` whole ones, 16 or more, would fit.
inline PanelShape tile_shape(const PanelShape& shape, index_t elements, index_t lanes,
                             index_t fewest = 16) {
  constexpr index_t vector = 16;
  const index_t fitting = smaller(elements / shape.length, lanes);
  if (fitting >= shape.width) {
    const index_t blocks = fitting / shape.width;
    return {blocks > vector ? blocks / vector * vector : blocks, shape.length, shape.width};
  }
  if (fitting >= fewest) return {1, shape.length, fitting / vector * vector};
  const index_t width = smaller(shape.width, most_split_lanes);
  return {1, elements / width, width};
}

/// A part of `shape` that stays in the second-level cache between two passes, or else as few whole
/// lanes as keep vectors busy. One for the first level would take too long to set up.
inline PanelShape cached_part(const PanelShape& shape, index_t element_bytes) {
  const index_t elements = 8 * tile_bytes / element_bytes;
  return tile_shape(shape, larger(elements, shape.length * smaller(shape.width, most_split_lanes)),
                    INT64_MAX);
}

/// Calls `visit(block, column, part)` for each part of `shape` that has the blocks and the width of
/// `tile`, or less at the edges. Lanes are left whole.
template <std::invocable<index_t, index_t, const PanelShape&> Visit>
void for_each_part(const PanelShape& shape, const PanelShape& tile, const Visit& visit) {
  for (index_t block = 0; block < shape.blocks; block += tile.blocks) {
    for (index_t column = 0; column < shape.width; column += tile.width) {
      visit(block, column,
            PanelShape{smaller(tile.blocks, shape.blocks - block), shape.length,
                       smaller(tile.width, shape.width - column)});
    }
  }
}

/// Calls `visit(lane, block, column)` for each lane, block by block.
template <std::invocable<index_t, index_t, index_t> Visit>
void for_each_lane(const PanelShape& shape, const Visit& visit) {
  if (shape.width == 1) {
    for (index_t block = 0; block < shape.blocks; ++block) visit(block, block, 0);
    return;
  }
  for (index_t block = 0, lane = 0; block < shape.blocks; ++block) {
    for (index_t column = 0; column < shape.width; ++column) visit(lane++, block, column);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
