// softmax along contiguous lanes.

/// The most elements that go through the passes together.
template <FloatLane F>
inline constexpr index_t row_piece = 8192 / sizeof(F);

template <FloatLane F>
NDVIEW_INLINE F row_maximum(const F* in, index_t length) {
  constexpr index_t w = lanes<F>;
  Vec<F> best = lowest_finite<F>();
  if (length < w) return first_lane(maximum_across(maximum(load_first(in, length, best), best)));
  index_t i = 0;
  for (; i + 4 * w <= length; i += 4 * w) {
    best = maximum(maximum(maximum(load(in + i), load(in + i + w)),
                           maximum(load(in + i + 2 * w), load(in + i + 3 * w))),
                   best);
  }
  for (; i < length; i += w) best = maximum(load(in + smaller(i, length - w)), best);
  return first_lane(maximum_across(best));
}

/// The sum of e^(in - maximum). It is pairwise over 4 vectors, plain over 4 of those, and
/// compensated beyond, so its error does not grow with the length.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE F row_exponentials(F* out, const F* in, index_t length, F maximum,
                                   const ExpScale<F>& exp_scale, Lookahead ahead) {
  constexpr index_t w = lanes<F>;
  const ExpScale<F> scale = exp_scale;  // a copy cannot alias `out`, so it stays in registers
  const Vec<F> top = splat(maximum);
  Vec<F> sum = splat<F>(0);
  Vec<F> excess = sum;
  Vec<F> recent = sum;
  index_t i = 0;
  for (; i + 4 * w <= length; i += 4 * w) {
    prefetch_vectors<4>(in + i, ahead.in);
    prefetch_vectors<4>(out + i, ahead.out);
    recent =
        recent + exponentiate<Form>(vectors<4>, out + i, w, in + i, w, WholeVector(), top, scale);
    if ((i & 12 * w) == 12 * w) {
      add_compensated(sum, excess, recent);
      recent = splat<F>(0);
    }
  }
  Vec<F> rest = splat<F>(0);
  for (; i + w <= length; i += w) {
    prefetch(in + i, ahead.in);
    prefetch(out + i, ahead.out);
    rest = rest + exponentiate<Form>(out + i, in + i, WholeVector(), top, scale);
  }
  if (i < length)
    rest = rest + exponentiate<Form>(out + i, in + i, FirstLanes{length - i}, top, scale);
  return first_lane(sum_across(sum + opaque(opaque(recent - excess) + rest)));
}

template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void finish_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                F inverse_temperature) {
  constexpr index_t w = lanes<F>;
  const Vec<F> top = splat(maximum);
  const Vec<F> by = splat(normaliser);
  index_t i = 0;
  for (; i + 2 * w <= length; i += 2 * w) {
    finish<Form>(out + i, in + i, WholeVector(), top, by, inverse_temperature);
    finish<Form>(out + i + w, in + i + w, WholeVector(), top, by, inverse_temperature);
  }
  if (i + w <= length) {
    finish<Form>(out + i, in + i, WholeVector(), top, by, inverse_temperature);
    i += w;
  }
  if (i < length)
    finish<Form>(out + i, in + i, FirstLanes{length - i}, top, by, inverse_temperature);
}

/// Each pass takes a group of rows, so that no row waits on its own maximum or sum, and one
/// division or logarithm serves them all.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void softmax_rows(const SoftmaxJob<F>& job) {
  const index_t length = job.shape.length;
  const index_t group = larger(1, smaller(row_piece<F> / length, lanes<F>));
  const Lookahead ahead{group * job.in.steps.block, group * job.out.steps.block};
  const bool measures = job.passes != SoftmaxPasses::finish;
  F maxima[lanes<F>];
  F sums[lanes<F>] = {};

  for (index_t first = 0; first < job.shape.blocks; first += group) {
    const index_t rows = smaller(group, job.shape.blocks - first);
    const Panel<const F> in = job.in.from(first, 0, 0);
    const Panel<F> out = job.out.from(first, 0, 0);
    for (index_t r = 0; r < rows; ++r) {
      maxima[r] = measures ? row_maximum(in.at(r), length) : job.maxima[first + r];
    }
    for (index_t r = 0; r < rows; ++r) {
      if (measures || Form == SoftmaxForm::probabilities) {
        sums[r] = row_exponentials<Form>(out.at(r), in.at(r), length, maxima[r], job.settings.scale,
                                         ahead);
      }
      if (!measures) sums[r] = job.sums[first + r];
    }
    if (job.passes == SoftmaxPasses::measure) {
      report(job, first, maxima, sums, rows);
      continue;
    }
    store(sums, normaliser<Form>(group == 1 ? splat(sums[0]) : load(sums), job.settings));
    for (index_t r = 0; r < rows; ++r) {
      finish_row<Form>(out.at(r), in.at(r), length, maxima[r], sums[r],
                       job.settings.scale.inverse_temperature);
    }
  }
}

