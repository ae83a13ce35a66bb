// Takes panels of any strides and floating-point type to the folding kernels.
#pragma once

#include <concepts>

#include "ndview/engine/plan.hpp"
#include "ndview/ops/reduce/engine.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The base of a reducer of floats, which the kernel for `which` folds.
template <Floating T>
struct VectorFold {
  using Total = compute_t<T>;

  Fold which = Fold::sum;

  [[nodiscard]] Total lift(T element) const {
    Total total;
    fold(&total, {1, 1, 1}, {&element, {}});
    return total;
  }

  [[nodiscard]] Total merge(Total a, Total b) const {
    merge_runs(&a, &b, 1);
    return a;
  }

  void merge_runs(Total* totals, const Total* others, index_t count) const {
    run_fold<Total>(merging(which), {totals, {1, 1, count}, {others, {0, 0, 1}}, true});
  }

  static index_t leaf_length(const PanelShape& shape, const PanelSteps& steps) {
    if (shape.width == 1) return row_leaf_length;
    return is_narrow(shape, steps) ? column_leaf_length * regrouped : column_leaf_length;
  }

  NDVIEW_INLINE void fold(Total* totals, const PanelShape& shape, const Panel<const T>& in,
                          bool resumes = false) const {
    if constexpr (std::same_as<T, Total>) {
      if (has_contiguous_runs(shape, in.steps)) return fold_runs({totals, shape, in, resumes});
    }
    fold_tiles(totals, shape, in, resumes, [](auto&&...) {});
  }

  /// Folds through a tile, which `edit(tile, part, block, row, column)` may change first.
  template <index_t TileSize = tile_size<Total>, class Edit>
  NDVIEW_NOINLINE void fold_tiles(Total* totals, const PanelShape& shape, const Panel<const T>& in,
                                  bool resumes, const Edit& edit) const {
    // Whole rows, so that memory is read in order.
    const PanelShape tile = shape.block_size() <= TileSize
                                ? tile_shape(shape, TileSize, INT64_MAX)
                                : PanelShape{1, TileSize / shape.width, shape.width};
    alignas(cache_line_bytes) Total staged[TileSize];
    for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& whole) {
      for (index_t row = 0; row < shape.length; row += tile.length) {
        const PanelShape part{whole.blocks, smaller(tile.length, shape.length - row), whole.width};
        stage(staged, part, in.from(block, row, column));
        edit(staged, part, block, row, column);
        fold_runs({totals + block * shape.width + column,
                   part,
                   {staged, dense_steps(part)},
                   resumes || row > 0});
      }
    });
  }

 private:
  static constexpr index_t widest_narrow = 32;
  static constexpr index_t regrouped = 16;

  /// Whether rows are too short to keep vectors busy, but adjacent: as an image's channels are.
  static bool is_narrow(const PanelShape& shape, const PanelSteps& steps) {
    return shape.width > 1 && shape.width <= widest_narrow && steps.axis == shape.width &&
           shape.length >= 4 * regrouped;
  }

  NDVIEW_INLINE void fold_runs(const FoldJob<Total>& job) const {
    is_narrow(job.shape, job.in.steps) ? fold_narrow(job) : run_fold(which, job);
  }

  /// Narrow rows are folded several as one, and those totals then folded in turn.
  void fold_narrow(const FoldJob<Total>& job) const {
    const auto [blocks, length, width] = job.shape;
    const index_t groups = length / regrouped;
    alignas(cache_line_bytes) Total partial[regrouped * widest_narrow];
    for (index_t block = 0; block < blocks; ++block) {
      const index_t wide = regrouped * width;
      run_fold<Total>(which, {partial, {1, groups, wide}, {job.in.at(block), {0, wide, 1}}, false});
      if (const index_t left = length % regrouped * width; left > 0) {
        const Panel<const Total> rest{job.in.at(block, groups * regrouped), {0, 0, 1}};
        run_fold<Total>(which, {partial, {1, 1, left}, rest, true});
      }
      run_fold<Total>(merging(which), {job.totals + block * width,
                                       {1, regrouped, width},
                                       {partial, {0, width, 1}},
                                       job.resumes});
    }
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
