// softmax along contiguous lanes that divide a vector.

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
  const ScaleVectors<F> scale(settings.scale);
  const index_t row_bytes = job.shape.length * bytes_of<F>;
  const index_t size = job.shape.blocks * job.shape.length;
  const F* const in = job.in.data;
  F* const out = job.out.data;
  for (index_t i = 0; i < size; i += vector_size<F>) {
    const index_t left = size - i;
    const Vec<F> x = left < vector_size<F> ? load_first(in + i, left, splat<F>(0)) : load(in + i);
    const Vec<F> top = across_runs<false>(maximum(x, lowest_finite<F>()), row_bytes);
    Vec<F> exponential[] = {opaque(x - top)};
    scale.exponential(exponential);
    const Vec<F> by = normaliser<Form>(across_runs<true>(exponential[0], row_bytes), settings);
    const Vec<F> result = Form == SoftmaxForm::probabilities ? exponential[0] * by
                                                             : log_probability(x, top, by, scale);
    if (left < vector_size<F>) return store_first(out + i, result, left);
    store(out + i, result);
  }
}
