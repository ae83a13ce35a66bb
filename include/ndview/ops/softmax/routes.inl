// Picks the route for a softmax panel. The limits are where `bench/run sweep` shows routes to
// cross.

// clang-format off: each builds on those before it
#include "ndview/ops/softmax/steps.inl"
#include "ndview/ops/softmax/row_passes.inl"
#include "ndview/ops/softmax/half_rows.inl"
#include "ndview/ops/softmax/packed_rows.inl"
#include "ndview/ops/softmax/few_rows.inl"
#include "ndview/ops/softmax/column_passes.inl"
#include "ndview/ops/softmax/wide_columns.inl"
// clang-format on

template <SoftmaxForm Form, VectorFloat F>
void softmax_panel(const SoftmaxJob<F>& job) {
  const PanelShape& shape = job.shape;
  const bool dense =
      has_dense_blocks(shape, job.in.steps) && has_dense_blocks(shape, job.out.steps);
  const index_t size = shape.block_size();
  const bool is_whole = job.passes != SoftmaxPasses::finish;
  const bool can_transpose = dense && is_whole && shape.blocks >= vector_size<F> &&
                             2 * size * vector_size<F> <= tile_size<F>;

  if (shape.width > 1) {
    const bool wastes_vectors =
        2 * shape.width <= vector_size<F> || (shape.width < vector_size<F> && shape.length < 8);
    if (can_transpose && wastes_vectors) return softmax_short_blocks<Form>(job);
    ColumnKernels<F> kernels{vector_size<F>, softmax_strips<Form, F>, nullptr};
    if constexpr (vector_bytes > 16) kernels.side_by_side = softmax_side_by_side<Form, F>;
    return softmax_columns(job, dense, kernels);
  }
  const bool is_packed = job.in.steps.block == size && job.out.steps.block == size;
  const bool divides_vector = size < vector_size<F> && (size & (size - 1)) == 0;
  if (is_packed && divides_vector && job.passes == SoftmaxPasses::all) {
    return softmax_packed_rows<Form>(job);
  }
  if (can_transpose && size < 12 && size % vector_size<F> != 0)
    return softmax_short_blocks<Form>(job);
  if (is_whole && size > (job.settings.streams ? longest_unstreamed_row<F> : longest_whole_row<F>))
    return softmax_long_rows(job, row_kernels<Form, F>);
  softmax_rows(job, row_kernels<Form, F>);
}

/// Replaces each maximum with the logsumexp of its lane. Both arrays are padded to whole vectors.
template <VectorFloat F>
void add_log_sums(F* maxima, const F* sums, index_t count) {
  for (index_t i = 0; i < count; i += vector_size<F>) {
    const Vec<F> sum = load(sums + i);
    store(maxima + i,
          unless_degenerate(sum, load(maxima + i) + log_at_least_one(sum), minus_infinity<F>()));
  }
}
