// The passes of softmax over a strip of columns: each element of a vector follows one lane.

/// Eight rows at a time are few enough streams for the hardware to prefetch, and few enough terms
/// to sum without compensation.
inline constexpr index_t rows_per_turn = 8;

template <VectorFloat F>
NDVIEW_INLINE void add_to_sums(ColumnState<F>& state, index_t slot, Vec<F> recent, bool is_first) {
  Vec<F> sum = recent;
  Vec<F> excess = splat<F>(0);
  if (!is_first) {
    sum = load(state.sums + slot);
    excess = load(state.excesses + slot);
    add_compensated(sum, excess, recent);
  }
  store(state.sums + slot, sum);
  store(state.excesses + slot, excess);
}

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
    add_to_sums(state, slot, recent, is_first);
  } else {
    const Vec<F> by = load(state.sums + slot);
    for (; rows > 0; --rows, in = offset_unchecked(in, strip.in_step),
                             out = offset_unchecked(out, strip.out_step)) {
      const Vec<F> x = load(Form == SoftmaxForm::probabilities ? out : in, part, by);
      store(out, finished<Form>(x, top, by, scale), part);
    }
  }
}

/// One pass over the strips.
template <Pass Which, SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void pass_strips(const Strips<F>& all, ColumnState<F>& state,
                                 const ExpScale<F>& exp_scale, Lookahead ahead) {
  const Strips<F> strips = all;  // copies cannot alias the output, so they stay in registers
  const ScaleVectors<F> scale(exp_scale);
  const Strip<F>& strip = strips.strip;
  for (index_t first = 0, rows = 0; first < strip.rows + (strips.last_row_width > 0);
       first += rows) {
    rows = larger(smaller(rows_per_turn, strip.rows - first), 1);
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
    find_normalisers<Form>(sums, sums, strips.width, job.settings);
  }
  refold(state.sums, strips);
  pass_strips<Pass::finish, Form>(strips, state, scale, ahead);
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
