// top-k down the columns of a matrix: each element of a vector follows one lane, whose best few are
// kept in order by insertion.

/// One row of a vector of lanes, on its way down the leaders.
template <VectorElement K>
struct Challenger {
  Vec<K> offered;
  /// What it passes on down: itself, and later the leader that it has displaced.
  Vec<K> key;
  Vec<K> number;
};

template <VectorElement K>
NDVIEW_INLINE void challenge(Challenger<K>& row, Vec<K>& leader, Vec<K>& leader_number) {
  const Mask<K> moves = row.offered > leader;
  const Challenger<K> old = row;
  row.key = select(moves, leader, old.key);
  row.number = select(moves, leader_number, old.number);
  leader = select(moves, old.key, leader);
  leader_number = select(moves, old.number, leader_number);
}

/// Each of `rows` in turn challenges a leader, and the winner is stored at `slot`.
template <VectorElement K, std::same_as<Challenger<K>>... Rows>
NDVIEW_INLINE void settle(const Leaders<K>& leaders, index_t slot, Vec<K> leader, Vec<K> number,
                          Rows&... rows) {
  (challenge(rows, leader, number), ...);
  store(leaders.keys + slot, leader);
  store(leaders.row_numbers + slot, bits_as<BitsOf<K>>(number));
}

/// While there are vacancies, each row takes the next, where the rows after it challenge it.
template <VectorElement K, std::same_as<Challenger<K>>... Rows>
NDVIEW_INLINE void fill_vacancies(const Leaders<K>& leaders, index_t slot, index_t vacancies,
                                  Challenger<K>& row, Rows&... later) {
  if (vacancies <= 0) return;
  settle(leaders, slot, row.key, row.number, later...);
  if constexpr (sizeof...(Rows) > 0)
    fill_vacancies(leaders, slot + vector_size<K>, vacancies - 1, later...);
}

/// The first `count` elements, or a whole vector if there are as many.
template <WideElement K>
NDVIEW_INLINE Vec<K> load_up_to(const K* from, index_t count) {
  return count < vector_size<K> ? load_first(from, count, splat<K>(0)) : load(from);
}

template <WideElement K>
NDVIEW_INLINE void store_up_to(K* to, Vec<K> v, index_t count) {
  using F = FloatOfSize<sizeof(K)>;
  count < vector_size<K> ? store_first(reinterpret_cast<F*>(to), bits_as<F>(v), count)
                         : store(to, v);
}

/// Inserts a few rows of `count` lanes, from `row` on, among their leaders, which start at `slot`.
/// The rows go down the leaders together, so that those are loaded and stored once for all of them.
template <VectorElement K, int... Each>
NDVIEW_INLINE void insert_rows(std::integer_sequence<int, Each...> /*rows*/,
                               const Leaders<K>& leaders, index_t slot, const K* in, index_t step,
                               index_t count, index_t row, NanWatch<K>& nans) {
  using Bits = BitsOf<K>;
  constexpr index_t w = vector_size<K>;
  const index_t end = slot + smaller(row, leaders.k) * w;
  const Vec<K> offered[] = {watched(
      nans,
      bits_as<K>(bits_as<Bits>(load_up_to(in + Each * step, count)) ^ splat(leaders.flip)))...};
  // In early rows some lane nearly always changes, and a branch would only be mispredicted.
  if (row > 32 * leaders.k && to_bits(((offered[Each] > load(leaders.keys + end - w)) || ...)) == 0)
    return;

  Challenger<K> rows[] = {
      {offered[Each], offered[Each], bits_as<K>(splat(static_cast<Bits>(row + Each)))}...};
  for (; slot < end; slot += w) {
    settle(leaders, slot, load(leaders.keys + slot), bits_as<K>(load(leaders.row_numbers + slot)),
           rows[Each]...);
  }
  fill_vacancies(leaders, slot, leaders.k - row, rows[Each]...);
}

template <int Rows, VectorElement K>
NDVIEW_INLINE void insert_in_each_block(const Leaders<K>& leaders, const PanelShape& shape,
                                        const Panel<const K>& in, index_t row, NanWatch<K>& nans) {
  index_t slot = 0;
  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t c = 0; c < shape.width; c += vector_size<K>, slot += leaders.k * vector_size<K>) {
      insert_rows(std::make_integer_sequence<int, Rows>(), leaders, slot, in.at(block) + c,
                  in.steps.axis, shape.width - c, row, nans);
    }
  }
}

/// Offers a panel of contiguous lanes, whose first row is row `first` of them. Returns whether a
/// key was NaN, which leaves the leaders in no order.
template <VectorElement K>
bool add_rows(const Leaders<K>& all, const PanelShape& whole, const Panel<const K>& from,
              index_t first) {
  // Copies cannot alias the leaders, so they stay in registers.
  const Leaders<K> leaders = all;
  const PanelShape shape = whole;
  const Panel<const K> in = from;
  constexpr int together = vector_bytes == 64 ? 4 : 2;
  auto nans = nan_watch<K>();
  for (index_t r = 0; r < shape.length;) {
    if (r + together <= shape.length) {
      insert_in_each_block<together>(leaders, shape, in.from(0, r, 0), first + r, nans);
      r += together;
    } else {
      insert_in_each_block<1>(leaders, shape, in.from(0, r, 0), first + r, nans);
      ++r;
    }
  }
  return saw_nan(nans);
}

/// Writes the leaders' elements and positions to panels of contiguous lanes.
template <VectorElement K>
void write_leaders(const Leaders<K>& all, const PanelShape& shape, const Panel<K>& to_values,
                   const Panel<index_t>& to_positions) {
  const Leaders<K> leaders = all;
  const Panel<K> values = to_values;
  const Panel<index_t> positions = to_positions;
  constexpr index_t w = vector_size<K>;
  constexpr index_t half = vector_size<index_t>;
  index_t slot = 0;
  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t c = 0; c < shape.width; c += w) {
      const index_t count = shape.width - c;
      for (index_t row = 0; row < leaders.k; ++row, slot += w) {
        const auto bits = bits_as<BitsOf<K>>(load(leaders.keys + slot)) ^ splat(leaders.flip);
        store_up_to(values.at(block, row) + c, bits_as<K>(bits), count);
        index_t* const to = positions.at(block, row) + c;
        store_up_to(to, load_positions(leaders.row_numbers + slot), count);
        if (half < w && count > half)
          store_up_to(to + half, load_positions(leaders.row_numbers + slot + half), count - half);
      }
    }
  }
}
