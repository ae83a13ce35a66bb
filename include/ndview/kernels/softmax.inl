// Picks the route for a softmax panel.

#include "ndview/kernels/softmax_steps.inl"

#include "ndview/kernels/softmax_columns.inl"
#include "ndview/kernels/softmax_rows.inl"

template <SoftmaxForm Form, FloatLane F>
void softmax_panel(const SoftmaxJob<F>& job) {
  const PanelShape& shape = job.shape;
  const bool dense =
      has_dense_blocks(shape, job.in.steps) && has_dense_blocks(shape, job.out.steps);
  const bool wastes_lanes = shape.width == 1
                                ? shape.length < 2 * lanes<F>
                                : shape.width < 2 * lanes<F> && shape.width != lanes<F>;
  if (dense && wastes_lanes && shape.blocks >= 4 && shape.block_size() * lanes<F> <= tile_size<F> &&
      job.passes != SoftmaxPasses::finish) {
    softmax_short_blocks<Form>(job);
  } else if (shape.width > 1) {
    softmax_columns<Form>(job, dense);
  } else if (shape.length > row_piece<F> && job.passes != SoftmaxPasses::finish) {
    softmax_long_rows<Form>(job);
  } else {
    softmax_rows<Form>(job);
  }
}

/// Replaces each maximum with the logsumexp of its lane. Both arrays are padded to whole vectors.
template <FloatLane F>
void add_log_sums(F* maxima, const F* sums, index_t count) {
  const Vec<F> minus_infinity = splat(-std::numeric_limits<F>::infinity());
  for (index_t i = 0; i < count; i += lanes<F>) {
    const Vec<F> sum = load(sums + i);
    store(maxima + i,
          unless_degenerate(sum, load(maxima + i) + log_at_least_one(sum), minus_infinity));
  }
}
