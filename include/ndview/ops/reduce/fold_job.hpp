// What the folding kernels are asked to do.
#pragma once

#include "ndview/engine/panel.hpp"

namespace ndv::detail {

/// In each, one NaN makes the total NaN.
enum class Fold { sum, sum_of_squares, sum_of_magnitudes, largest, smallest, largest_magnitude };

/// The fold that merges totals of `fold`.
NDVIEW_INLINE constexpr Fold merging(Fold fold) {
  if (fold == Fold::sum_of_squares || fold == Fold::sum_of_magnitudes) return Fold::sum;
  return fold == Fold::largest_magnitude ? Fold::largest : fold;
}

/// One total for each lane, block by block, of a panel that `has_contiguous_runs`.
template <class F>
struct FoldJob {
  F* totals;
  PanelShape shape;
  Panel<const F> in;
  bool resumes;  ///< whether `totals` already hold those of earlier rows
};

}  // namespace ndv::detail
