// softmax along contiguous lanes of a few vectors, or less than one, where the work across a
// vector's elements would otherwise cost more than the exponentials.

/// The longest row that gains from this route. So few vectors need no compensated sum.
template <VectorFloat F>
inline constexpr index_t short_row = 6 * vector_size<F>;

/// Combines each run of `row_bytes`, a power of two, and spreads the result over the run.
template <bool Sum, VectorFloat F, int Bytes = sizeof(F)>
NDVIEW_INLINE Vec<F> across_runs(Vec<F> v, index_t row_bytes) {
  if constexpr (2 * Bytes < vector_bytes) {
    if (Bytes < row_bytes) {
      return across_runs<Sum, F, 2 * Bytes>(combine<Sum>(v, swap_neighbours<Bytes>(v)), row_bytes);
    }
  }
  return v;
}

/// Adjacent rows that divide a vector take one pass, and never leave the registers.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_packed_rows(const SoftmaxJob<F>& job) {
  const SoftmaxSettings<F> settings = job.settings;  // a copy cannot alias the output
  const index_t row_bytes = job.shape.length * bytes_of<F>;
  const index_t size = job.shape.blocks * job.shape.length;
  const F* const in = job.in.data;
  F* const out = job.out.data;
  for (index_t i = 0; i < size; i += vector_size<F>) {
    const index_t left = size - i;
    const Vec<F> x = left < vector_size<F> ? load_first(in + i, left, splat<F>(0)) : load(in + i);
    const Vec<F> top = across_runs<false>(maximum(x, lowest_finite<F>()), row_bytes);
    Vec<F> exponential[] = {opaque(x - top)};
    exp_nonpositive(exponential, settings.scale);
    const Vec<F> by = normaliser<Form>(across_runs<true>(exponential[0], row_bytes), settings);
    const Vec<F> result = Form == SoftmaxForm::probabilities
                              ? exponential[0] * by
                              : log_probability(x, top, by, settings.scale.inverse_temperature);
    if (left < vector_size<F>) return store_first(out + i, result, left);
    store(out + i, result);
  }
}

/// Combines the elements of each of `rows` vectors. A square of them at a time is
/// transposed, so that most of the combining is between vectors.
template <bool Sum, VectorFloat F>
NDVIEW_INLINE void combine_each(F* results, const F* partials, index_t rows) {
  for (index_t r = 0; r < rows; r += segment_size<F>) {
    const Squares<F> squares =
        transposed(load_squares(partials + r * vector_size<F>, vector_size<F>));
    Vec<F> v = combine<Sum>(squares.rows[0], squares.rows[1]);
    if constexpr (is_f32<F>) v = combine<Sum>(v, combine<Sum>(squares.rows[2], squares.rows[3]));
    if constexpr (vector_bytes > 16) v = combine<Sum>(v, swap_neighbours<16>(v));
    if constexpr (vector_bytes > 32) v = combine<Sum>(v, swap_neighbours<32>(v));
    store_segment<0>(results + r, v);
  }
}

/// A group of short rows on their way through the passes.
template <VectorFloat F>
struct ShortRows {
  static constexpr index_t most = 32;

  alignas(cache_line_bytes) F
      exponentials[short_row<F> * most];  // vector by vector, then row by row
  alignas(cache_line_bytes) F partials[vector_size<F> * most];
  alignas(cache_line_bytes) F maxima[most];
  alignas(cache_line_bytes) F sums[most];  // later, the normalisers
};

/// One pass over the vector at `column` of each row. The rows are independent, so nothing waits.
template <Pass Which, SoftmaxForm Form, VectorFloat F, class Part>
NDVIEW_INLINE void pass_short_rows(const Strip<F>& strip, index_t column, Part part,
                                   ShortRows<F>& group, const ExpScale<F>& scale) {
  constexpr index_t w = vector_size<F>;
  const Vec<F> masked = minus_infinity<F>();
  F* const exponentials = group.exponentials + column * group.most;
  const F* in = strip.in + column;
  F* out = strip.out + column;
  for (index_t r = 0; r < strip.rows;
       ++r, in = offset_unchecked(in, strip.in_step), out = offset_unchecked(out, strip.out_step)) {
    F* const partial = group.partials + r * w;
    if constexpr (Which == Pass::maxima) {
      store(partial,
            maximum(load(in, part, masked), column == 0 ? lowest_finite<F>() : load(partial)));
    } else if constexpr (Which == Pass::exponentials) {
      prefetch(in, group.most * strip.in_step);
      prefetch(out, 0);
      Vec<F> x[] = {opaque(load(in, part, masked) - splat(group.maxima[r]))};
      exp_nonpositive(x, scale);
      if constexpr (Form == SoftmaxForm::probabilities) store(exponentials + r * w, x[0]);
      store(partial, column == 0 ? x[0] : x[0] + load(partial));
    } else if constexpr (Form == SoftmaxForm::probabilities) {
      store(out, load(exponentials + r * w) * splat(group.sums[r]), part);
    } else {
      finish<Form>(out, in, part, splat(group.maxima[r]), splat(group.sums[r]),
                   scale.inverse_temperature);
    }
  }
}

template <Pass Which, SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE void pass_short_rows(const Strip<F>& strip, ShortRows<F>& group,
                                   const ExpScale<F>& scale) {
  index_t column = 0;
  for (; column + vector_size<F> <= strip.width; column += vector_size<F>) {
    pass_short_rows<Which, Form>(strip, column, WholeVector(), group, scale);
  }
  if (column < strip.width) {
    pass_short_rows<Which, Form>(strip, column, FirstElements{strip.width - column}, group, scale);
  }
}

template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_short_rows(const SoftmaxJob<F>& job) {
  const SoftmaxSettings<F> settings = job.settings;  // a copy cannot alias the output
  ShortRows<F> group;
  for (index_t first = 0; first < job.shape.blocks; first += group.most) {
    const index_t rows = smaller(group.most, job.shape.blocks - first);
    const Strip<F> strip{
        job.in.at(first), job.in.steps.block, job.out.at(first), job.out.steps.block, rows,
        job.shape.length};
    // Squares and vectors run past the last row.
    for (index_t r = rows; r % segment_size<F> != 0; ++r) {
      store(group.partials + r * vector_size<F>, splat<F>(1));
    }
    store(group.sums + (rows - 1) / vector_size<F> * vector_size<F>, splat<F>(1));

    pass_short_rows<Pass::maxima, Form>(strip, group, settings.scale);
    combine_each<false>(group.maxima, group.partials, rows);
    pass_short_rows<Pass::exponentials, Form>(strip, group, settings.scale);
    combine_each<true>(group.sums, group.partials, rows);
    if (job.passes == SoftmaxPasses::measure) {
      store_totals(job, first, group.maxima, group.sums, rows);
      continue;
    }
    for (index_t r = 0; r < rows; r += vector_size<F>) {
      store(group.sums + r, normaliser<Form>(load(group.sums + r), settings));
    }
    pass_short_rows<Pass::finish, Form>(strip, group, settings.scale);
  }
}
