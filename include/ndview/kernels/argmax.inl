// Picks the route for an argmax panel.

/// Notices a NaN among float keys. Integer keys have none, and it costs them nothing.
template <Lane K>
struct NanWatch {
  Mask<K> numbers;
  Mask<K> other_numbers;  // the two take turns, so that no comparison waits for the one before
};

template <Lane K>
NDVIEW_INLINE NanWatch<K> nan_watch() {
  const Mask<K> all = equal(splat<K>(0), splat<K>(0));
  return {all, all};
}

template <Lane K>
NDVIEW_INLINE void watch(NanWatch<K>& nans, Vec<K> a, Vec<K> b) {
  if constexpr (FloatLane<K>) nans = {nans.other_numbers, both_numbers(nans.numbers, a, b)};
}

template <Lane K>
NDVIEW_INLINE bool saw_nan(const NanWatch<K>& nans) {
  return FloatLane<K> &&
         (to_bits(nans.numbers) & to_bits(nans.other_numbers)) != low_bits(lanes<K>);
}

#include "ndview/kernels/argmax_columns.inl"
#include "ndview/kernels/argmax_rows.inl"

/// Returns whether any key was NaN. The positions of the lanes that hold one then mean nothing.
template <class Order>
bool argmax_panel(const ArgmaxJob<Order>& job) {
  using K = typename Order::Key;
  const PanelShape& shape = job.shape;
  const bool dense = has_dense_blocks(shape, job.in.steps);
  if constexpr (WideLane<K>) {
    const bool is_short =
        shape.blocks >= lanes<K> &&
        (shape.width == 1 ? shape.length < 16
                          : shape.width < lanes<K> && shape.block_size() <= 8 * lanes<K>);
    if (dense && is_short) return argmax_short_blocks(job);
  }
  if (shape.width == 1) return argmax_rows(job);
  const bool folds = shape.width < lanes<K> || (shape.width < 2 * lanes<K> && shape.length >= 256);
  return dense && folds ? argmax_folded(job) : argmax_columns(job);
}
