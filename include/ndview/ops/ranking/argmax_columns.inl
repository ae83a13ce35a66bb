// argmax down the columns of a matrix: each lane of a vector is one lane of the operation.

/// The most columns that are swept together.
template <Lane K>
inline constexpr index_t sweep_width = 4096 / sizeof(K);

/// Row numbers are as narrow as the keys, so they count within a run of rows, from 1; 0 means that
/// the best lies in an earlier run.
template <Lane K>
inline constexpr index_t run_rows = sizeof(K) == 1 ? 248 : 65528;

/// The best key so far in each of a vector of columns, and its row number.
template <Lane K>
struct Leaders {
  Vec<K> keys;
  Vec<BitsOf<K>> rows;
};

template <Lane K>
NDVIEW_INLINE Leaders<K> better(const Leaders<K>& holder, const Leaders<K>& challenger) {
  const Vec<K> rows =
      select(challenger.keys > holder.keys, bits_as<K>(challenger.rows), bits_as<K>(holder.rows));
  return {maximum(challenger.keys, holder.keys), bits_as<BitsOf<K>>(rows)};
}

/// Lets four rows, numbered from `number`, challenge the leaders. They play each other first, so
/// that only one in four waits for the rows before.
template <Lane K>
NDVIEW_INLINE Leaders<K> challenged(const Leaders<K>& leaders, Vec<K> (&v)[4],
                                    Vec<BitsOf<K>> number, NanWatch<K>& nans) {
  using Bits = BitsOf<K>;
  watch(nans, v);
  const Leaders<K> best = better(better<K>({v[0], splat<Bits>(0)}, {v[1], splat<Bits>(1)}),
                                 better<K>({v[2], splat<Bits>(2)}, {v[3], splat<Bits>(3)}));
  return better(leaders, {best.keys, best.rows + number});
}

/// The same for `count` rows in memory, numbered from `first`.
template <class Order, class Part, class K = typename Order::Key>
NDVIEW_INLINE Leaders<K> challenged(Leaders<K> leaders, const Order& order, const K* in, Part part,
                                    index_t step, index_t first, index_t count, NanWatch<K>& nans) {
  using Bits = BitsOf<K>;
  Vec<Bits> number = splat(static_cast<Bits>(first));
  for (; count >= 4; count -= 4, in = moved(in, 4 * step), number = number + splat<Bits>(4)) {
    Vec<K> v[] = {load_keys(order, in, part), load_keys(order, in + step, part),
                  load_keys(order, in + 2 * step, part), load_keys(order, in + 3 * step, part)};
    leaders = challenged(leaders, v, number, nans);
  }
  for (; count > 0; --count, in = moved(in, step), number = number + splat<Bits>(1)) {
    leaders = better(leaders, {watched(nans, load_keys(order, in, part)), number});
  }
  return leaders;
}

/// How a run's row numbers become positions: `(number ^ invert) + origin`.
struct Numbering {
  index_t invert;
  index_t origin;
  bool is_first_run;
};

/// Writes the positions of one vector of columns.
template <IntegerLane Bits, class Part>
NDVIEW_INLINE void record(index_t* positions, Vec<Bits> rows, Part part,
                          const Numbering& numbering) {
  constexpr index_t w = lanes<index_t>;
  alignas(cache_line_bytes) Bits numbers[lanes<Bits>];
  store(numbers, rows);
  index_t count = lanes<Bits>;
  if constexpr (std::same_as<Part, FirstLanes>) count = part.count;
  for (index_t c = 0; c < count; c += w) {
    Vec<index_t> number;
    if constexpr (sizeof(Bits) == 8) {
      number = rows;
    } else {
      number =
          load_widened<index_t>(reinterpret_cast<const std::make_unsigned_t<Bits>*>(numbers + c));
    }
    const index_t left = count - c;
    Vec<index_t> position = (number ^ splat(numbering.invert)) + splat(numbering.origin);
    if (!numbering.is_first_run) {
      const Vec<index_t> earlier =
          left < w ? load_first(positions + c, left, number) : load(positions + c);
      position = select(equal(number, splat<index_t>(0)), earlier, position);
    }
    if (left < w) {
      return store_first(reinterpret_cast<double*>(positions + c), bits_as<double>(position), left);
    }
    store(positions + c, position);
  }
}

/// Finds the best row of each column of each block, which is `Part` of a vector wide, or a whole
/// one up to `sweep_width`. Only a larger key takes the lead, so going backwards selects the last
/// of equals.
template <class Part, class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool sweep(const ArgmaxJob<Order>& job, Part part, index_t positions_step) {
  using Bits = BitsOf<K>;
  const auto [order, shape, in, backwards, positions] = job;  // copies cannot alias the output
  const index_t step = backwards ? -in.steps.axis : in.steps.axis;
  // The last vector of columns overlaps the one before.
  const index_t last = larger(shape.width - lanes<K>, 0);
  // Eight wide rows are few enough streams for the hardware to prefetch. Narrow rows are one
  // stream.
  const index_t group = magnitude(step) * bytes_of<K> > 256 ? 8 : 64;
  Leaders<K> kept[sweep_width<K> / lanes<K>];
  auto nans = nan_watch<K>();

  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t run = 0; run < shape.length; run += run_rows<K>) {
      const index_t rows = smaller(run_rows<K>, shape.length - run);
      // Backwards, row p is at length - 1 - p, which is ~p + length.
      const Numbering numbering{-index_t{backwards}, backwards ? shape.length - run + 1 : run - 1,
                                run == 0};
      for (index_t r = 0; r < rows; r += group) {
        const K* const top = in.at(block, backwards ? shape.length - 1 - run - r : run + r);
        const index_t count = smaller(group, rows - r);
        Leaders<K>* slot = kept;
        for (index_t next = 0; next < shape.width; next += lanes<K>, ++slot) {
          const index_t c = smaller(next, last);
          Leaders<K> leaders =
              run + r == 0 ? Leaders<K>{load_keys(order, top + c, part), splat<Bits>(1)} : *slot;
          leaders = challenged(leaders, order, top + c, part, step, r + 1, count, nans);
          if (r + count == rows) {
            record(positions + block * positions_step + c, leaders.rows, part, numbering);
            leaders.rows = splat<Bits>(0);
          }
          *slot = leaders;
        }
      }
    }
  }
  return saw_nan(nans);
}

template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_columns(const ArgmaxJob<Order>& job) {
  const index_t width = job.shape.width;
  if constexpr (WideLane<K>) {
    if (width < lanes<K>) return sweep(job, FirstLanes{width}, width);
  }
  bool nan = false;
  for (index_t next = 0; next < width; next += sweep_width<K>) {
    const index_t column = smaller(next, width - lanes<K>);
    const PanelShape part{job.shape.blocks, job.shape.length,
                          smaller(sweep_width<K>, width - column)};
    nan |= sweep<WholeVector, Order>(
        {job.order, part, job.in.from(0, 0, column), job.select_last, job.positions + column}, {},
        width);
  }
  return nan;
}
