// The engine of sort: elements become keys, in the output if it can hold them, and are sorted
// there.
#pragma once

#include <algorithm>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/sort/lane_sorting.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// Sorting keys puts zeros and NaNs in the order of their bits. This gives them back the order that
/// they have in the lane.
template <VectorInteger K>
NDVIEW_NOINLINE void restore_ties(const SortOrder<K> order, K* keys, const K* lane, index_t step,
                                  index_t length) {
  const K zero = order.rank(0);
  const K nan = order.rank(-1);
  const auto first_with = [&](K rank) {
    return std::partition_point(keys, keys + length,
                                [&](K key) { return order.rank(order.bits(key)) < rank; });
  };
  K* zeros = first_with(zero);
  K* nans = first_with(nan);
  for (index_t i = 0; i < length; ++i) {
    const K bits = bits_at(lane + i * step);
    if (order.rank(bits) == zero) *zeros++ = order.key(bits);
    if (order.rank(bits) == nan) *nans++ = order.key(bits);
  }
}

/// A panel whose rows are the lanes of `panel`, so that staging makes each contiguous.
template <class T>
Panel<T> lanes_as_rows(const Panel<T>& panel) {
  return {panel.data, {panel.steps.block, panel.steps.lane, panel.steps.axis}};
}

template <VectorInteger K>
void sort_panel(const SortOrder<K> order, const PanelShape& shape, const Panel<K>& out,
                const Panel<const K>& in) {
  const auto to_keys = NDVIEW_DISPATCH(elements_to_keys<K>);
  const auto to_elements = NDVIEW_DISPATCH(keys_to_elements<K>);
  const KeyKernels<K> kernels = key_kernels<K>();
  const index_t length = shape.length;
  const index_t fitting = larger(1, tile_size<K> / length);
  const PanelShape tile{larger(1, fitting / shape.width), length, smaller(fitting, shape.width)};
  // `restore_ties` reads the input again.
  const bool may_overwrite = out.data != in.data || !order.has_ties;
  KeyBuffer<K> buffer(length);

  for_each_part(
      shape, tile, [&](index_t first_block, index_t first_column, const PanelShape& part) {
        const PanelShape rows{part.blocks, part.width, length};
        const Panel<const K> from = lanes_as_rows(in.from(first_block, 0, first_column));
        const Panel<K> to = lanes_as_rows(out.from(first_block, 0, first_column));
        const index_t size = part.lane_count() * length;
        K* const keys = may_overwrite && is_dense(rows, to.steps) ? to.data : buffer.data();

        const bool is_staged = !is_dense(rows, from.steps);
        if (is_staged) stage(keys, rows, from);
        const bool has_negative_zero = to_keys(order, keys, is_staged ? keys : from.data, size);
        for_each_lane(part, [&](index_t lane, index_t block, index_t column) {
          K* const own = keys + lane * length;
          sort_keys(kernels, own, length);
          if (order.has_ties && (has_negative_zero || order.is_nan_key(own[0]) ||
                                 order.is_nan_key(own[length - 1]))) {
            restore_ties(order, own, from.at(block, column), in.steps.axis, length);
          }
        });
        to_elements(order, keys, size);
        if (keys != to.data) unstage(to, rows, keys);
      });
}

template <VectorInteger K>
void run_sort(const AxisCall& call, SortOrder<K> order) {
  for_each_panel(call, [&](const AxisPanel& panel) {
    sort_panel(order, panel.shape, panel.values.as<K>(), panel.in.as<const K>());
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
