// softmax along contiguous lanes that outgrow the first-level cache.

/// The longest row that goes through the passes whole.
template <VectorFloat F>
inline constexpr index_t longest_whole_row = 4 * row_chunk<F>;

/// The longest row that is written through the cache although the whole output cannot fit it.
template <VectorFloat F>
inline constexpr index_t longest_unstreamed_row = 3 * row_chunk<F> / 2;

inline constexpr index_t most_row_chunks = 256;

/// Writes a measured row straight to memory. Exponentiating it again costs less than fetching the
/// output to keep the first exponentials in.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void stream_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                const ExpScale<F>& scale) {
  constexpr index_t w = vector_size<F>;
  const Finisher<Form, F> finish(maximum, normaliser, scale);
  // The first and last turns overlap their neighbours, and so cannot be aligned.
  for (index_t next = -w - misalignment(out, vector_bytes); next < length; next += 2 * w) {
    const index_t i = smaller(larger(next, 0), length - 2 * w);
    Vec<F> x[] = {load(in + i), load(in + i + w)};
    finish(vectors<2>, x);
    if (i == next) [[likely]] {
      stream(out + i, x[0]);
      stream(out + i + w, x[1]);
    } else {
      store(out + i, x[0]);
      store(out + i + w, x[1]);
    }
  }
  end_streaming();
}

/// A long row is read from memory once. Each chunk is exponentiated against the maximum so far,
/// while it is in the cache, and the last pass makes up for a maximum that rose later.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_long_rows(const SoftmaxJob<F>& job) {
  const auto [blocks, length, width] = job.shape;
  const index_t chunk = round_up(divide_up(length, most_row_chunks), row_chunk<F>);
  const ExpScale<F>& scale = job.settings.scale;
  const bool streams = job.settings.streams && chunk == row_chunk<F> && job.in.data != job.out.data;
  const bool finishes = job.passes == SoftmaxPasses::all && !streams;
  F shifts[most_row_chunks];
  alignas(cache_line_bytes) F discarded[row_chunk<F>];
  RowPipeline<F> pipeline;
  RowPointers<F>& first = pipeline.first;
  // Of the row before.
  F maximum = 0;
  F whole = 0;

  for (index_t row = 0; row < blocks + finishes; ++row) {
    const bool has_earlier = finishes && row > 0;
    LaneTotal total;
    F shift = lowest_value<F>;
    F earlier_shift = pipeline.earlier_maxima[0] = maximum;
    pipeline.normalisers[0] = whole;
    for (index_t i = 0, c = 0; i < length; i += chunk, ++c) {
      pipeline.length = smaller(chunk, length - i);
      if (has_earlier) {
        first.out = job.out.at(row - 1) + i;
        first.earlier = Form == SoftmaxForm::probabilities ? first.out : job.in.at(row - 1) + i;
        if (Form == SoftmaxForm::probabilities && shifts[c] != earlier_shift) {
          earlier_shift = shifts[c];
          pipeline.normalisers[0] = static_cast<F>(
              whole * std::exp((double{earlier_shift} - maximum) * scale.inverse_temperature));
        }
      }
      if (row == blocks) {
        advance<Form>(pipeline, 0, 1, scale);
        continue;
      }
      first.in = first.later = job.in.at(row) + i;
      first.exponentials = streams ? discarded : job.out.at(row) + i;
      first.unwritten =
          Form == SoftmaxForm::logarithms && has_earlier ? first.out : first.exponentials;
      if (i == 0 || pipeline.length < chunk) find_maxima(pipeline, 1, scale);
      const F top = first_element(maximum_across(load(pipeline.partial_maxima)));
      if (top > shift || length > longest_lane_with_one_shift) shift = top;
      pipeline.maxima[0] = shifts[c] = shift;
      if (i + 2 * chunk <= length) first.later += chunk;
      advance<Form>(pipeline, 1, has_earlier, scale);
      total.add(shift, first_element(sum_across(load(pipeline.partial_sums))),
                scale.inverse_temperature);
    }
    if (row == blocks) break;

    maximum = static_cast<F>(total.maximum());
    const auto sum = static_cast<F>(total.sum());
    whole = first_element(normaliser<Form>(splat(sum), job.settings));
    if (job.passes == SoftmaxPasses::measure) store_totals(job, row, &maximum, &sum, 1);
    if (streams) stream_row<Form>(job.out.at(row), job.in.at(row), length, maximum, whole, scale);
  }
}
