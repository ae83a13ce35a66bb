// What the element-wise and the folding kernels are asked to do. It needs no vector layer.
#pragma once

#include "ndview/engine/panel.hpp"

namespace ndv::detail {

enum class Formula {
  add,
  subtract,
  multiply,
  divide,
  exp,
  log,
  tanh,
  sigmoid,
  clip,        ///< x, low, high
  where,       ///< a `bool`, yes, no
  quantize,    ///< x, scale, zero point; rounded, but yet to be saturated
  dequantize,  ///< x, scale, zero point
};

enum class Relation { greater, greater_equal, equal, not_equal };

/// Rows of elements, `row_step` elements apart. Within a row they are contiguous, or all one.
struct VectorOperand {
  const void* data = nullptr;
  index_t row_step = 0;
  bool is_constant = true;

  template <class T>
  [[nodiscard]] NDVIEW_INLINE const T* row(index_t index) const {
    return static_cast<const T*>(data) + index * row_step;
  }
};

/// `rows` runs of `count` elements. The output is contiguous within a row, and is the same elements
/// as an input or apart from it.
struct VectorJob {
  index_t rows;
  index_t count;
  void* out;
  index_t out_row_step;
  VectorOperand in[3];
};

/// In each, one NaN makes the total NaN.
enum class Fold { sum, sum_of_squares, sum_of_magnitudes, largest, smallest, largest_magnitude };

/// The fold that merges totals of `fold`.
constexpr Fold merging(Fold fold) {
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
