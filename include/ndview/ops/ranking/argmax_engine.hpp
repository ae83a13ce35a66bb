// The engine of argmax, argmin, max_with_index and min_with_index.
#pragma once

#include <cstring>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/ranking/argmax_kernels.hpp"
#include "ndview/ops/ranking/positions.hpp"
#include "ndview/simd/float_mode.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// The longest single row that goes to a kernel with nothing set up.
inline constexpr index_t longest_short_row_bytes = 2048;

template <Rankable T, bool Largest>
NDVIEW_INLINE auto argmax_order() {
  if constexpr (VectorFloat<T>) {
    return NumberOrder<T, Largest>();
  } else {
    return bits_order<T>(Largest, true);
  }
}

/// Takes panels of any strides and real type to the kernels.
template <Real T, bool Largest>
class ArgmaxEngine {
 public:
  explicit ArgmaxEngine(bool select_last) : select_last_(select_last) {}

  /// Writes the position of the best element of each lane, block by block.
  void find(const PanelShape& shape, const Panel<const T>& in, index_t* positions) const {
    if (shape.length == 1) {
      std::memset(positions, 0, static_cast<std::size_t>(shape.lane_count()) * sizeof(index_t));
      return;
    }
    if constexpr (Rankable<T>) {
      if (argmax_takes(shape, in.steps, bytes_of<T>)) return find_directly(shape, in, positions);
    }
    if constexpr (Rankable<T> && sizeof(T) < 4) {
      if (repays_padding(shape)) return find_padded(shape, in, positions);
    }
    find_staged(shape, in, positions);
  }

 private:
  using Wide = staged_t<T>;

  /// Half a tile, because the kernel may put a whole one on the stack below it.
  static constexpr index_t staged_size = tile_size<Wide> / 2;

  template <Rankable U>
  void find_directly(const PanelShape& shape, const Panel<const U>& in, index_t* positions,
                     bool is_padded = false) const {
    using Order = decltype(argmax_order<U, Largest>());
    const auto* const keys = reinterpret_cast<const typename Order::Key*>(in.data);
    const ArgmaxJob<Order> job{
        argmax_order<U, Largest>(), shape, {keys, in.steps}, select_last_, positions, is_padded};
    if (NDVIEW_DISPATCH(argmax_panel<Order>)(job)) point_at_nans(shape, in, positions);
  }

  /// Leaving NaN to this slow second look keeps it out of the kernels' inner loops.
  template <Rankable U>
  NDVIEW_COLD void point_at_nans(const PanelShape& shape, const Panel<const U>& in,
                                 index_t* positions) const {
    for (index_t block = 0; block < shape.blocks; ++block) {
      for (index_t step = 0; step < shape.length; ++step) {
        const index_t row = select_last_ ? step : shape.length - 1 - step;
        for (index_t column = 0; column < shape.width; ++column) {
          if (is_nan(*in.at(block, row, column))) positions[block * shape.width + column] = row;
        }
      }
    }
  }

  /// Very narrow blocks are quicker widened. The kernels number a padded block's rows in 8 bits.
  static bool repays_padding(const PanelShape& shape) {
    return shape.width >= 6 && shape.length <= 256 && shape.block_size() <= tile_size<T>;
  }

  /// Copies blocks of narrow elements, as they are, to a tile that the kernels may read past.
  NDVIEW_NOINLINE void find_padded(const PanelShape& shape, const Panel<const T>& in,
                                   index_t* positions) const {
    alignas(cache_line_bytes) T tile[tile_size<T> + widest_vector_bytes];
    const PanelShape most{tile_size<T> / shape.block_size(), shape.length, shape.width};
    for_each_part(shape, most, [&](index_t block, index_t /*column*/, const PanelShape& part) {
      stage(tile, part, in.from(block, 0, 0));
      std::memset(static_cast<void*>(tile + part.blocks * part.block_size()), 0,
                  widest_vector_bytes);
      find_directly<T>(part, {tile, dense_steps(part)}, positions + block * shape.width, true);
    });
  }

