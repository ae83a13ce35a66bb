// Noticing a NaN among keys, at one comparison for every two vectors.

/// Masks that stay all true until a NaN is seen. For integer keys the code compiles to nothing.
template <VectorElement K>
struct NanWatch {
  Mask<K> numbers;
  Mask<K> other_numbers;  // so that a comparison need not wait for the one before
};

template <VectorElement K>
NDVIEW_INLINE NanWatch<K> nan_watch() {
  const Mask<K> all = !Mask<K>{};
  return {all, all};
}

template <VectorElement K>
NDVIEW_INLINE Vec<K> watched(NanWatch<K>& nans, Vec<K> v) {
  if constexpr (VectorFloat<K>) nans.numbers = both_numbers(nans.numbers, v, v);
  return v;
}

template <VectorElement K>
NDVIEW_INLINE void watch(NanWatch<K>& nans, Vec<K> (&v)[4]) {
  if constexpr (VectorFloat<K>) {
    // `opaque` keeps these two in registers. GCC would otherwise load them again for each use,
    // which is slow while their cache line is still being fetched.
    v[1] = opaque(v[1]);
    v[3] = opaque(v[3]);
    nans = {both_numbers(nans.numbers, v[0], v[1]), both_numbers(nans.other_numbers, v[2], v[3])};
  }
}

template <VectorElement K>
NDVIEW_INLINE bool saw_nan(const NanWatch<K>& nans) {
  return VectorFloat<K> &&
         (to_bits(nans.numbers) & to_bits(nans.other_numbers)) != low_bits(vector_size<K>);
}
