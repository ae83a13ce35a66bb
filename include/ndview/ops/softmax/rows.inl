// softmax along contiguous lanes that fit the cache.

/// The most elements whose exponentials wait on the stack for their last pass.
template <VectorFloat F>
inline constexpr index_t row_chunk = 8192 / sizeof(F);

/// Combines the elements of each of `rows` vectors, and pads the results to whole vectors. A square
/// of them at a time is transposed, so that most of the combining is between vectors.
template <bool Sum, VectorFloat F>
NDVIEW_INLINE void combine_each(F* results, F* partials, index_t rows, index_t group) {
  // Not for one row that is left over, which would then be summed in another order than the rest.
  if (group == 1) return store(results, combine_across<Sum>(load(partials)));
  for (index_t r = rows; r % segment_size<F> != 0; ++r) {
    store(partials + r * vector_size<F>, splat<F>(1));
  }
  store(results + ((rows - 1) & -vector_size<F>), splat<F>(1));
  for (index_t r = 0; r < rows; r += segment_size<F>) {
    Vec<F> v = combine_all<Sum>(
        transposed(load_squares(partials + r * vector_size<F>, vector_size<F>)).rows);
    if constexpr (vector_bytes > 16) v = combine<Sum>(v, swap_neighbours<16>(v));
    if constexpr (vector_bytes > 32) v = combine<Sum>(v, swap_neighbours<32>(v));
    store_segment<0>(results + r, v);
  }
}

/// Each pass takes a group of rows, so that no row waits on its own maximum or sum, and one
/// division or logarithm serves many.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_rows(const SoftmaxJob<F>& job) {
  const auto [blocks, length, width] = job.shape;
  const index_t pitch = length & -vector_size<F>;
  const bool waits_on_stack = pitch <= row_chunk<F>;
  index_t group = blocks == 1 ? 1 : most_grouped_rows;
  while (group > 1 && group * pitch > row_chunk<F>) group /= 2;
  const bool measures = job.passes != SoftmaxPasses::finish;
  alignas(cache_line_bytes) F exponentials[row_chunk<F>];

  RowPipeline<F> pipeline;
  RowPointers<F>& first = pipeline.first;
  pipeline.length = length;
  pipeline.in_step = job.in.steps.block;
  pipeline.exponentials_step = pitch;
  pipeline.out_step = job.out.steps.block;

  index_t earlier_rows = 0;
  for (index_t row = 0; row < blocks; row += group) {
    const index_t rows = smaller(group, blocks - row);
    first.in = first.later = job.in.at(row);
    if (row == 0 || rows < group) find_maxima(pipeline, rows, job.settings.scale);
    if (row + 2 * group <= blocks) first.later = job.in.at(row + group);
    const auto bytes = static_cast<std::size_t>(rows) * sizeof(F);
    combine_each<false>(pipeline.maxima, pipeline.partial_maxima, rows, group);
    if (!measures) std::memcpy(pipeline.maxima, job.maxima + row, bytes);
    first.exponentials = waits_on_stack ? exponentials : job.out.at(row);
    first.unwritten = (waits_on_stack || Form == SoftmaxForm::logarithms) && earlier_rows > 0
                          ? first.out
                          : job.out.at(row);
    advance<Form>(pipeline, rows, earlier_rows, job.settings.scale);

    F* const sums = pipeline.normalisers;
    combine_each<true>(sums, pipeline.partial_sums, rows, group);
    if (!measures) std::memcpy(sums, job.sums + row, bytes);
    if (job.passes == SoftmaxPasses::measure) {
      store_totals(job, row, pipeline.maxima, sums, rows);
      continue;
    }
    for (index_t r = 0; r < rows; r += vector_size<F>) {
      store(sums + r, normaliser<Form>(load(sums + r), job.settings));
      if (Form == SoftmaxForm::logarithms)
        store(pipeline.earlier_maxima + r, load(pipeline.maxima + r));
    }
    first.earlier = Form == SoftmaxForm::probabilities ? first.exponentials : first.in;
    first.out = job.out.at(row);
    earlier_rows = rows;
  }
  advance<Form>(pipeline, 0, earlier_rows, job.settings.scale);
}
