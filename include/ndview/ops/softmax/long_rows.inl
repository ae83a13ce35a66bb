// softmax along contiguous lanes that outgrow the first-level cache.

/// Turns a few vectors of a measured row into their results.
template <SoftmaxForm Form, VectorFloat F, int... Each>
NDVIEW_INLINE void finish_each(std::integer_sequence<int, Each...> /*vectors*/,
                               Vec<F> (&x)[sizeof...(Each)], Vec<F> maximum, Vec<F> normaliser,
                               const ExpScale<F>& scale) {
  if constexpr (Form == SoftmaxForm::probabilities) {
    ((x[Each] = opaque(x[Each] - maximum)), ...);
    exp_nonpositive(x, scale);
    ((x[Each] = x[Each] * normaliser), ...);
  } else {
    ((x[Each] = log_probability(x[Each], maximum, normaliser, scale.inverse_temperature)), ...);
  }
}

/// Writes a measured row straight to memory. Exponentiating it again costs less than fetching the
/// output to keep the first exponentials in.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void stream_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                const ExpScale<F>& exp_scale) {
  constexpr index_t w = vector_size<F>;
  const ExpScale<F> scale = exp_scale;
  const Vec<F> by = splat(normaliser);
  const index_t start = cache_line_bytes / bytes_of<F> - misalignment(out, cache_line_bytes);
  const index_t end = length - (length - start) % (4 * w);
  for (index_t i = start; i < end; i += 2 * w) {
    Vec<F> x[] = {load(in + i), load(in + i + w)};
    finish_each<Form>(vectors<2>, x, splat(maximum), by, scale);
    stream(out + i, x[0]);
    stream(out + i + w, x[1]);
  }
  end_streaming();
  for (const index_t edge : {index_t{0}, end}) {
    const index_t count = edge == 0 ? start : length - end;
    row_exponentials<Form>(out + edge, in + edge, count, maximum, scale, {0, 0});
    finish_row<Form>(out + edge, in + edge, count, maximum, normaliser, scale.inverse_temperature);
  }
}

/// A long row is read from memory once. Each chunk is exponentiated against the maximum so far,
/// while it is in the cache, and the last pass makes up for a maximum that rose later.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_long_rows(const SoftmaxJob<F>& job) {
  constexpr index_t most_chunks = 256;
  const index_t length = job.shape.length;
  const index_t chunk = round_up(divide_up(length, most_chunks), row_chunk<F>);
  const F inverse_temperature = job.settings.scale.inverse_temperature;
  const bool streams = job.settings.streams && chunk == row_chunk<F> && job.in.data != job.out.data;
  F shifts[most_chunks];
  alignas(cache_line_bytes) F discarded[row_chunk<F>];

  for (index_t row = 0; row < job.shape.blocks; ++row) {
    const F* const in = job.in.at(row);
    F* const out = job.out.at(row);
    LaneTotal total;
    index_t chunks = 0;
    F chunk_maximum = 0;
    F shift = lowest_value<F>;
    for (index_t i = 0; i < length; i += chunk) {
      const index_t count = smaller(chunk, length - i);
      if (i == 0 || count < chunk) chunk_maximum = row_maximum(in + i, count);
      if (chunk_maximum > shift || length > longest_lane_with_one_shift) shift = chunk_maximum;
      shifts[chunks++] = shift;
      const F sum = row_exponentials<Form>(
          streams ? discarded : out + i, in + i, count, shift, job.settings.scale,
          {2 * row_chunk<F>, streams ? 0 : row_chunk<F>},
          {i + 2 * chunk <= length ? in + i + chunk : nullptr, &chunk_maximum});
      total.add(shift, sum, inverse_temperature);
    }

    const auto maximum = static_cast<F>(total.maximum());
    const auto sum = static_cast<F>(total.sum());
    if (job.passes == SoftmaxPasses::measure) {
      job.maxima[row] = maximum;
      job.sums[row] = sum;
      continue;
    }
    const F whole = first_element(normaliser<Form>(splat(sum), job.settings));
    if (streams) {
      stream_row<Form>(out, in, length, maximum, whole, job.settings.scale);
      continue;
    }
    F by = whole;
    // Backwards, to meet the chunks that are still in the cache first.
    for (index_t p = chunks - 1; p >= 0; --p) {
      if (Form == SoftmaxForm::probabilities && (p == chunks - 1 || shifts[p] != shifts[p + 1])) {
        by = static_cast<F>(whole * std::exp((double{shifts[p]} - maximum) * inverse_temperature));
      }
      finish_row<Form>(out + p * chunk, in + p * chunk, smaller(chunk, length - p * chunk), maximum,
                       by, inverse_temperature);
    }
  }
}
