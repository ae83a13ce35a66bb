// Pairwise sums along an axis whose terms come from two arrays.
#pragma once

#include "ndview/core/view/allocate.hpp"
#include "ndview/ops/reduce/engine.hpp"
#include "ndview/ops/reduce/vector_fold.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A leaf stages both arrays, and so has half a tile for each.
template <class F>
inline constexpr index_t paired_tile_size = tile_size<F> / 2;

/// Writes the sum of each lane of a panel that is short enough to be one leaf of the tree.
template <class T, class Other>
using PairedLeaf = void (*)(compute_t<T>* totals, const PanelShape& shape, const Panel<const T>& in,
                            const Panel<const Other>& other);

/// The sums, in `result_shape`, along `axis` of `x`, which is not empty. `other_layout` has an axis
/// for each of `x`, and the same extent along `axis`; elsewhere it may broadcast with stride 0.
template <Floating T, class Other>
Tensor<compute_t<T>> paired_sums(const char* operation, const Shape& result_shape,
                                 const TensorView<const T>& x, const Other* other,
                                 const Layout& other_layout, int axis, const Executor& executor,
                                 PairedLeaf<T, Other> sum_leaf) {
  using F = compute_t<T>;
  Tensor<F> sums = allocate<F>(operation, result_shape);
  const ErasedView operands[] = {erased(x), erased(other, other_layout), erased(sums)};
  for_each_panel(operands, axis, executor, [&](const PlannedPanel<3>& panel) {
    const auto in = panel.operands[0].as<const T>();
    const auto partner = panel.operands[1].as<const Other>();
    const auto out = panel.operands[2].as<F>();
    const auto sum_part = [&](index_t block, index_t column, const PanelShape& part) {
      const index_t length = part.width == 1 ? row_leaf_length : column_leaf_length;
      const auto leaf = [&](F* totals, index_t chunk) {
        const index_t row = chunk * length;
        sum_leaf(totals, {part.blocks, smaller(length, part.length - row), part.width},
                 in.from(block, row, column), partner.from(block, row, column));
      };
      alignas(cache_line_bytes) F totals[tree_capacity<F>];
      merge_pairwise(VectorFold<T>(), totals, part.lane_count(), 0, divide_up(part.length, length),
                     leaf);
      unstage(out.from(block, 0, column), {part.blocks, 1, part.width}, totals);
    };
    const index_t lanes = lanes_per_tree<F>(divide_up(panel.shape.length, column_leaf_length));
    for_each_part(panel.shape, tile_shape(panel.shape, INT64_MAX, lanes), sum_part);
  });
  return sums;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
