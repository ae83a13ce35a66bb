// Making keys and sorting a few of them, for each target.

template <VectorInteger K>
NDVIEW_INLINE Vec<K> mirrored(const SortOrder<K>& order, Vec<K> bits) {
  const Vec<K> first = splat(order.first_mirrored);
  return select(splat<K>(0) > bits, select(first > bits, bits, first + (bits ^ splat<K>(-1))),
                bits);
}

/// Writes the keys of `count` elements, which may be in the same place. Returns whether any has the
/// bits of -0.
template <VectorInteger K>
bool elements_to_keys(const SortOrder<K> order, K* keys, const K* elements, index_t count) {
  std::uint64_t negative_zeros = 0;
  index_t i = 0;
  for (; i + vector_size<K> <= count; i += vector_size<K>) {
    const Vec<K> bits = load(elements + i);
    negative_zeros |= to_bits(equal(bits, splat(order.negative_zero)));
    store(keys + i, (mirrored(order, bits) - splat(order.offset)) ^ splat(order.flip));
  }
  for (; i < count; ++i) {
    const K bits = bits_at(elements + i);
    negative_zeros |= bits == order.negative_zero;
    store_bits(keys + i, order.key(bits));
  }
  return negative_zeros != 0;
}

/// Turns keys back into the elements that they were made from, in place.
template <VectorInteger K>
void keys_to_elements(const SortOrder<K> order, K* keys, index_t count) {
  index_t i = 0;
  for (; i + vector_size<K> <= count; i += vector_size<K>) {
    store(keys + i, mirrored(order, (load(keys + i) ^ splat(order.flip)) + splat(order.offset)));
  }
  for (; i < count; ++i) store_bits(keys + i, order.bits(keys[i]));
}

/// The lowest and the highest of at least a vector of keys.
template <VectorInteger K>
std::pair<K, K> bounds_of(const K* keys, index_t count) {
  const Vec<K> ones = splat<K>(-1);
  Vec<K> highest = load(keys + count - vector_size<K>);
  Vec<K> inverted_lowest = highest ^ ones;
  for (index_t i = 0; i + vector_size<K> < count; i += vector_size<K>) {
    highest = maximum(load(keys + i), highest);
    inverted_lowest = maximum(load(keys + i) ^ ones, inverted_lowest);
  }
  return {first_element(maximum_across(inverted_lowest) ^ ones),
          first_element(maximum_across(highest))};
}

/// Reverses the keys within each group of `Bytes` bytes.
template <int Bytes, VectorInteger K>
NDVIEW_INLINE Vec<K> reversed(Vec<K> v) {
  if constexpr (Bytes > sizeof(K)) v = reversed<Bytes / 2>(swap_neighbours<Bytes / 2>(v));
  return v;
}

/// Of each key and its partner in the neighbouring group of `Bytes` bytes, the first gets the
/// lower key and the second the higher.
template <int Bytes, VectorInteger K>
NDVIEW_INLINE Vec<K> exchanged(Vec<K> v, Vec<K> partners) {
  // Inverting two keys turns their maximum into their minimum.
  const Vec<K> is_first = load(even_groups<K, Bytes>.keys);
  return maximum(v ^ is_first, partners ^ is_first) ^ is_first;
}

/// Sorts each group of `Bytes` bytes, given that it is bitonic: it rises and falls only once.
template <int Bytes, VectorInteger K>
NDVIEW_INLINE Vec<K> merged(Vec<K> v) {
  if constexpr (Bytes > sizeof(K)) {
    v = merged<Bytes / 2>(exchanged<Bytes / 2>(v, swap_neighbours<Bytes / 2>(v)));
  }
  return v;
}

/// Sorts each group of `Bytes` bytes.
template <int Bytes, VectorInteger K>
NDVIEW_INLINE Vec<K> sorted(Vec<K> v) {
  if constexpr (Bytes > sizeof(K)) {
    v = sorted<Bytes / 2>(v);
    v = merged<Bytes / 2>(exchanged<Bytes / 2>(v, reversed<Bytes>(v)));
  }
  return v;
}

/// Stores the lower of each pair of keys to `low`, and the higher to `high`.
template <VectorInteger K>
NDVIEW_INLINE void store_exchanged(K* low, K* high, Vec<K> a, Vec<K> b) {
  const Vec<K> higher = maximum(a, b);
  store(low, a ^ b ^ higher);
  store(high, higher);
}

/// Batcher's bitonic sort, of at most `most_in_network` keys. It is the network for the next power
/// of two, less the comparisons with keys past the end: as the highest, those would never move.
template <VectorInteger K>
void sort_by_network(K* keys, index_t count) {
  constexpr index_t step = vector_size<K>;
  alignas(cache_line_bytes) K padded[most_in_network<K>];
  const index_t end = round_up(count, step);
  const auto bytes = static_cast<std::size_t>(count) * sizeof(K);
  store(padded + end - step, splat(highest_value<K>));
  std::memcpy(padded, keys, bytes);

  for (K* at = padded; at < padded + end; at += step) store(at, sorted<vector_bytes>(load(at)));
  for (index_t run = step; run < end; run *= 2) {
    // Each sorted run meets the next one backwards, which leaves both bitonic.
    for (index_t middle = run; middle < end; middle += 2 * run) {
      for (index_t i = 0; i < smaller(run, end - middle); i += step) {
        K* const low = padded + middle - step - i;
        K* const high = padded + middle + i;
        const Vec<K> a = load(low);
        const Vec<K> b = reversed<vector_bytes>(load(high));
        const Vec<K> higher = maximum(a, b);
        store(low, a ^ b ^ higher);
        store(high, reversed<vector_bytes>(higher));
      }
    }
    for (index_t gap = run / 2; gap >= step; gap /= 2) {
      for (index_t i = gap; i < end; i = (i + step) | gap) {
        store_exchanged(padded + i - gap, padded + i, load(padded + i - gap), load(padded + i));
      }
    }
    for (K* at = padded; at < padded + end; at += step) store(at, merged<vector_bytes>(load(at)));
  }
  std::memcpy(keys, padded, bytes);
}
