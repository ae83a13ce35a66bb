// argmax down the columns of a matrix: each element of a vector follows one lane.

/// The most columns that are swept together.
template <VectorElement K>
inline constexpr index_t sweep_width = 4096 / sizeof(K);

/// Row numbers are as narrow as the keys, so they count within a run of rows, from 1; 0 means that
/// the best lies in an earlier run.
template <VectorElement K>
inline constexpr index_t run_rows = sizeof(K) == 1 ? 248 : 65528;

/// The best key so far in each of a vector of columns, and its row number.
template <VectorElement K>
struct BestSoFar {
  Vec<K> keys;
  Vec<BitsOf<K>> rows;
};

template <VectorElement K>
NDVIEW_INLINE BestSoFar<K> better(const BestSoFar<K>& earlier, const BestSoFar<K>& later) {
  const Vec<K> rows =
      select(later.keys > earlier.keys, bits_as<K>(later.rows), bits_as<K>(earlier.rows));
  return {maximum(later.keys, earlier.keys), bits_as<BitsOf<K>>(rows)};
}

/// Updates the best so far with four rows, numbered from `number`. They are compared with each
/// other first, so that only one comparison in four waits for the rows before.
template <VectorElement K>
NDVIEW_INLINE BestSoFar<K> updated(const BestSoFar<K>& best_so_far, Vec<K> (&v)[4],
                                   Vec<BitsOf<K>> number, NanWatch<K>& nans) {
  using Bits = BitsOf<K>;
  watch(nans, v);
  const BestSoFar<K> best = better(better<K>({v[0], splat<Bits>(0)}, {v[1], splat<Bits>(1)}),
                                   better<K>({v[2], splat<Bits>(2)}, {v[3], splat<Bits>(3)}));
  return better(best_so_far, {best.keys, best.rows + number});
}

/// Updates the best so far with `count` rows in memory, numbered from `first`.
template <class Order, class Part, class K = typename Order::Key>
NDVIEW_INLINE BestSoFar<K> updated(BestSoFar<K> best_so_far, const Order& order, const K* in,
                                   Part part, index_t step, index_t first, index_t count,
                                   NanWatch<K>& nans) {
  using Bits = BitsOf<K>;
  Vec<Bits> number = splat(static_cast<Bits>(first));
  for (; count >= 4;
       count -= 4, in = offset_unchecked(in, 4 * step), number = number + splat<Bits>(4)) {
    Vec<K> v[] = {load_keys(order, in, part), load_keys(order, in + step, part),
                  load_keys(order, in + 2 * step, part), load_keys(order, in + 3 * step, part)};
    best_so_far = updated(best_so_far, v, number, nans);
  }
  for (; count > 0; --count, in = offset_unchecked(in, step), number = number + splat<Bits>(1)) {
    best_so_far = better(best_so_far, {watched(nans, load_keys(order, in, part)), number});
  }
  return best_so_far;
}

/// How a run's row numbers become positions: `(number ^ invert) + origin`.
struct Numbering {
  index_t invert;
  index_t origin;
  bool is_first_run;
};

template <VectorInteger Bits>
NDVIEW_INLINE Vec<index_t> load_positions(const Bits* numbers) {
  if constexpr (sizeof(Bits) == 8) {
    return bits_as<index_t>(load(numbers));
  } else {
    return load_widened<index_t>(reinterpret_cast<const std::make_unsigned_t<Bits>*>(numbers));
  }
}

