// argmax down the columns of a matrix: each lane of a vector is one lane of the operation.

/// The most columns that are swept together.
template <Lane K>
inline constexpr index_t sweep_width = 4096 / sizeof(K);

/// A matrix with contiguous rows that are at least a vector wide.
template <Lane K>
struct Matrix {
  const K* data;
  index_t step;
  index_t rows;
  index_t width;
};

/// Each column's best key so far, and its row. Row numbers are as narrow as the keys, so they count
/// within a run of rows, from 1; 0 means that the best lies in an earlier run.
template <Lane K>
struct Leaders {
  using Row = std::make_unsigned_t<BitsOf<K>>;
  static constexpr index_t run = sizeof(K) == 1 ? 255 : 65535;

  alignas(cache_line_bytes) K keys[sweep_width<K>];
  alignas(cache_line_bytes) BitsOf<K> rows[sweep_width<K>];
};

/// Lets `count` rows, numbered from `number`, challenge the leaders of one vector of columns.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE void challenge(const Order& order, const K* in, index_t step, index_t count,
                             Vec<BitsOf<K>> number, Vec<K>& best, Vec<K>& row, NanWatch<K>& nans) {
  const Vec<BitsOf<K>> one = splat<BitsOf<K>>(1);
  index_t r = 0;
  for (; r + 2 <= count; r += 2, number = number + one + one) {
    const Vec<K> a = load_keys(order, in + r * step);
    const Vec<K> b = load_keys(order, in + (r + 1) * step);
    watch(nans, a, b);
    const Vec<K> after_a = maximum(a, best);
    row = select(b > after_a, bits_as<K>(number + one), select(a > best, bits_as<K>(number), row));
    best = maximum(b, after_a);
  }
  if (r < count) {
    const Vec<K> a = load_keys(order, in + r * step);
    watch(nans, a, a);
    row = select(a > best, bits_as<K>(number), row);
    best = maximum(a, best);
  }
}

/// Turns the row numbers of the run that began at row `first` into positions.
template <Lane K>
NDVIEW_INLINE void record_run(index_t* positions, const Leaders<K>& leaders,
                              const Matrix<K>& matrix, index_t first, bool backwards) {
  constexpr index_t w = lanes<index_t>;
  // Backwards, the position is rows - 1 - p, which is ~p + rows.
  const Vec<index_t> invert = splat<index_t>(backwards ? -1 : 0);
  const Vec<index_t> origin = splat<index_t>(backwards ? matrix.rows - first + 1 : first - 1);
  for (index_t next = 0; next < matrix.width; next += w) {
    const index_t c = smaller(next, matrix.width - w);
    Vec<index_t> number;
    if constexpr (sizeof(K) == 8) {
      number = load(leaders.rows + c);
    } else {
      number = load_widened<index_t>(
          reinterpret_cast<const typename Leaders<K>::Row*>(leaders.rows + c));
    }
    Vec<index_t> position = (number ^ invert) + origin;
    if (first > 0)
      position = select(equal(number, splat<index_t>(0)), load(positions + c), position);
    store(positions + c, position);
  }
}

/// Finds the best row of each column, eight rows at a time: few enough streams for the hardware to
/// prefetch. Only a larger key takes the lead, so going backwards selects the last of equals.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool sweep(const Order& ordering, const Matrix<K>& whole, bool backwards,
                           Leaders<K>& leaders, index_t* positions) {
  using Bits = BitsOf<K>;
  const Order order = ordering;  // copies cannot alias the output, so they stay in registers
  const Matrix<K> matrix = whole;
  const index_t step = backwards ? -matrix.step : matrix.step;
  const K* const top = matrix.data + (backwards ? (matrix.rows - 1) * matrix.step : 0);
  auto nans = nan_watch<K>();

  for (index_t run = 0; run < matrix.rows; run += Leaders<K>::run) {
    const index_t run_rows = smaller(Leaders<K>::run, matrix.rows - run);
    for (index_t r = 0; r < run_rows; r += 8) {
      const index_t count = smaller(8, run_rows - r);
      const Vec<Bits> number = splat(static_cast<Bits>(r + 1));
      // The last vector overlaps the one before. It has leaders of its own until the run ends.
      const index_t last = matrix.width - lanes<K>;
      for (index_t next = 0; next < matrix.width; next += lanes<K>) {
        const index_t c = smaller(next, last);
        const K* const in = top + (run + r) * step + c;
        Vec<K> best = run + r == 0 ? load_keys(order, in) : load(leaders.keys + next);
        Vec<K> row = bits_as<K>(r == 0 ? splat<Bits>(run == 0) : load(leaders.rows + next));
        challenge(order, in, step, count, number, best, row, nans);
        store(leaders.keys + next, best);
        store(leaders.rows + (r + count == run_rows ? c : next), bits_as<Bits>(row));
      }
    }
    record_run(positions, leaders, matrix, run, backwards);
  }
  return saw_nan(nans);
}

