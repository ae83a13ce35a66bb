// Picks the route for an argmax panel.

/// Notices a NaN among float keys. Integer keys have none, and it costs them nothing.
template <Lane K>
struct NanWatch {
  Mask<K> numbers;
  Mask<K> other_numbers;  // so that a comparison need not wait for the one before
};

template <Lane K>
NDVIEW_INLINE NanWatch<K> nan_watch() {
  const Mask<K> all = equal(splat<K>(0), splat<K>(0));
  return {all, all};
}

template <Lane K>
NDVIEW_INLINE Vec<K> watched(NanWatch<K>& nans, Vec<K> v) {
  if constexpr (FloatLane<K>) nans.numbers = both_numbers(nans.numbers, v, v);
  return v;
}

template <Lane K>
NDVIEW_INLINE void watch(NanWatch<K>& nans, Vec<K> (&v)[4]) {
  if constexpr (FloatLane<K>) {
    // Or GCC loads these again for each use, which is slow while their cache line is on its way.
    v[1] = opaque(v[1]);
    v[3] = opaque(v[3]);
    nans = {both_numbers(nans.numbers, v[0], v[1]), both_numbers(nans.other_numbers, v[2], v[3])};
  }
}

template <Lane K>
NDVIEW_INLINE bool saw_nan(const NanWatch<K>& nans) {
  return FloatLane<K> &&
         (to_bits(nans.numbers) & to_bits(nans.other_numbers)) != low_bits(lanes<K>);
}

#include "ndview/kernels/argmax_columns.inl"
#include "ndview/kernels/argmax_narrow.inl"
#include "ndview/kernels/argmax_rows.inl"

/// Returns whether any key was NaN. The positions of the lanes that hold one then mean nothing.
template <class Order>
bool argmax_panel(const ArgmaxJob<Order>& job) {
  using K = typename Order::Key;
  const PanelShape& shape = job.shape;
  const bool dense = has_dense_blocks(shape, job.in.steps);
  const bool is_narrow = 4 * shape.width <= lanes<K>;
  if constexpr (sizeof(K) == 4) {
    if (shape.width == 1 && shape.length >= 4 && shape.length <= 20 && shape.blocks >= lanes<K> &&
        !job.select_last) {
      return argmax_short_rows(job);
    }
  }
  if constexpr (WideLane<K>) {
    const bool is_short = shape.width == 1
                              ? shape.length < 16
                              : 2 * shape.width < lanes<K> && shape.block_size() <= 8 * lanes<K>;
    if (dense && is_short && shape.blocks >= lanes<K>) return argmax_short_blocks(job);
  }
  if (shape.width == 1) return argmax_rows(job);
  const bool folds =
      WideLane<K> ? dense && is_narrow && shape.length >= 256 : shape.width < lanes<K>;
  return folds ? argmax_folded(job) : argmax_columns(job);
}
