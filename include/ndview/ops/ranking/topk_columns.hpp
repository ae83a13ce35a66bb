// top-k of many lanes at once, for a small k or short lanes: they become the columns of a tile.
#pragma once

#include <cstring>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/ranking/argmax_kernels.hpp"
#include "ndview/ops/ranking/positions.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The best `k` so far of each lane: for each vector of lanes in turn, `k` vectors, best first. A
/// key is an element's bits, xor `flip`.
template <VectorElement K>
struct Leaders {
  index_t k;
  BitsOf<K> flip;
  K* keys;
  BitsOf<K>* row_numbers;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/ranking/topk_columns.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most leaders of all lanes together, and so the largest k, with one vector of lanes.
inline constexpr index_t most_leaders = 1024;
inline constexpr index_t most_leaders_per_lane = most_leaders / 16;

/// Whether insertion, which takes `k` steps for an element, is quicker than searching each lane.
inline bool prefers_columns(const PanelShape& shape, const PanelSteps& steps, index_t k) {
  if (shape.lane_count() < 8 || k > most_leaders_per_lane || shape.length > INT32_MAX) return false;
  if (steps.axis == 1) return shape.length <= 96 && shape.length * k <= 1024;
  return shape.length <= 128 || k <= 16;
}

/// The kernels take the lanes where they are if they can. Otherwise the lanes of all the blocks are
/// copied side by side into a tile, and so are the results on their way out.
template <Real T>
class ColumnTopk {
  using Wide = staged_t<T>;
  using K = std::conditional_t<Floating<T>, Wide, BitsOf<Wide>>;

 public:
  /// The largest part of the panel that `run` takes.
  static PanelShape part_shape(const AxisPanel& panel, index_t k) {
    const index_t lanes = smaller(most_leaders / k & -16, 256);
    const auto [blocks, length, width] = panel.shape;
    return {larger(1, lanes / (is_direct(panel) ? round_up(width, 16) : width)), length,
            smaller(width, lanes)};
  }

  /// Writes nothing, and returns false, if there is a NaN.
  NDVIEW_NOINLINE static bool run(const AxisPanel& part, index_t k, bool largest) {
    alignas(cache_line_bytes) K keys[most_leaders];
    alignas(cache_line_bytes) BitsOf<K> row_numbers[most_leaders];
    const Leaders<K> leaders{k, flip(largest), keys, row_numbers};
    if (is_direct(part)) {
      if (NDVIEW_DISPATCH(add_rows<K>)(leaders, part.shape, part.in.as<const K>(), 0)) return false;
      NDVIEW_DISPATCH(write_leaders<K>)(leaders, part.shape, part.values.as<K>(),
                                        part.indices.as<index_t>());
      return true;
    }
    if (add_through_tile(leaders, part)) return false;
    write_through_tile(leaders, part);
    return true;
  }

 private:
  static BitsOf<K> flip(bool largest) {
    if constexpr (Floating<T>) {
      return largest ? 0 : lowest_value<BitsOf<K>>;
    } else {
      return integer_flip<Wide>(largest);
    }
  }

  /// Narrower blocks would leave too much of each vector idle. Short lanes lose more by the copies.
  static bool is_direct(const AxisPanel& panel) {
    const index_t narrowest = panel.shape.length < 16 ? 7 : 11;
    return std::same_as<T, Wide> && panel.shape.width >= narrowest && panel.in.steps.lane == 1 &&
           panel.values.steps.lane == 1 && panel.indices.steps.lane == 1 &&
           panel.indices.element_bytes == bytes_of<index_t>;
  }

  template <class U>
  static ErasedPanel as_tile(U* data, const PanelShape& shape) {
    return erased(data, {shape.width, shape.lane_count(), 1});
  }

  template <index_t Bytes>
  static void copy_rows(PanelShape shape, index_t rows, ErasedPanel to, ErasedPanel from) {
    shape.length = rows;
    if (shape.blocks > rows) {
      // Fewer and longer copies.
      std::swap(shape.blocks, shape.length);
      std::swap(to.steps.block, to.steps.axis);
      std::swap(from.steps.block, from.steps.axis);
    }
    // Runs of four elements have a quick loop of their own. The last overlaps the one before.
    const index_t width = shape.width;
    if (width > 4 && width < 16) shape.width = 4;
    for (index_t next = 0; next < width; next += shape.width) {
      const index_t column = smaller(next, width - shape.width);
      copy_panel<Bytes>(shape, to.from(0, 0, column), from.from(0, 0, column));
    }
  }

  /// Returns whether there was a NaN.
  NDVIEW_NOINLINE static bool add_through_tile(const Leaders<K>& leaders, const AxisPanel& part) {
    constexpr index_t capacity = tile_size<Wide> / 2;
    alignas(cache_line_bytes) Wide tile[capacity];
    T narrow[std::same_as<T, Wide> ? 1 : capacity];
    T* const gathered = std::same_as<T, Wide> ? reinterpret_cast<T*>(tile) : narrow;
    const index_t lanes = part.shape.lane_count();
    for (index_t first = 0, rows = 0; first < part.shape.length; first += rows) {
      rows = smaller(capacity / lanes, part.shape.length - first);
      copy_rows<bytes_of<T>>(part.shape, rows, as_tile(gathered, part.shape),
                             part.in.from(0, first, 0));
      if constexpr (!std::same_as<T, Wide>) convert_run(tile, gathered, rows * lanes);
      const Panel<const K> staged{reinterpret_cast<const K*>(tile), {0, lanes, 1}};
      if (NDVIEW_DISPATCH(add_rows<K>)(leaders, {1, rows, lanes}, staged, first)) return true;
    }
    return false;
  }

  NDVIEW_NOINLINE static void write_through_tile(const Leaders<K>& leaders, const AxisPanel& part) {
    const PanelShape& shape = part.shape;
    const index_t k = leaders.k;
    const index_t lanes = shape.lane_count();
    alignas(cache_line_bytes) K values[most_leaders];
    alignas(cache_line_bytes) index_t positions[most_leaders];
    NDVIEW_DISPATCH(write_leaders<K>)(leaders, {1, k, lanes}, {values, {0, lanes, 1}},
                                      {positions, {0, lanes, 1}});
    if constexpr (std::same_as<T, Wide>) {
      copy_rows<bytes_of<T>>(shape, k, part.values, as_tile(values, shape));
    } else {
      T narrow[most_leaders];
      round_results(narrow, values, k * lanes);
      copy_rows<bytes_of<T>>(shape, k, part.values, as_tile(narrow, shape));
    }
    if (part.indices.element_bytes == bytes_of<index_t>) {
      return copy_rows<bytes_of<index_t>>(shape, k, part.indices, as_tile(positions, shape));
    }
    for (index_t row = 0; row < k; ++row)
      store_positions(part.indices.from(0, row, 0), shape, positions + row * lanes);
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
