// Picks the route for an argmax panel. The limits are where `bench/run sweep` shows routes to
// cross.

// clang-format off: each builds on those before it
#include "ndview/ops/ranking/nan_watch.inl"
#include "ndview/ops/ranking/argmax_columns.inl"
#include "ndview/ops/ranking/argmax_narrow.inl"
#include "ndview/ops/ranking/argmax_rows.inl"
// clang-format on

/// Returns whether any key was NaN. The positions of the lanes that hold one then mean nothing.
template <class Order>
bool argmax_panel(const ArgmaxJob<Order>& job) {
  using K = typename Order::Key;
  const PanelShape& shape = job.shape;
  const bool dense = has_dense_blocks(shape, job.in.steps);
  const bool can_transpose = WideElement<K> && dense && shape.blocks >= vector_size<K>;

  if constexpr (sizeof(K) == 4) {
    const bool is_short_row = shape.width == 1 && shape.length >= 4 && shape.length <= 20;
    if (can_transpose && is_short_row && !job.select_last) return argmax_short_rows(job);
  }
  if constexpr (WideElement<K>) {
    const index_t most = shape.width == 1 ? 15 : 8 * vector_size<K>;
    if (can_transpose && 2 * shape.width < larger(vector_size<K>, 3) &&
        shape.block_size() <= most) {
      return argmax_short_blocks(job);
    }
  }
  if (shape.width == 1) return argmax_rows(job);

  // Narrow keys cannot be loaded in part, so only in a padded panel can they leave part of a vector
  // idle.
  const bool folds = WideElement<K>
                         ? dense && 4 * shape.width <= vector_size<K> && shape.length >= 256
                         : shape.width < vector_size<K> && !job.is_padded;
  return folds ? argmax_folded(job) : argmax_columns(job);
}
