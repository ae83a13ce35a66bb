// softmax down the columns of a matrix: how it is cut into strips.

/// The fewest strips side by side that repay overlapping their passes.
inline constexpr index_t fewest_side_by_side = 3;

/// How many rows of a dense matrix to pass as one: enough to fill whole vectors, if the matrix is
/// tall enough to repay the unfolding.
template <VectorFloat F>
NDVIEW_INLINE index_t rows_to_fold(const PanelShape& shape) {
  index_t fold = 1;
  // As many as fit one vector cost nothing; more must save more than they add.
  while (2 * fold * shape.width <= vector_size<F> && fold * 4 <= shape.length) fold *= 2;
  while (shape.width * fold % vector_size<F> != 0 && shape.width * fold * 4 <= strip_width<F> &&
         fold * 16 <= shape.length) {
    fold *= 2;
  }
  return fold;
}

template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_columns(const SoftmaxJob<F>& job, bool dense) {
  const PanelShape& shape = job.shape;
  const PanelSteps& in = job.in.steps;
  const PanelSteps& out = job.out.steps;
  const index_t fold = dense ? rows_to_fold<F>(shape) : 1;
  // As many columns as stay in the first-level cache, but never only a few cache lines of a row.
  const index_t fitting = tile_size<F> / 2 / shape.length;
  const index_t widest = smaller(
      shape.width,
      fold > 1 ? shape.width
               : smaller(larger(fitting & -vector_size<F>, strip_width<F> / 4), strip_width<F>));
  // Unfolding reads, and refolding writes, up to a vector past the strip.
  const index_t pitch = round_up(widest * fold, vector_size<F>) + (fold > 1 ? vector_size<F> : 0);
  const index_t batch = job.passes == SoftmaxPasses::finish
                            ? 1
                            : larger(1, smaller(fitting / shape.width, strip_width<F> / pitch));
  const index_t side_width = strip_width<F> / (shape.length < 8 ? 2 : 4);
  ColumnState<F> state;

  for (index_t block = 0; block < shape.blocks; block += batch) {
    const index_t blocks = smaller(batch, shape.blocks - block);
    index_t column = 0;
    if (const index_t count = shape.width / side_width;
        count >= fewest_side_by_side && batch == 1 && job.passes == SoftmaxPasses::all) {
      softmax_side_by_side<Form, F>(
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
      softmax_strips<Form>(job, strips, lane, state, ahead);
      for (index_t b = 0; job.passes == SoftmaxPasses::measure && b < blocks; ++b) {
        store_totals(job, lane + b * shape.width, state.maxima + b * pitch, state.sums + b * pitch,
                     width);
      }
    }
  }
}

/// Blocks too small to fill a vector are transposed into a tile, where they are one wide strip.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_short_blocks(const SoftmaxJob<F>& job) {
  const PanelShape& shape = job.shape;
  const index_t size = shape.block_size();
  const index_t most = smaller(blocks_per_tile<F>(size), strip_width<F> / shape.width);
  alignas(cache_line_bytes) F tile[tile_size<F>];
  ColumnState<F> state;

  for (index_t first = 0, count = 0; first < shape.blocks; first += count) {
    count = next_batch<F>(shape.blocks - first, most);
    const index_t width = count * shape.width;
    // A walk over the tile covers as much memory as the next input, and as this output.
    const Lookahead ahead{distance(tile, job.in.at(first)) + count * job.in.steps.block,
                          distance(tile, job.out.at(first))};
    transpose_blocks<true>(tile, job.in.at(first), {count, size, job.in.steps.block});
    const Strip<F> strip{.in = tile,
                         .in_step = width,
                         .out = tile,
                         .out_step = width,
                         .rows = shape.length,
                         .width = width};
    softmax_strips<Form, F>(job, {.strip = strip, .width = width}, 0, state, ahead);
    if (job.passes == SoftmaxPasses::all) {
      transpose_blocks<false>(job.out.at(first), tile, {count, size, job.out.steps.block});
      continue;
    }
    for (index_t c = 0; c < shape.width; ++c) {
      for (index_t b = 0; b < count; ++b) {
        job.maxima[(first + b) * shape.width + c] = state.maxima[c * count + b];
        job.sums[(first + b) * shape.width + c] = state.sums[c * count + b];
      }
    }
  }
}