  NDVIEW_NOINLINE void find_staged(const PanelShape& shape, const Panel<const T>& in,
                                   index_t* positions) const {
    const PanelShape tile = tile_shape(shape, staged_size, INT64_MAX);
    const auto order = bits_order<Wide>(Largest, true);
    alignas(cache_line_bytes) Wide staged[staged_size];
    index_t candidates[most_split_lanes];
    BitsOf<Wide> best_keys[most_split_lanes] = {};

    for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& part) {
      index_t* const best_so_far = positions + block * shape.width + column;
      const bool is_split = tile.length < part.length;
      for (index_t row = 0; row < part.length; row += tile.length) {
        const PanelShape chunk{part.blocks, smaller(tile.length, part.length - row), part.width};
        stage(staged, chunk, in.from(block, row, column));
        find_directly<Wide>(chunk, {staged, dense_steps(chunk)},
                            is_split ? candidates : best_so_far);
        for (index_t c = 0; is_split && c < part.width; ++c) {
          const auto key =
              order.key(bit_cast<BitsOf<Wide>>(staged[candidates[c] * part.width + c]));
          if (row == 0 || key > best_keys[c] || (select_last_ && key == best_keys[c])) {
            best_keys[c] = key;
            best_so_far[c] = row + candidates[c];
          }
        }
      }
    });
  }

  bool select_last_;
};

inline constexpr index_t most_buffered_positions = 512;

/// For indices that are not dense 64-bit integers, and for values: a few lanes at a time, so that
/// the elements to pick are still in the cache.
template <class T, bool Largest>
NDVIEW_NOINLINE void argmax_through_buffer(const ArgmaxEngine<T, Largest>& engine,
                                           const AxisPanel& panel) {
  const auto in = panel.in.as<const T>();
  index_t positions[most_buffered_positions];
  const auto find = [&](index_t block, index_t column, const PanelShape& part) {
    const Panel<const T> source = in.from(block, 0, column);
    engine.find(part, source, positions);
    store_positions(panel.indices.from(block, 0, column), part, positions);
    if (panel.values.data == nullptr) return;
    const auto values = panel.values.as<T>().from(block, 0, column);
    for_each_lane(part, [&](index_t lane, index_t b, index_t c) {
      copy_element(values.at(b, 0, c), source.at(b, positions[lane], c));
    });
  };
  for_each_part(panel.shape, tile_shape(panel.shape, INT64_MAX, most_buffered_positions), find);
}

template <class T, bool Largest>
NDVIEW_INLINE_IF_HEADER_ONLY index_t try_argmax_row([[maybe_unused]] const T* in,
                                                    [[maybe_unused]] index_t length) {
  if constexpr (sizeof(T) >= 4) {
    using Order = decltype(argmax_order<T, Largest>());
    if (length <= longest_short_row_bytes / bytes_of<T>) {
      return NDVIEW_KERNELS(argmax_of_short_row<Order>)[target_for_run(length * bytes_of<T>)](
          argmax_order<T, Largest>(), reinterpret_cast<const typename Order::Key*>(in), length);
    }
  }
  return -1;
}

template <class T, bool Largest>
NDVIEW_NOINLINE index_t run_argmax_row(const T* in, index_t length) {
  const FloatMode mode(Subnormals::exact);
  index_t position = 0;
  ArgmaxEngine<T, Largest>(false).find({1, length, 1}, {in, {0, 1, 0}}, &position);
  return position;
}

template <class T, bool Largest>
void run_argmax(const AxisCall& call, bool select_last) {
  const ArgmaxEngine<T, Largest> engine(select_last);
  for_each_panel(call, [&](const AxisPanel& panel) {
    const FloatMode mode(Subnormals::exact);
    const PanelShape& shape = panel.shape;
    if (call.values.data == nullptr && call.indices.element_bytes == bytes_of<index_t> &&
        is_dense({shape.blocks, 1, shape.width}, panel.indices.steps)) {
      engine.find(shape, panel.in.as<const T>(), panel.indices.as<index_t>().data);
    } else {
      argmax_through_buffer(engine, panel);
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