template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_columns(const ArgmaxJob<Order>& job) {
  const PanelShape& shape = job.shape;
  Leaders<K> leaders;
  bool nan = false;
  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t next = 0; next < shape.width; next += sweep_width<K>) {
      const index_t column = smaller(next, shape.width - lanes<K>);
      const Matrix<K> matrix{job.in.at(block, 0, column), job.in.steps.axis, shape.length,
                             smaller(sweep_width<K>, shape.width - column)};
      nan |= sweep(job.order, matrix, job.select_last, leaders,
                   job.positions + block * shape.width + column);
    }
  }
  return nan;
}

/// A narrow dense matrix would leave most of a vector idle, so several of its rows are swept as
/// one. Their leaders, and the rows left over, then compete one by one.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_folded(const ArgmaxJob<Order>& job) {
  const index_t length = job.shape.length;
  const index_t width = job.shape.width;
  const index_t vectors = smaller(4, larger(1, length * width / (64 * lanes<K>)));
  const index_t fold = larger(divide_up(lanes<K>, width), vectors * lanes<K> / width);
  const index_t rows = length / fold;
  const index_t tie = job.select_last ? 1 : -1;
  Leaders<K> leaders;
  index_t folded_rows[4 * lanes<K>];
  bool nan = false;

  for (index_t block = 0; block < job.shape.blocks; ++block) {
    const K* const in = job.in.at(block);
    if (rows > 0)
      nan |= sweep(job.order, Matrix<K>{in, fold * width, rows, fold * width}, job.select_last,
                   leaders, folded_rows);
    for (index_t c = 0; c < width; ++c) {
      index_t position = rows > 0 ? folded_rows[c] * fold : 0;
      K best = key_at(job.order, in + position * width + c);
      for (index_t f = rows > 0 ? 1 : fold; f < fold + length - rows * fold; ++f) {
        const index_t rival =
            f < fold ? folded_rows[f * width + c] * fold + f : (rows - 1) * fold + f;
        const K key = key_at(job.order, in + rival * width + c);
        if constexpr (FloatLane<K>) nan |= key != key;  // NOLINT(misc-redundant-expression)
        const bool wins = static_cast<int>(key > best) +
                              static_cast<int>((key >= best) & ((rival - position) * tie > 0)) !=
                          0;
        position += (rival - position) & -index_t{wins};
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
  Leaders<K> leaders;
  index_t by_column[most_lanes];
  bool nan = false;

  for (index_t first = 0, count = 0; first < shape.blocks; first += count) {
    count = next_batch<K>(shape.blocks - first, most);
    const index_t width = count * shape.width;
    index_t* const positions = job.positions + first * shape.width;
    const bool in_order = width == count;
    transpose_blocks<true>(reinterpret_cast<F*>(tile), reinterpret_cast<const F*>(job.in.at(first)),
                           {count, size, job.in.steps.block});
    nan |= sweep(job.order, Matrix<K>{tile, width, shape.length, width}, job.select_last, leaders,
                 in_order ? positions : by_column);
    if (in_order) continue;
    transpose_blocks<false>(reinterpret_cast<double*>(positions),
                            reinterpret_cast<const double*>(by_column),
                            {count, shape.width, shape.width});
  }
  return nan;
}
