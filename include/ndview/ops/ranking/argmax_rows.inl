// argmax along contiguous lanes. The scan keeps only a vector of maxima for each chunk, which is
// faster than memory; then it looks for the chunk that holds the largest, and in that chunk.

/// The position of the first or last set bit.
NDVIEW_INLINE index_t chosen_bit(std::uint64_t bits, bool last) {
  return last ? 63 - std::countl_zero(bits) : std::countr_zero(bits);
}

template <class Order, class K = typename Order::Key>
NDVIEW_INLINE Vec<K> maximum_of_four(const Order& order, const K* in, NanWatch<K>& nans) {
  constexpr index_t w = vector_size<K>;
  Vec<K> v[] = {load_keys(order, in), load_keys(order, in + w), load_keys(order, in + 2 * w),
                load_keys(order, in + 3 * w)};
  watch(nans, v);
  return maximum(maximum(v[0], v[1]), maximum(v[2], v[3]));
}

/// Where the first or last vector that holds `wanted` begins, of those that cover `length` keys;
/// the final one overlaps. It looks at them all: that is quicker than the mispredicted branch of
/// stopping.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE const K* vector_with(const Order& order, const K* in, index_t length, Vec<K> wanted,
                                   bool last) {
  constexpr index_t w = vector_size<K>;
  // The vector that is looked at last wins. The one that would be first wins if no other does.
  const K* const final = in + length - w;
  const K* found = last ? in : final;
  const K* at = last ? offset_unchecked(final, -((length - 1) & -w)) : in + ((length - 1) & -w);
  for (index_t left = (length - 1) & -w; left > 0; left -= w) {
    at = offset_unchecked(at, last ? w : -w);
    found = to_bits(equal(load_keys(order, at), wanted)) != 0 ? at : found;
  }
  return found;
}

template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t position_of(const Order& order, const K* in, index_t length, Vec<K> wanted,
                                  bool last) {
  const K* const found = vector_with(order, in, length, wanted, last);
  return (found - in) + chosen_bit(to_bits(equal(load_keys(order, found), wanted)), last);
}

/// A row shorter than a vector.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t argmax_of_few(const Order& order, const K* in, index_t length, bool last,
                                    NanWatch<K>& nans) {
  K filler;
  std::memcpy(&filler, in, sizeof filler);
  const Vec<K> all = watched(nans, load_keys(order, in, FirstElements{length}, splat(filler)));
  return chosen_bit(to_bits(equal(all, maximum_across(all))) & low_bits(length), last);
}

/// A row that is one chunk.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t argmax_of_chunk(const Order& order, const K* in, index_t length, bool last,
                                      NanWatch<K>& nans) {
  constexpr index_t w = vector_size<K>;
  Vec<K> best = watched(nans, load_keys(order, in + length - w));
  index_t i = 0;
  for (; i + 4 * w <= length; i += 4 * w) {
    best = maximum(maximum_of_four(order, in + i, nans), best);
  }
  for (; i + w < length; i += w) best = maximum(watched(nans, load_keys(order, in + i)), best);
  return position_of(order, in, length, maximum_across(best), last);
}

inline constexpr index_t most_searched_chunks = 64;

/// A row longer than `chunk`, which is a multiple of four vectors. After a first vector, the chunks
/// start on vector boundaries, so that no load straddles two cache lines; the final chunk overlaps.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t argmax_of_chunks(const Order& order, const K* in, index_t length,
                                       index_t chunk, bool last, NanWatch<K>& nans) {
  constexpr index_t w = vector_size<K>;
  alignas(cache_line_bytes) K maxima[(most_searched_chunks + 1) * w];
  const index_t head = w - misalignment(in, vector_bytes);
  Vec<K> best = watched(nans, load_keys(order, in));
  store(maxima, best);
  index_t stored = w;
  for (index_t next = head; next < length; next += chunk, stored += w) {
    const K* at = in + smaller(next, length - chunk);
    const K* const end = at + chunk;
    Vec<K> top = maximum_of_four(order, at, nans);
    while ((at += 4 * w) != end) top = maximum(maximum_of_four(order, at, nans), top);
    store(maxima + stored, top);
    best = maximum(top, best);
  }
  best = maximum_across(best);
  const index_t winner = (vector_with(PlainOrder<K>(), maxima, stored, best, last) - maxima) / w;
  // If the first vector won, a chunk from there holds no other hit that the choice would prefer.
  const index_t start = smaller(larger(head + (winner - 1) * chunk, 0), length - chunk);
  return start + position_of(order, in + start, chunk, best, last);
}

template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_rows(const ArgmaxJob<Order>& whole) {
  constexpr index_t w = vector_size<K>;
  const auto [order, shape, in, last, positions, is_padded] =
      whole;  // copies cannot alias the output
  auto nans = nan_watch<K>();
  if (shape.length > 16 * w) {
    const index_t chunk = round_up(divide_up(shape.length, most_searched_chunks), 8 * w);
    for (index_t r = 0; r < shape.blocks; ++r) {
      positions[r] = argmax_of_chunks(order, in.at(r), shape.length, chunk, last, nans);
    }
  } else if (shape.length >= w) {
    for (index_t r = 0; r < shape.blocks; ++r) {
      positions[r] = argmax_of_chunk(order, in.at(r), shape.length, last, nans);
    }
  } else if constexpr (WideElement<K>) {
    for (index_t r = 0; r < shape.blocks; ++r) {
      positions[r] = argmax_of_few(order, in.at(r), shape.length, last, nans);
    }
  }
  return saw_nan(nans);
}

/// -1 if a key was NaN, or if the thread's mode could have made a subnormal number tie with the
/// best.
template <VectorElement K>
NDVIEW_INLINE index_t unless_doubtful(index_t position, const K* in, const NanWatch<K>& nans) {
  if constexpr (VectorFloat<K>) {
    if (saw_nan(nans)) [[unlikely]]
      return -1;
    if ((float_to_bits(in[position]) & infinity_bits<K>) == 0) [[unlikely]]
      return unless_flushing(position);
  }
  return position;
}

/// The position of the first largest key of one row, `unless_doubtful`.
template <class Order, class K = typename Order::Key>
index_t argmax_of_short_row(Order order, const K* in, index_t length) {
  auto nans = nan_watch<K>();
  if (length >= vector_size<K> && length <= 2 * vector_size<K>) [[likely]] {
    const Vec<K> head = load_keys(order, in);
    const Vec<K> tail = load_keys(order, in + length - vector_size<K>);
    if constexpr (VectorFloat<K>) nans.numbers = both_numbers(nans.numbers, head, tail);
    const Vec<K> best = maximum_across(maximum(head, tail));
    const std::uint64_t hits = to_bits(equal(head, best)) | to_bits(equal(tail, best))
                                                                << (length - vector_size<K>);
    return unless_doubtful(std::countr_zero(hits), in, nans);
  }
  const index_t position = length < vector_size<K>
                               ? argmax_of_few(order, in, length, false, nans)
                               : argmax_of_chunk(order, in, length, false, nans);
  return unless_doubtful(position, in, nans);
}