/// Writes the positions of the first `count` of a vector of columns.
template <VectorInteger Bits>
NDVIEW_INLINE void store_rows(index_t* positions, Vec<Bits> rows, index_t count,
                              const Numbering& numbering) {
  constexpr index_t w = vector_size<index_t>;
  alignas(cache_line_bytes) Bits numbers[vector_size<Bits>];
  store(numbers, rows);
  for (index_t c = 0; c < count; c += w) {
    const Vec<index_t> number = load_positions(numbers + c);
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

/// Rows that are swept together, from left to right.
template <VectorElement K>
struct RowGroup {
  const K* top;
  index_t step;
  index_t count;
  /// The row number of `top`.
  index_t number;
  bool is_first;
  bool prefetches;
};

/// Takes up the vector of columns at `column`, whose best before this group is in `kept`.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE BestSoFar<K> resume(const Order& order, const RowGroup<K>& group, index_t column,
                                  const BestSoFar<K>* kept) {
  const K* const in = group.top + column;
  for (index_t row = 0; group.prefetches && row < group.count; ++row)
    prefetch(in + row * group.step, 1024 / bytes_of<K>);
  return group.is_first ? BestSoFar<K>{load_keys(order, in), splat<BitsOf<K>>(1)} : *kept;
}

/// Updates `kept` with a group of eight rows, as far as whole vectors reach in `width` columns, and
/// returns how far that is. Unlike the general loop in `sweep`, it has no rows to count.
template <class Order, class K = typename Order::Key>
NDVIEW_INLINE index_t sweep_eight_rows(BestSoFar<K>* kept, const Order& order,
                                       const RowGroup<K>& group, index_t width, NanWatch<K>& nans) {
  const index_t step = group.step;
  index_t c = 0;
  for (; c <= width - vector_size<K>; c += vector_size<K>, ++kept) {
    const K* const in = group.top + c;
    const BestSoFar<K> upper = updated(resume(order, group, c, kept), order, in, WholeVector(),
                                       step, group.number, 4, nans);
    *kept = updated(upper, order, in + 4 * step, WholeVector(), step, group.number + 4, 4, nans);
  }
  return c;
}

/// Finds the best row of each column of each block, which is from a vector to `sweep_width` wide.
/// Only a larger key replaces the best, so going backwards selects the last of equals.
template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool sweep(const ArgmaxJob<Order>& job, index_t positions_step) {
  using Bits = BitsOf<K>;
  const auto [order, shape, in, backwards, positions, is_padded] =
      job;  // copies cannot alias the output
  const index_t step = backwards ? -in.steps.axis : in.steps.axis;
  // The last vector of columns overlaps the one before.
  const index_t last = shape.width - vector_size<K>;
  // Eight wide rows are few enough streams for the hardware to prefetch. Narrow rows are one
  // stream.
  const index_t height = magnitude(step) * bytes_of<K> > 256 ? 8 : 64;
  // From memory the hardware falls behind, but within the caches a hint costs more than it saves.
  const bool prefetches = height == 8 && magnitude(step) * shape.length > (8 << 20) / bytes_of<K>;
  BestSoFar<K> kept[sweep_width<K> / vector_size<K>];
  auto nans = nan_watch<K>();

  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t run = 0; run < shape.length; run += run_rows<K>) {
      const index_t rows = smaller(run_rows<K>, shape.length - run);
      // Backwards, row p is at length - 1 - p, which is ~p + length.
      const Numbering numbering{-index_t{backwards}, backwards ? shape.length - run + 1 : run - 1,
                                run == 0};
      for (index_t r = 0; r < rows; r += height) {
        const K* const top = in.at(block, backwards ? shape.length - 1 - run - r : run + r);
        const index_t count = smaller(height, rows - r);
        const RowGroup<K> group{top, step, count, r + 1, run + r == 0, prefetches};
        const bool ends_run = r + count == rows;
        index_t next =
            count == 8 && !ends_run ? sweep_eight_rows(kept, order, group, shape.width, nans) : 0;
        for (auto* slot = kept + next / vector_size<K>; next < shape.width;
             next += vector_size<K>, ++slot) {
          const index_t c = smaller(next, last);
          BestSoFar<K> best_so_far = updated(resume(order, group, c, slot), order, top + c,
                                             WholeVector(), step, group.number, count, nans);
          if (ends_run) {
            store_rows(positions + block * positions_step + c, best_so_far.rows, vector_size<K>,
                       numbering);
            best_so_far.rows = splat<Bits>(0);
          }
          *slot = best_so_far;
        }
      }
    }
  }
  return saw_nan(nans);
}

/// `sweep` for blocks that are so short or narrow that a vector can follow its columns to the end,
/// and whose row numbers fit a key. It has far less to do for each block.
template <class Part, class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool sweep_small_blocks(const ArgmaxJob<Order>& job, Part part) {
  const auto [order, shape, in, backwards, positions, is_padded] =
      job;  // copies cannot alias the output
  const index_t step = backwards ? -in.steps.axis : in.steps.axis;
  const index_t columns = smaller(shape.width, vector_size<K>);
  const Numbering numbering{-index_t{backwards}, backwards ? shape.length : 0, true};
  auto nans = nan_watch<K>();
  for (index_t block = 0; block < shape.blocks; ++block) {
    const K* const top = in.at(block, backwards ? shape.length - 1 : 0);
    index_t next = 0;
    do {
      const index_t c = std::same_as<Part, WholeVector> ? smaller(next, shape.width - columns) : 0;
      BestSoFar<K> best{watched(nans, load_keys(order, top + c, part)), splat<BitsOf<K>>(0)};
      best = updated(best, order, top + c + step, part, step, 1, shape.length - 1, nans);
      store_rows(positions + block * shape.width + c, best.rows, columns, numbering);
    } while (std::same_as<Part, WholeVector> && (next += vector_size<K>) < shape.width);
  }
  return saw_nan(nans);
}

template <class Order, class K = typename Order::Key>
NDVIEW_NOINLINE bool argmax_columns(const ArgmaxJob<Order>& job) {
  const index_t width = job.shape.width;
  if constexpr (WideElement<K>) {
    if (width < vector_size<K>) return sweep_small_blocks(job, FirstElements{width});
  }
  if (job.is_padded || (job.shape.length <= 32 && width * bytes_of<K> <= 256)) {
    return sweep_small_blocks(job, WholeVector());
  }
  bool nan = false;
  for (index_t next = 0; next < width; next += sweep_width<K>) {
    const index_t column = smaller(next, width - vector_size<K>);
    const PanelShape part{job.shape.blocks, job.shape.length,
                          smaller(sweep_width<K>, width - column)};
    nan |= sweep<Order>(
        {job.order, part, job.in.from(0, 0, column), job.select_last, job.positions + column},
        width);
  }
  return nan;
}
