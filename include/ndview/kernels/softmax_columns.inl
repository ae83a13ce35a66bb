// softmax down the columns of a matrix: each lane of a vector is one lane of the operation.

/// The most columns that go through the passes together.
template <FloatLane F>
inline constexpr index_t strip_width = 2048 / sizeof(F);

/// What the passes know about each column of a strip.
template <FloatLane F>
struct ColumnState {
  alignas(cache_line_bytes) F maxima[strip_width<F>];
  alignas(cache_line_bytes) F sums[strip_width<F>];  // later, the normalisers
  alignas(cache_line_bytes) F excesses[strip_width<F>];
};

/// One pass over rows `first` to `end` of one vector of columns.
template <Pass Which, SoftmaxForm Form, FloatLane F, class Part>
NDVIEW_INLINE void pass_vector(const Strip<F>& strip, index_t first, index_t end, index_t column,
                               Part part, ColumnState<F>& state, const ExpScale<F>& scale,
                               Lookahead ahead) {
  const F* const in = strip.in + column;
  F* const out = strip.out + column;
  const Vec<F> top = load(state.maxima + column);
  if constexpr (Which == Pass::maxima) {
    Vec<F> best = lowest_finite<F>();
    for (index_t r = first; r < end; ++r)
      best = maximum(load(in + r * strip.in_step, part, top), best);
    store(state.maxima + column, maximum(best, top));
  } else if constexpr (Which == Pass::exponentials) {
    Vec<F> recent = splat<F>(0);
    const F* source = in + first * strip.in_step;
    F* target = out + first * strip.out_step;
    index_t left = end - first;
    for (; std::same_as<Part, WholeVector> && left >= 2; left -= 2) {
      prefetch(source, ahead.in);
      prefetch(source, ahead.in + strip.in_step);
      prefetch(target, ahead.out);
      prefetch(target, ahead.out + strip.out_step);
      recent = recent + exponentiate<Form>(vectors<2>, target, strip.out_step, source,
                                           strip.in_step, part, top, scale);
      source = moved(source, 2 * strip.in_step);
      target = moved(target, 2 * strip.out_step);
    }
    for (; left > 0; --left) {
      prefetch(source, ahead.in);
      prefetch(target, ahead.out);
      recent = recent + exponentiate<Form>(target, source, part, top, scale);
      source = moved(source, strip.in_step);
      target = moved(target, strip.out_step);
    }
    Vec<F> sum = recent;
    Vec<F> excess = splat<F>(0);
    if (first > 0) {
      sum = load(state.sums + column);
      excess = load(state.excesses + column);
      add_compensated(sum, excess, recent);
    }
    store(state.sums + column, sum);
    store(state.excesses + column, excess);
  } else {
    const Vec<F> by = load(state.sums + column);
    for (index_t r = first; r < end; ++r) {
      finish<Form>(out + r * strip.out_step, in + r * strip.in_step, part, top, by,
                   scale.inverse_temperature);
    }
  }
}

/// One pass over rows `start` on of a strip. Eight rows at a time are few enough streams for the
/// hardware to prefetch, and few enough terms to sum without compensation.
template <Pass Which, SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void pass_strip(const Strip<F>& whole, index_t start, ColumnState<F>& state,
                                const ExpScale<F>& exp_scale, Lookahead ahead) {
  const Strip<F> strip = whole;  // copies cannot alias the output, so they stay in registers
  const ExpScale<F> scale = exp_scale;
  for (index_t first = start; first < strip.rows; first += 8) {
    const index_t end = smaller(first + 8, strip.rows);
    index_t column = 0;
    for (; column + lanes<F> <= strip.width; column += lanes<F>) {
      pass_vector<Which, Form>(strip, first, end, column, WholeVector(), state, scale, ahead);
    }
    if (column < strip.width) {
      pass_vector<Which, Form>(strip, first, end, column, FirstLanes{strip.width - column}, state,
                               scale, ahead);
    }
  }
}

/// A narrow dense matrix would leave most of a vector idle, so `fold` of its rows, a power of two,
/// pass as one wide row. Column c of the matrix is then columns c, c + width ... of the strip.
template <FloatLane F>
struct FoldedStrip {
  Strip<F> strip;
  index_t width;
  index_t last_row_width;  ///< of what follows the strip's whole rows; often 0
};

template <Pass Which, SoftmaxForm Form, FloatLane F>
NDVIEW_INLINE void pass_folded(const FoldedStrip<F>& folded, ColumnState<F>& state,
                               const ExpScale<F>& scale, Lookahead ahead) {
  pass_strip<Which, Form>(folded.strip, 0, state, scale, ahead);
  if (folded.last_row_width == 0) return;
  Strip<F> last = folded.strip;
  last.width = folded.last_row_width;
  ++last.rows;
  pass_strip<Which, Form>(last, last.rows - 1, state, scale, ahead);
}

