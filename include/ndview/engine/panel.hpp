// A panel: the piece of a tensor that a kernel works on.
#pragma once

#include "ndview/core/config.hpp"

namespace ndv::detail {

/// `blocks` matrices of `length` rows and `width` columns. Each column is one lane of the
/// operation, so a batch of contiguous lanes is `blocks` matrices of width 1. No count is 0.
struct PanelShape {
  index_t blocks;
  index_t length;
  index_t width;

  [[nodiscard]] index_t block_size() const { return length * width; }
  [[nodiscard]] index_t lane_count() const { return blocks * width; }
};

/// The distance, in elements, to the next block, the next element of a lane, and the next lane.
struct PanelSteps {
  index_t block;
  index_t axis;
  index_t lane;
};

template <class T>
struct Panel {
  T* data;
  PanelSteps steps;

  [[nodiscard]] T* at(index_t block, index_t row = 0, index_t column = 0) const {
    return data + (block * steps.block + row * steps.axis + column * steps.lane);
  }

  /// The panel that starts at that element.
  [[nodiscard]] Panel from(index_t block, index_t row, index_t column) const {
    return {at(block, row, column), steps};
  }
};

inline PanelSteps dense_steps(const PanelShape& shape) {
  return {shape.block_size(), shape.width, 1};
}

/// Whether a vector load can run along each lane (at width 1) or across the lanes.
inline bool has_contiguous_runs(const PanelShape& shape, const PanelSteps& steps) {
  return shape.width == 1 ? shape.length == 1 || steps.axis == 1 : steps.lane == 1;
}

/// Whether each block is one contiguous run, given that it `has_contiguous_runs`.
inline bool has_dense_blocks(const PanelShape& shape, const PanelSteps& steps) {
  return shape.length == 1 || steps.axis == shape.width;
}

/// A run of this many bytes fills a vector on every target.
inline constexpr index_t widest_vector_bytes = 64;

/// The size of a buffer on the stack: small enough to stay in the first-level cache beside the
/// data.
inline constexpr index_t tile_bytes = 16384;

template <class T>
inline constexpr index_t tile_size = tile_bytes / sizeof(T);

}  // namespace ndv::detail
