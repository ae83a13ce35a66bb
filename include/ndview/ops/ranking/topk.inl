// Filling, cutting and sorting a candidate list, for each target.

template <VectorInteger K>
NDVIEW_INLINE Vec<K> lowest_key() {
  return splat(lowest_value<K>);
}

/// How many keys exceed `bound`. They are padded to whole vectors with the lowest key.
template <VectorInteger K>
NDVIEW_INLINE index_t count_above(const K* keys, index_t count, K bound) {
  index_t above = 0;
  for (index_t i = 0; i < count; i += vector_size<K>) {
    above += std::popcount(to_bits(load(keys + i) > splat(bound)));
  }
  return above;
}

/// A key that at least `k` of the keys reach, and at most `k + slack` unless they tie with it. It
/// bisects the range of the keys: counting is vectorised, and unlike a partition it never branches.
template <VectorInteger K>
NDVIEW_NOINLINE K threshold(K* keys, index_t count, index_t k, index_t slack) {
  using Distance = std::make_unsigned_t<K>;
  const Vec<K> ones = splat<K>(-1);
  Vec<K> top = lowest_key<K>();
  Vec<K> inverted_bottom = top;
  store(keys + count, splat(keys[0]));
  for (index_t i = 0; i < count; i += vector_size<K>) {
    top = maximum(load(keys + i), top);
    inverted_bottom = maximum(load(keys + i) ^ ones, inverted_bottom);
  }
  store(keys + count, lowest_key<K>());

  K low = first_element(maximum_across(inverted_bottom) ^ ones);
  K high = first_element(maximum_across(top));
  // The first probe is the lowest key. In a masked lane most keys equal it, and bisection from the
  // middle would take a step for every bit to get past them.
  K middle = low;
  for (index_t reaching = count; low < high && reaching > k + slack;) {
    const index_t above = count_above(keys, count, middle);
    const bool rises = above >= k;
    reaching = rises ? above : reaching;
    low = rises ? static_cast<K>(middle + 1) : low;
    high = rises ? high : middle;
    const auto distance =
        static_cast<Distance>(static_cast<Distance>(high) - static_cast<Distance>(low));
    middle = static_cast<K>(low + static_cast<K>(distance / 2));
  }
  return low;
}

/// Keeps only the best `k`, and from then on admits only keys that beat the worst of them.
template <VectorInteger K>
NDVIEW_NOINLINE void cut(Candidates<K>& list) {
  K* const keys = list.keys;
  index_t* const positions = list.positions;
  const index_t count = list.count;
  const K bound = threshold(keys, count, list.k, 0);
  index_t ties_left = list.k - count_above(keys, count, bound);
  index_t kept = 0;
  for (index_t i = 0; i < count; ++i) {
    const K key = keys[i];
    keys[kept] = key;
    positions[kept] = positions[i];
    const index_t ties = key == bound;
    ties_left -= ties;
    kept += index_t{key > bound} + (ties & index_t{ties_left >= 0});
  }
  list.count = kept;
  list.admit_only_above(bound);
}

/// Screening is the quick comparison with the threshold that every element goes through. It
/// compares float and double as numbers, which is a fifth of the work of making their keys. A NaN
/// passes the screen, and is then ranked by its key like any other candidate.
template <class Order, class K = typename Order::Key>
inline constexpr bool screens_as_float = sizeof(K) >= 4 && std::same_as<Order, FloatBitsOrder<K>>;

template <class Order, class K = typename Order::Key>
NDVIEW_INLINE auto load_screened(const Order& order, const K* from) {
  if constexpr (screens_as_float<Order>) {
    return bits_as<FloatOfSize<sizeof(K)>>(load(from) ^ splat<K>(order.flip & lowest_value<K>));
  } else {
    return load_keys(order, from);
  }
}

/// The screened value that has `key`, or at least lets through all that reach it.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE auto screen_for(const Order& order, K key) {
  if constexpr (screens_as_float<Order>) {
    const K size = key < -order.infinity || key > order.infinity ? order.infinity
                   : key < 0                                     ? -key
                                                                 : key;
    return bits_as<FloatOfSize<sizeof(K)>>(splat<K>(key < 0 ? size | lowest_value<K> : size));
  } else {
    return splat(key);
  }
}

/// The key of a screened value that is not NaN.
template <class Order, VectorElement T, class K = typename Order::Key>
NDVIEW_INLINE Vec<K> unscreened(const Order& order, Vec<T> v) {
  if constexpr (screens_as_float<Order>) {
    return keys(Order{0, order.infinity, order.nan_key}, bits_as<K>(v));
  } else {
    return v;
  }
}