/// Combines, pairwise, the entries that belong to one column of the matrix, into the first of them.
template <bool Sum, FloatLane F>
NDVIEW_INLINE void unfold(F* entries, const FoldedStrip<F>& folded) {
  for (index_t half = folded.strip.width / 2; half >= folded.width; half /= 2) {
    for (index_t c = 0; c < half; c += lanes<F>) {
      const Vec<F> a = load(entries + c);
      const Vec<F> b = load(entries + c + half);
      // Lanes past `half` are overwritten with nonsense, after their last use.
      store(entries + c, combine<Sum>(a, b));
    }
  }
}

template <FloatLane F>
NDVIEW_INLINE void refold(F* entries, const FoldedStrip<F>& folded) {
  for (index_t known = folded.width; known < folded.strip.width; known *= 2) {
    for (index_t c = 0; c < known; c += lanes<F>) store(entries + known + c, load(entries + c));
  }
}

/// Takes a strip through `job.passes`. The maxima and sums of the matrix's columns are given in
/// `state`, or left there.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void softmax_strip(const SoftmaxJob<F>& job, const FoldedStrip<F>& folded,
                                   ColumnState<F>& state, Lookahead ahead, const F* given_sums) {
  const ExpScale<F>& scale = job.settings.scale;
  const index_t width = folded.strip.width;
  const bool measures = job.passes != SoftmaxPasses::finish;
  if (measures) {
    for (index_t c = 0; c < width; c += lanes<F>) store(state.maxima + c, lowest_finite<F>());
    pass_folded<Pass::maxima, SoftmaxForm::probabilities>(folded, state, scale, ahead);
    unfold<false>(state.maxima, folded);
  }
  refold(state.maxima, folded);
  if (measures || Form == SoftmaxForm::probabilities) {
    pass_folded<Pass::exponentials, Form>(folded, state, scale, ahead);
    unfold<true>(state.sums, folded);
  }
  if (job.passes == SoftmaxPasses::measure) return;

  for (index_t c = 0; !measures && c < folded.width; ++c) state.sums[c] = given_sums[c];
  for (index_t c = 0; c < folded.width; c += lanes<F>) {
    store(state.sums + c, normaliser<Form>(load(state.sums + c), job.settings));
  }
  refold(state.sums, folded);
  pass_folded<Pass::finish, Form>(folded, state, scale, ahead);
}

/// How many rows of a dense matrix to pass as one: enough to fill whole vectors, if the matrix is
/// tall enough to repay the unfolding.
template <FloatLane F>
NDVIEW_INLINE index_t rows_to_fold(const PanelShape& shape) {
  index_t fold = 1;
  while (shape.width * fold < 4 * lanes<F> && fold * 8 <= shape.length) fold *= 2;
  while (shape.width * fold % lanes<F> != 0 && shape.width * fold * 4 <= strip_width<F> &&
         fold * 16 <= shape.length) {
    fold *= 2;
  }
  return fold;
}

template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void softmax_columns(const SoftmaxJob<F>& job, bool dense) {
  const PanelShape& shape = job.shape;
  const index_t fold = dense ? rows_to_fold<F>(shape) : 1;
  // As wide as keeps the strip in the first-level cache, but never only a few cache lines.
  const index_t fitting =
      larger(tile_size<F> / 2 / shape.length / lanes<F> * lanes<F>, strip_width<F> / 4);
  const index_t widest = fold > 1 ? shape.width : smaller(fitting, strip_width<F>);
  ColumnState<F> state;

  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t column = 0; column < shape.width; column += widest) {
      const index_t width = smaller(widest, shape.width - column);
      const Strip<F> strip{job.in.at(block, 0, column),
                           job.in.steps.axis * fold,
                           job.out.at(block, 0, column),
                           job.out.steps.axis * fold,
                           shape.length >> std::countr_zero(static_cast<std::uint64_t>(fold)),
                           width * fold};
      const Lookahead ahead =
          column + width < shape.width
              ? Lookahead{width, width}
              : Lookahead{job.in.steps.block - column, job.out.steps.block - column};
      const index_t lane = block * shape.width + column;
      const bool given = job.passes == SoftmaxPasses::finish;
      for (index_t c = 0; given && c < width; ++c) state.maxima[c] = job.maxima[lane + c];
      softmax_strip<Form>(job, {strip, width, (shape.length & (fold - 1)) * width}, state, ahead,
                          given ? job.sums + lane : nullptr);
      if (job.passes == SoftmaxPasses::measure) report(job, lane, state.maxima, state.sums, width);
    }
  }
}

/// Blocks too small to fill a vector are transposed into a tile, where they are one wide strip.
template <SoftmaxForm Form, FloatLane F>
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
    softmax_strip<Form, F>(job, {{tile, width, tile, width, shape.length, width}, width, 0}, state,
                           ahead, nullptr);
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