/// Writes a measured row straight to memory. Exponentiating it again costs less than fetching the
/// output to keep the first exponentials in.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void stream_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                const ExpScale<F>& exp_scale) {
  constexpr index_t w = lanes<F>;
  const ExpScale<F> scale = exp_scale;
  const Vec<F> by = splat(normaliser);
  const index_t start = cache_line_bytes / bytes_of<F> - misalignment(out, cache_line_bytes);
  const index_t end = length - (length - start) % (4 * w);
  for (index_t i = start; i < end; i += 2 * w) {
    Vec<F> x[] = {opaque(load(in + i) - splat(maximum)), opaque(load(in + i + w) - splat(maximum))};
    if constexpr (Form == SoftmaxForm::probabilities) exp_nonpositive(x, scale);
    stream(out + i, normalised<Form>(x[0], by, scale.inverse_temperature));
    stream(out + i + w, normalised<Form>(x[1], by, scale.inverse_temperature));
  }
  end_streaming();
  for (const index_t edge : {index_t{0}, end}) {
    const index_t count = edge == 0 ? start : length - end;
    row_exponentials<Form>(out + edge, in + edge, count, maximum, scale, {0, 0});
    finish_row<Form>(out + edge, in + edge, count, maximum, normaliser, scale.inverse_temperature);
  }
}

/// A long row is read from memory once. Each piece is exponentiated against the maximum so far,
/// while it is in the cache, and the last pass makes up for a maximum that rose later.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_NOINLINE void softmax_long_rows(const SoftmaxJob<F>& job) {
  constexpr index_t most_pieces = 256;
  const index_t length = job.shape.length;
  const index_t piece = round_up(divide_up(length, most_pieces), row_piece<F>);
  const F inverse_temperature = job.settings.scale.inverse_temperature;
  const bool streams = job.settings.streams && piece == row_piece<F> && job.in.data != job.out.data;
  F shifts[most_pieces];
  alignas(cache_line_bytes) F discarded[row_piece<F>];

  for (index_t row = 0; row < job.shape.blocks; ++row) {
    const F* const in = job.in.at(row);
    F* const out = job.out.at(row);
    LaneTotal total;
    index_t pieces = 0;
    F shift = std::numeric_limits<F>::lowest();
    for (index_t i = 0; i < length; i += piece) {
      const index_t count = smaller(piece, length - i);
      const F maximum = row_maximum(in + i, count);
      // Past a few million elements, those far below the maximum can make up most of the sum, and
      // would bring in the rounding of their distance from it.
      if (maximum > shift || length > 1 << 20) shift = maximum;
      shifts[pieces++] = shift;
      const F sum =
          row_exponentials<Form>(streams ? discarded : out + i, in + i, count, shift,
                                 job.settings.scale, {row_piece<F>, streams ? 0 : row_piece<F>});
      total.add(shift, sum, inverse_temperature);
    }

    const auto maximum = static_cast<F>(total.maximum());
    const auto sum = static_cast<F>(total.sum());
    if (job.passes == SoftmaxPasses::measure) {
      job.maxima[row] = maximum;
      job.sums[row] = sum;
      continue;
    }
    const F whole = first_lane(normaliser<Form>(splat(sum), job.settings));
    if (streams) {
      stream_row<Form>(out, in, length, maximum, whole, job.settings.scale);
      continue;
    }
    F by = whole;
    // Backwards, to meet the pieces that are still in the cache first.
    for (index_t p = pieces - 1; p >= 0; --p) {
      if (Form == SoftmaxForm::probabilities && (p == pieces - 1 || shifts[p] != shifts[p + 1])) {
        by = static_cast<F>(whole * std::exp((double{shifts[p]} - maximum) * inverse_temperature));
      }
      finish_row<Form>(out + p * piece, in + p * piece, smaller(piece, length - p * piece), maximum,
                       by, inverse_temperature);
    }
  }
}
