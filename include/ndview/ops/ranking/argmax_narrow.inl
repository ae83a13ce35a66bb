// argmax of blocks that are too narrow or too short to fill a vector as they are.

/// Sweeps one dense matrix.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE bool sweep_dense(const ArgmaxJob<Order>& job, const K* in, index_t rows,
                               index_t width, index_t* positions) {
  return sweep<Order>(
      {job.order, {1, rows, width}, {in, {0, width, 1}}, job.select_last, positions}, 0);
}

/// A narrow dense matrix would leave most of a vector idle, so several of its rows are swept as
/// one. Their best keys, and the rows left over, are then compared one by one.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_folded(const ArgmaxJob<Order>& job) {
  const index_t length = job.shape.length;
  const index_t width = job.shape.width;
  const index_t vectors = smaller(4, larger(1, length * width / (256 * vector_size<K>)));
  const index_t fold = larger(divide_up(vector_size<K>, width), vectors * vector_size<K> / width);
  const index_t rows = length / fold;
  const index_t tie = job.select_last ? 1 : -1;
  index_t folded_rows[4 * vector_size<K>];
  bool nan = false;

  for (index_t block = 0; block < job.shape.blocks; ++block) {
    const K* const in = job.in.at(block);
    nan |= sweep_dense(job, in, rows, fold * width, folded_rows);
    for (index_t c = 0; c < width; ++c) {
      index_t position = folded_rows[c] * fold;
      K best = key_at(job.order, in + position * width + c);
      for (index_t f = 1; f < fold + length - rows * fold; ++f) {
        const index_t candidate =
            f < fold ? folded_rows[f * width + c] * fold + f : (rows - 1) * fold + f;
        const K key = key_at(job.order, in + candidate * width + c);
        if constexpr (VectorFloat<K>) nan |= key != key;  // NOLINT(misc-redundant-expression)
        const bool wins = key > best || (key == best && (candidate - position) * tie > 0);
        position += (candidate - position) & -index_t{wins};
        best = key > best ? key : best;
      }
      job.positions[block * width + c] = position;
    }
  }
  return nan;
}

/// Blocks too small to fill a vector are transposed into a tile, where they are one wide matrix.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_short_blocks(const ArgmaxJob<Order>& job) {
  using F = FloatOfSize<sizeof(K)>;
  constexpr index_t most_lanes = 512;
  const PanelShape& shape = job.shape;
  const index_t size = shape.block_size();
  const index_t most = smaller(blocks_per_tile<K>(size), most_lanes / shape.width);
  alignas(cache_line_bytes) K tile[tile_size<K>];
  index_t by_column[most_lanes];
  bool nan = false;

  for (index_t first = 0, count = 0; first < shape.blocks; first += count) {
    count = next_batch<K>(shape.blocks - first, most);
    const index_t width = count * shape.width;
    index_t* const positions = job.positions + first * shape.width;
    const bool in_order = width == count;
    transpose_blocks<true>(reinterpret_cast<F*>(tile), reinterpret_cast<const F*>(job.in.at(first)),
                           {count, size, job.in.steps.block});
    nan |= sweep_dense(job, tile, shape.length, width, in_order ? positions : by_column);
    if (in_order) continue;
    transpose_blocks<false>(reinterpret_cast<double*>(positions),
                            reinterpret_cast<const double*>(by_column),
                            {count, shape.width, shape.width});
  }
  return nan;
}

/// Rows of a few 4-byte keys, the usual output of a classifier, are transposed in registers and
/// never stored. The last square of a row overlaps the one before, as does the last vector of rows.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_short_rows(const ArgmaxJob<Order>& job) {
  const auto [order, shape, in, last, positions, is_padded] =
      job;  // copies cannot alias the output
  auto nans = nan_watch<K>();
  Vec<K> lowest = splat(lowest_value<K>);
  if constexpr (VectorFloat<K>) lowest = minus_infinity<K>();
  for (index_t next = 0; next < shape.blocks; next += vector_size<K>) {
    const index_t row = smaller(next, shape.blocks - vector_size<K>);
    const auto* const first = reinterpret_cast<const float*>(in.at(row));
    BestSoFar<K> best_so_far{lowest, splat(0)};
    for (index_t following = 0; following < shape.length; following += 4) {
      const index_t e = smaller(following, shape.length - 4);
      const Squares<float> square = gather_square(first + e, in.steps.block);
      Vec<K> v[] = {
          keys(order, bits_as<K>(square.rows[0])), keys(order, bits_as<K>(square.rows[1])),
          keys(order, bits_as<K>(square.rows[2])), keys(order, bits_as<K>(square.rows[3]))};
      best_so_far = updated(best_so_far, v, splat(static_cast<std::int32_t>(e)), nans);
    }
    store_rows(positions + row, best_so_far.rows, vector_size<K>, {0, 0, true});
  }
  return saw_nan(nans);
}
