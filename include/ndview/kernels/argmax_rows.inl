// argmax along contiguous lanes. The scan keeps only each piece's maximum, which memory can barely
// keep up with, and the winning piece is then searched for it.

/// The position of the first or last set bit.
NDVIEW_INLINE index_t chosen_bit(std::uint64_t bits, bool last) {
  return last ? 63 - std::countl_zero(bits) : std::countr_zero(bits);
}

/// The largest key from `start` to `end`, in every lane. At least a vector's worth precedes `end`.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE Vec<K> piece_maximum(const Order& order, const K* in, index_t start, index_t end,
                                   NanWatch<K>& nans) {
  constexpr index_t w = lanes<K>;
  Vec<K> best = load_keys(order, in + end - w);
  watch(nans, best, best);
  index_t i = start;
  for (NanWatch<K> more = nans; i + 4 * w <= end; i += 4 * w) {
    const Vec<K> a = load_keys(order, in + i);
    const Vec<K> b = load_keys(order, in + i + w);
    const Vec<K> c = load_keys(order, in + i + 2 * w);
    const Vec<K> d = load_keys(order, in + i + 3 * w);
    watch(more, a, b);
    watch(more, c, d);
    nans = more;
    best = maximum(maximum(maximum(a, b), maximum(c, d)), best);
  }
  for (; i + w < end; i += w) {
    const Vec<K> a = load_keys(order, in + i);
    watch(nans, a, a);
    best = maximum(a, best);
  }
  return maximum_across(best);
}

/// The first or last position of `wanted` from `start` to `end`. It looks at every vector, because
/// that is quicker than the mispredicted branch of stopping early.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t locate(const Order& order, const K* in, index_t start, index_t end,
                             Vec<K> wanted, bool last) {
  constexpr index_t w = lanes<K>;
  std::uint64_t hits = 0;
  int vectors = 0;
  for (index_t i = start; i + w < end; i += w, ++vectors) {
    hits |= std::uint64_t{to_bits(equal(load_keys(order, in + i), wanted)) != 0} << vectors;
  }
  hits |= std::uint64_t{to_bits(equal(load_keys(order, in + end - w), wanted)) != 0} << vectors;
  // There is no hit only in a lane with a NaN.
  const index_t at = smaller(start + chosen_bit(hits == 0 ? 1 : hits, last) * w, end - w);
  return at + chosen_bit(to_bits(equal(load_keys(order, in + at), wanted)), last);
}

template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t argmax_row(const Order& order, const K* in, index_t length, bool last,
                                 NanWatch<K>& nans) {
  constexpr index_t w = lanes<K>;
  if constexpr (WideLane<K>) {
    if (length < w) {
      K filler;
      std::memcpy(&filler, in, sizeof filler);
      const Vec<K> all = keys(order, load_first(in, length, splat(filler)));
      watch(nans, all, all);
      return chosen_bit(to_bits(equal(all, maximum_across(all))) & low_bits(length), last);
    }
  }
  const index_t piece = length > 256 * w ? 64 * w : 16 * w;
  // Later pieces start on a vector boundary, so that no load straddles two cache lines.
  const auto skew =
      static_cast<index_t>(reinterpret_cast<std::uintptr_t>(in) % vector_bytes / sizeof(K));
  index_t best_start = 0;
  index_t best_end = length <= piece ? length : 4 * w - skew;
  Vec<K> best = piece_maximum(order, in, 0, best_end, nans);
  for (index_t start = best_end; start < length; start += piece) {
    const index_t end = smaller(start + piece, length);
    const Vec<K> top = piece_maximum(order, in, start, end, nans);
    const bool wins = last ? to_bits(best > top) == 0 : to_bits(top > best) != 0;
    best_start += (start - best_start) & -index_t{wins};
    best_end += (end - best_end) & -index_t{wins};
    best = maximum(top, best);
  }
  return locate(order, in, best_start, best_end, best, last);
}

template <class Order>
NDVIEW_NOINLINE bool argmax_rows(const ArgmaxJob<Order>& whole) {
  const ArgmaxJob<Order> job = whole;  // a copy cannot alias the output, so it stays in registers
  auto nans = nan_watch<typename Order::Key>();
  for (index_t row = 0; row < job.shape.blocks; ++row) {
    job.positions[row] =
        argmax_row(job.order, job.in.at(row), job.shape.length, job.select_last, nans);
  }
  return saw_nan(nans);
}
