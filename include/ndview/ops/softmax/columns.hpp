// softmax down the columns of a matrix: how it is cut into strips, on every target.
#pragma once

#include "ndview/ops/softmax/job.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// How far ahead, in elements, the data of the next turn lies. The pass that exponentiates is bound
/// by arithmetic, so it fetches that meanwhile.
struct Lookahead {
  index_t in;
  index_t out;
};

/// Some rows of a matrix with contiguous rows, and where their results go.
template <VectorFloat F>
struct Strip {
  const F* in;
  index_t in_step;
  F* out;
  index_t out_step;
  index_t rows;
  index_t width;
};

/// The most columns that go through the passes together.
template <VectorFloat F>
inline constexpr index_t strip_width = 2048 / sizeof(F);

/// What the passes know about each column of a strip.
template <VectorFloat F>
struct ColumnState {
  alignas(cache_line_bytes) F maxima[strip_width<F>];
  alignas(cache_line_bytes) F sums[strip_width<F>];  // later, the normalisers
  alignas(cache_line_bytes) F excesses[strip_width<F>];
};

/// One strip from each of several blocks. They go through each pass together so that none waits on
/// its own results.
///
/// A narrow dense matrix would leave most of a vector idle, so a power of two of its rows are
/// folded into one row of the strip. Column c of the matrix is then columns c, c + width ... of the
/// strip.
template <VectorFloat F>
struct Strips {
  Strip<F> strip;
  index_t blocks = 1;
  index_t in_block = 0;
  index_t out_block = 0;
  index_t pitch = 0;           ///< between the blocks' entries in a ColumnState
  index_t width;               ///< of the matrix
  index_t last_row_width = 0;  ///< of what folding leaves after the strip's whole rows
};

/// One target's passes over strips.
template <VectorFloat F>
struct ColumnKernels {
  index_t vector_size;
  void (*strips)(const SoftmaxJob<F>&, const Strips<F>&, index_t lane, ColumnState<F>&, Lookahead);
  /// Null where arithmetic is so much slower than memory that overlapping them gains nothing.
  void (*side_by_side)(Strip<F>, index_t count, const SoftmaxSettings<F>&);
};

/// The fewest strips side by side that repay overlapping their passes.
inline constexpr index_t fewest_side_by_side = 3;

/// How many rows of a dense matrix to pass as one: enough to fill whole vectors, if the matrix is
/// tall enough to repay the unfolding.
template <VectorFloat F>
index_t rows_to_fold(const PanelShape& shape, index_t vector_size) {
  index_t fold = 1;
  // As many as fit one vector cost nothing; more must save more than they add.
  while (2 * fold * shape.width <= vector_size && fold * 4 <= shape.length) fold *= 2;
  while ((shape.width * fold & (vector_size - 1)) != 0 &&
         shape.width * fold * 4 <= strip_width<F> && fold * 16 <= shape.length) {
    fold *= 2;
  }
  return fold;
}

template <VectorFloat F>
NDVIEW_NOINLINE void softmax_columns(const SoftmaxJob<F>& job, bool dense,
                                     const ColumnKernels<F>& kernels) {
  const index_t vector_size = kernels.vector_size;
  const PanelShape& shape = job.shape;
  const PanelSteps& in = job.in.steps;
  const PanelSteps& out = job.out.steps;
  const index_t fold = dense ? rows_to_fold<F>(shape, vector_size) : 1;
  // As many columns as stay in the first-level cache, but never only a few cache lines of a row.
  const index_t fitting = tile_size<F> / 2 / shape.length;
  const index_t widest = smaller(
      shape.width,
      fold > 1 ? shape.width
               : smaller(larger(fitting & -vector_size, strip_width<F> / 4), strip_width<F>));
  // Unfolding reads, and refolding writes, up to a vector past the strip.
  const index_t pitch = round_up(widest * fold, vector_size) + (fold > 1 ? vector_size : 0);
  const index_t batch = job.passes == SoftmaxPasses::finish
                            ? 1
                            : larger(1, smaller(fitting / shape.width, strip_width<F> / pitch));
  const index_t side_width = strip_width<F> / (shape.length < 8 ? 2 : 4);
  ColumnState<F> state;

  for (index_t block = 0; block < shape.blocks; block += batch) {
    const index_t blocks = smaller(batch, shape.blocks - block);
    index_t column = 0;
    if (const index_t count = shape.width / side_width;
        count >= fewest_side_by_side && batch == 1 && kernels.side_by_side != nullptr &&
        job.passes == SoftmaxPasses::all) {
      kernels.side_by_side(
          {job.in.at(block), in.axis, job.out.at(block), out.axis, shape.length, side_width}, count,
          job.settings);
      column = count * side_width;
    }
    for (; column < shape.width; column += widest) {
      const index_t width = smaller(widest, shape.width - column);
      const Strip<F> strip{job.in.at(block, 0, column),  in.axis * fold,
                           job.out.at(block, 0, column), out.axis * fold,
                           shape.length / fold,          width * fold};
      const Lookahead ahead = column + width < shape.width ? Lookahead{width, width}
                                                           : Lookahead{batch * in.block - column,
                                                                       batch * out.block - column};
      const index_t lane = block * shape.width + column;
      const Strips<F> strips{.strip = strip,
                             .blocks = blocks,
                             .in_block = in.block,
                             .out_block = out.block,
                             .pitch = pitch,
                             .width = width,
                             .last_row_width = shape.length % fold * width};
      kernels.strips(job, strips, lane, state, ahead);
      for (index_t b = 0; job.passes == SoftmaxPasses::measure && b < blocks; ++b) {
        store_totals(job, lane + b * shape.width, state.maxima + b * pitch, state.sums + b * pitch,
                     width);
      }
    }
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
