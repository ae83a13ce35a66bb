// Noticing a NaN among keys, at one comparison for every two vectors.

/// Integer keys have no NaN, and it costs them nothing.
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
