// argmax along contiguous lanes. The scan keeps only a vector of maxima for each piece, which is
// faster than memory; then it looks for the piece that holds the largest, and in that piece.

/// The position of the first or last set bit.
NDVIEW_INLINE index_t chosen_bit(std::uint64_t bits, bool last) {
  return last ? 63 - std::countl_zero(bits) : std::countr_zero(bits);
}

/// The largest key in each lane of the vectors from `start` to `end`. At least a vector's worth
/// precedes `end`.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE Vec<K> piece_maximum(const Order& order, const K* in, index_t start, index_t end,
                                   NanWatch<K>& nans) {
  constexpr index_t w = lanes<K>;
  Vec<K> best = load_keys(order, in + end - w);
  watch(nans, best, best);
  index_t i = start;
  for (; i + 4 * w <= end; i += 4 * w) {
    const Vec<K> a = load_keys(order, in + i);
    const Vec<K> b = load_keys(order, in + i + w);
    const Vec<K> c = load_keys(order, in + i + 2 * w);
    const Vec<K> d = load_keys(order, in + i + 3 * w);
    watch(nans, a, b);
    watch(nans, c, d);

    best = maximum(maximum(maximum(a, b), maximum(c, d)), best);
  }
  for (; i + w < end; i += w) {
    const Vec<K> a = load_keys(order, in + i);
    watch(nans, a, a);
    best = maximum(a, best);
  }
  return best;
}

/// Where the first or last vector from `start` to `end` that holds `wanted` begins. It looks at
/// them all, because that is quicker than the mispredicted branch of stopping early.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t locate(const Order& order, const K* in, index_t start, index_t end,
                             Vec<K> wanted, bool last) {
  constexpr index_t w = lanes<K>;
  const auto count = static_cast<index_t>(static_cast<std::uint64_t>(end - start + w - 1) / w);
  const index_t step = last ? w : -w;
  index_t found = end - w;
  index_t next = last ? start : start + (count - 1) * w;
  for (index_t left = count; left > 0; --left, next += step) {
    const index_t i = smaller(next, end - w);
    found = to_bits(equal(load_keys(order, in + i), wanted)) != 0 ? i : found;
  }
  return found;
}

/// The best of at most a vector's worth of keys.
template <class Order, WideLane K = typename Order::Key>
NDVIEW_INLINE index_t argmax_in_vector(const Order& order, const K* in, index_t length, bool last,
                                       NanWatch<K>& nans) {
  K filler;
  std::memcpy(&filler, in, sizeof filler);
  const Vec<K> all = keys(order, load_first(in, length, splat(filler)));
  watch(nans, all, all);
  return chosen_bit(to_bits(equal(all, maximum_across(all))) & low_bits(length), last);
}

template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t argmax_row(const Order& order, const K* in, index_t length, bool last,
                                 NanWatch<K>& nans) {
  constexpr index_t w = lanes<K>;
  constexpr index_t most_pieces = 64;
  alignas(cache_line_bytes) K maxima[(most_pieces + 1) * w];
  const index_t piece = 8 * w * divide_up(length, 8 * w * most_pieces);
  // Later pieces start on a vector boundary, so that no load straddles two cache lines.
  const index_t skew = length <= piece ? 0 : misalignment(in, vector_bytes);

  Vec<K> best = load_keys(order, in);
  index_t stored = 0;
  for (index_t start = 0, end = piece - skew; start < length;
       start = end, end += piece, stored += w) {
    const Vec<K> top = piece_maximum(order, in, start, smaller(end, length), nans);
    store(maxima + stored, top);
    best = maximum(top, best);
  }
  best = maximum_across(best);
  const index_t winner =
      stored == w ? 0 : locate(PlainOrder<K>(), maxima, 0, stored, best, last) / w;
  const index_t start = winner * piece - skew;
  const index_t end = smaller(start + piece, length);
  const index_t at = locate(order, in, larger(start, 0), end, best, last);
  return at + chosen_bit(to_bits(equal(load_keys(order, in + at), best)), last);
}

template <class Order>
NDVIEW_NOINLINE bool argmax_rows(const ArgmaxJob<Order>& whole) {
  const ArgmaxJob<Order> job = whole;  // a copy cannot alias the output, so it stays in registers
  auto nans = nan_watch<typename Order::Key>();
  if constexpr (WideLane<typename Order::Key>) {
    if (job.shape.length < lanes<typename Order::Key>) {
      for (index_t row = 0; row < job.shape.blocks; ++row) {
        job.positions[row] =
            argmax_in_vector(job.order, job.in.at(row), job.shape.length, job.select_last, nans);
      }
      return saw_nan(nans);
    }
  }
  for (index_t row = 0; row < job.shape.blocks; ++row) {
    job.positions[row] =
        argmax_row(job.order, job.in.at(row), job.shape.length, job.select_last, nans);
  }
  return saw_nan(nans);
}