/// Raises the list's threshold to one that `k` of these elements reach. A long lane is only
/// sampled: the extra admissions cost less than reading it twice.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE void estimate_threshold(const Order& order, Candidates<K>& list, const K* in,
                                      index_t length) {
  const index_t groups =
      round_up(smaller(2 * list.k, Candidates<K>::limit(list.k)), vector_size<K>);
  if (length < 2 * groups) return;
  index_t stride = 1;
  while ((stride + 1) * (stride + 1) * 16 * list.k * vector_size<K> <= length && stride < 16)
    ++stride;

  // Both ends are in the sample, since those are where sorted input has its best.
  K* const maxima = list.keys;
  const auto lowest = screen_for(order, lowest_value<K>);
  const index_t step = stride * groups;
  for (index_t g = 0; g < groups; g += vector_size<K>) {
    auto even = maximum(load_screened(order, in + g), lowest);
    auto odd = lowest;
    index_t i = length - groups;
    for (; i - step >= groups; i -= 2 * step) {
      even = maximum(load_screened(order, in + i + g), even);
      odd = maximum(load_screened(order, in + i - step + g), odd);
    }
    if (i >= groups) even = maximum(load_screened(order, in + i + g), even);
    store(maxima + g, unscreened(order, maximum(even, odd)));
  }
  list.least = threshold(maxima, groups, list.k, list.k / 8);
}

/// One bit for each of `length` elements, from a vector's worth to 64, set if it passes the screen.
template <class Order, VectorElement T>
NDVIEW_INLINE std::uint64_t admitted(const Order& order, const typename Order::Key* in,
                                     index_t length, Vec<T> screen) {
  std::uint64_t refused = 0;
  for (index_t next = 0; next < length; next += vector_size<T>) {
    const index_t i = smaller(next, length - vector_size<T>);
    refused |= to_bits(screen > load_screened(order, in + i)) << i;
  }
  return ~refused & low_bits(length);
}

/// One bit for each of 64 elements, set if the element fails the screen. The recursion unrolls it.
template <index_t First = 0, class Order, VectorElement T>
NDVIEW_INLINE std::uint64_t refused_of_64(const Order& order, const typename Order::Key* in,
                                          Vec<T> screen) {
  std::uint64_t refused = to_bits(screen > load_screened(order, in + First)) << First;
  if constexpr (First + vector_size<T> < 64) {
    refused |= refused_of_64<First + vector_size<T>>(order, in, screen);
  }
  return refused;
}

/// Offers `length` contiguous elements of a lane, the first of which is at position `first`.
template <class Order, class K = typename Order::Key>
void add_candidates(const Order& ordering, Candidates<K>& list, const K* in, index_t length,
                    index_t first) {
  const Order order = ordering;  // a copy cannot alias the list, so it stays in registers
  const index_t limit = Candidates<K>::limit(list.k);
  if (first == 0) estimate_threshold(order, list, in, length);

  K* const keys = list.keys;
  index_t* const positions = list.positions;
  index_t count = list.count;
  index_t ties = 0;
  auto screen = screen_for(order, list.least);
  for (index_t start = 0; start < length && !list.is_closed; start += 64) {
    std::uint64_t word = 0;
    for (; start + 64 <= length; start += 64) {
      word = ~refused_of_64(order, in + start, screen);
      if (word != 0) break;
    }
    if (const index_t left = length - start; word == 0 && left > 0) {
      // The last few elements are screened together with some before them.
      const index_t before = larger(vector_size<K> - left, 0);
      word = before > start ? low_bits(left)
                            : admitted(order, in + start - before, left + before, screen) >> before;
    }
    for (; word != 0; word &= word - 1) {
      const index_t i = start + std::countr_zero(word);
      const K key = key_at(order, in + i);
      keys[count] = key;
      positions[count++] = first + i;
      ties += key == list.least;
      if (ties == list.k) [[unlikely]] {
        // Later ties cannot win. Raising the threshold past them spares a masked lane every cut.
        list.admit_only_above(key);
        screen = screen_for(order, list.least);
        ties = 0;
        start = i + 1 - 64;
        break;
      }
    }
    if (count >= limit) {
      list.count = count;
      cut(list);
      count = list.count;
      ties = 0;
      screen = screen_for(order, list.least);
    }
  }
  list.count = count;
}

/// The positions of the best `k` of all that was offered, best first.
template <VectorInteger K>
const index_t* best_positions(Candidates<K>& list) {
  constexpr index_t most_ranked = smaller(16 * vector_size<K>, Candidates<K>::most_ranked);
  const index_t k = list.k;
  if (list.count > k && (list.count > most_ranked || list.count > k + 4 * vector_size<K>))
    cut(list);
  const index_t count = list.count;
  if (count > most_ranked) return sorted_positions(list);

  // An entry's place is the number of larger keys, plus the equal ones before it.
  constexpr index_t w = vector_size<K>;
  const K* const keys = list.keys;
  const index_t* const positions = list.positions;
  index_t* const sorted = list.positions + list.spare_start(k);
  store(list.keys + count, lowest_key<K>());
  for (index_t i = 0; i < count; ++i) {
    const Vec<K> key = splat(keys[i]);
    const index_t own = i & -w;
    const std::uint64_t earlier = (std::uint64_t{1} << (i - own)) - 1;
    index_t place = own + std::popcount(to_bits(equal(load(keys + own), key)) & earlier);
    for (index_t j = 0; j < own; j += w) place -= std::popcount(to_bits(key > load(keys + j)));
    sorted[smaller(place + count_above(keys + own, count - own, keys[i]), k)] = positions[i];
  }
  return sorted;
}
