// softmax down the columns of a matrix: each element of a vector follows one lane.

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

/// One pass over `rows` rows of one vector of columns, whose entries in `state` are at `slot`.
template <Pass Which, SoftmaxForm Form, VectorFloat F, class Part>
NDVIEW_INLINE void pass_vector(const Strip<F>& strip, const F* in, F* out, index_t rows, Part part,
                               bool is_first, ColumnState<F>& state, index_t slot,
                               const ScaleVectors<F>& scale, Lookahead ahead) {
  const Vec<F> top =
      Which == Pass::maxima && is_first ? lowest_finite<F>() : load(state.maxima + slot);
  if constexpr (Which == Pass::maxima) {
    Vec<F> best = lowest_finite<F>();
    for (; rows > 0; --rows, in = offset_unchecked(in, strip.in_step)) {
      best = maximum(load(in, part, lowest_finite<F>()), best);
    }
    store(state.maxima + slot, maximum(best, top));
  } else if constexpr (Which == Pass::exponentials) {
    Vec<F> recent = splat<F>(0);
    for (; rows >= 2; rows -= 2, in = offset_unchecked(in, 2 * strip.in_step),
                                 out = offset_unchecked(out, 2 * strip.out_step)) {
      prefetch(in, ahead.in);
      prefetch(in + strip.in_step, ahead.in);
      prefetch(out, ahead.out);
      prefetch(out + strip.out_step, ahead.out);
      recent = recent + exponentiate<Form>(vectors<2>, out, strip.out_step, in, strip.in_step, part,
                                           top, scale);
    }
    if (rows > 0) {
      prefetch(in, ahead.in);
      prefetch(out, ahead.out);
      recent = recent + exponentiate<Form>(out, in, part, top, scale);
    }
    Vec<F> sum = recent;
    Vec<F> excess = splat<F>(0);
    if (!is_first) {
      sum = load(state.sums + slot);
      excess = load(state.excesses + slot);
      add_compensated(sum, excess, recent);
    }
    store(state.sums + slot, sum);
    store(state.excesses + slot, excess);
  } else {
    const Vec<F> by = load(state.sums + slot);
    for (; rows > 0; --rows, in = offset_unchecked(in, strip.in_step),
                             out = offset_unchecked(out, strip.out_step)) {
      const Vec<F> x = load(Form == SoftmaxForm::probabilities ? out : in, part, by);
      store(out, finished<Form>(x, top, by, scale), part);
    }
  }
}

/// One pass over the strips. Eight rows at a time are few enough streams for the hardware to
/// prefetch, and few enough terms to sum without compensation.
template <Pass Which, SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void pass_strips(const Strips<F>& all, ColumnState<F>& state,
                                 const ExpScale<F>& exp_scale, Lookahead ahead) {
  const Strips<F> strips = all;  // copies cannot alias the output, so they stay in registers
  const ScaleVectors<F> scale(exp_scale);
  const Strip<F>& strip = strips.strip;
  for (index_t first = 0, rows = 0; first < strip.rows + (strips.last_row_width > 0);
       first += rows) {
    rows = larger(smaller(8, strip.rows - first), 1);
    const index_t width = first < strip.rows ? strip.width : strips.last_row_width;
    const index_t whole = width & -vector_size<F>;
    for (index_t block = 0; block < strips.blocks; ++block) {
      const F* const in = strip.in + block * strips.in_block + first * strip.in_step;
      F* const out = strip.out + block * strips.out_block + first * strip.out_step;
      const index_t slot = block * strips.pitch;
      for (index_t c = 0; c < whole; c += vector_size<F>) {
        pass_vector<Which, Form>(strip, in + c, out + c, rows, WholeVector(), first == 0, state,
                                 slot + c, scale, ahead);
      }
      if (whole == width) continue;
      pass_vector<Which, Form>(strip, in + whole, out + whole, rows, FirstElements{width - whole},
                               first == 0, state, slot + whole, scale, ahead);
    }
  }
}

/// Combines, pairwise, the entries that belong to one column of a matrix, into the first of them.
template <bool Sum, VectorFloat F>
NDVIEW_NOINLINE void unfold(F* entries, const Strips<F>& strips) {
  for (index_t half = strips.strip.width / 2; half >= strips.width; half /= 2) {
    for (F* block = entries; block != entries + strips.blocks * strips.pitch;
         block += strips.pitch) {
      // Entries past `half` are overwritten with nonsense, after their last use.
      for (index_t c = 0; c < half; c += vector_size<F>) {
        store(block + c, combine<Sum>(load(block + c), load(block + c + half)));
      }
    }
  }
}

template <VectorFloat F>
NDVIEW_NOINLINE void refold(F* entries, const Strips<F>& strips) {
  for (index_t known = strips.width; known < strips.strip.width; known *= 2) {
    for (F* block = entries; block != entries + strips.blocks * strips.pitch;
         block += strips.pitch) {
      for (index_t c = 0; c < known; c += vector_size<F>) store(block + known + c, load(block + c));
    }
  }
}

/// Takes strips through `job.passes`, and leaves what it measures in `state`. The first column of
/// the first is lane `lane` of the job.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_strips(const SoftmaxJob<F>& job, const Strips<F>& strips, index_t lane,
                                    ColumnState<F>& state, Lookahead ahead) {
  const ExpScale<F>& scale = job.settings.scale;
  const bool measures = job.passes != SoftmaxPasses::finish;
  const auto bytes = static_cast<std::size_t>(strips.width) * sizeof(F);
  if (measures) {
    pass_strips<Pass::maxima, SoftmaxForm::probabilities>(strips, state, scale, ahead);
    unfold<false>(state.maxima, strips);
  } else {
    std::memcpy(state.maxima, job.maxima + lane, bytes);
  }
  refold(state.maxima, strips);
  if (measures || Form == SoftmaxForm::probabilities) {
    pass_strips<Pass::exponentials, Form>(strips, state, scale, ahead);
    unfold<true>(state.sums, strips);
  }
  if (job.passes == SoftmaxPasses::measure) return;

  if (!measures) std::memcpy(state.sums, job.sums + lane, bytes);
  for (index_t block = 0; block < strips.blocks; ++block) {
    F* const sums = state.sums + block * strips.pitch;
    for (index_t c = 0; c < strips.width; c += vector_size<F>) {
      store(sums + c, normaliser<Form>(load(sums + c), job.settings));
    }
  }
  refold(state.sums, strips);
  pass_strips<Pass::finish, Form>(strips, state, scale, ahead);
}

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
  ColumnState<F> state;

  for (index_t block = 0; block < shape.blocks; block += batch) {
    const index_t blocks = smaller(batch, shape.blocks - block);
    for (index_t column = 0; column < shape.width; column += widest) {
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
