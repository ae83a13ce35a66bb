// Dot products, along contiguous lanes or across them. Every lane is added up in the same order,
// wherever it lies, so equal lanes get equal results.

/// How many queries leave room in the registers for four sums each.
using SeveralQueries =
    std::conditional_t<vector_bytes == 64, std::integer_sequence<int, 0, 1, 2, 3>,
                       std::integer_sequence<int, 0, 1>>;
using OneQuery = std::integer_sequence<int, 0>;

template <VectorElement Factor, class T>
NDVIEW_INLINE Vec<Factor> load_factors(const T* from, WholeVector /*part*/ = {}) {
  if constexpr (HalfBits<T>) return load_half(from);
  if constexpr (ByteInteger<T>) return load_widened<Factor>(from);
  if constexpr (std::same_as<T, Factor>) return load(from);
}

/// Padded with zeros. The part may be a whole vector.
template <VectorElement Factor, class T>
NDVIEW_INLINE Vec<Factor> load_factors(const T* from, FirstElements part) {
  if (part.count == vector_size<Factor>) return load_factors<Factor>(from);
  if constexpr (VectorFloat<T>) {
    return load_first(from, part.count, splat<T>(0));
  } else {
    T padded[vector_size<Factor>] = {};
    std::memcpy(padded, from, static_cast<std::size_t>(part.count) * sizeof(T));
    return load_factors<Factor>(+padded);
  }
}

/// Integer factors hold the values of bytes.
template <VectorElement Factor, VectorElement Sum>
NDVIEW_INLINE void add_products(Vec<Sum>& sum, Vec<Factor> a, Vec<Factor> b) {
  if constexpr (VectorFloat<Factor>) {
    sum = multiply_add(a, b, sum);
  } else if constexpr (sizeof(Factor) == 2) {
    sum = sum + dot_pairs(a, b);
  } else {
    add_products(sum, bits_as<std::int16_t>(a), bits_as<std::int16_t>(b & splat<Factor>(0xFFFF)));
  }
}

template <VectorElement T>
struct FourVectors {
  Vec<T> a, b, c, d;
};

template <VectorElement T>
NDVIEW_INLINE FourVectors<T> four_of(Vec<T> v) {
  return {v, v, v, v};
}

template <VectorElement Factor, VectorElement Sum>
NDVIEW_INLINE void add_products(FourVectors<Sum>& sums, const FourVectors<Factor>& x,
                                const FourVectors<Factor>& y) {
  add_products(sums.a, x.a, y.a);
  add_products(sums.b, x.b, y.b);
  add_products(sums.c, x.c, y.c);
  add_products(sums.d, x.d, y.d);
}

template <class T>
struct FourRuns {
  const T *a, *b, *c, *d;
};

/// Runs that are `step` apart. Past the first `count`, the last of those is repeated.
template <class T>
NDVIEW_INLINE FourRuns<T> four_runs(const T* first, index_t step, index_t count = 4) {
  return {first, first + smaller(1, count - 1) * step, first + smaller(2, count - 1) * step,
          first + (count - 1) * step};
}

template <VectorElement Factor, class T, class Part = WholeVector>
NDVIEW_INLINE FourVectors<Factor> load_four(const FourRuns<T>& runs, index_t at, Part part = {}) {
  return {load_factors<Factor>(runs.a + at, part), load_factors<Factor>(runs.b + at, part),
          load_factors<Factor>(runs.c + at, part), load_factors<Factor>(runs.d + at, part)};
}

/// In each segment, adds the halves of `a`, and of `b`, and interleaves the two results.
template <VectorElement Sum>
NDVIEW_INLINE Vec<Sum> zipped_sums(Vec<Sum> a, Vec<Sum> b) {
  using F = FloatOfSize<sizeof(Sum)>;
  return bits_as<Sum>(zip_low(bits_as<F>(a), bits_as<F>(b))) +
         bits_as<Sum>(zip_high(bits_as<F>(a), bits_as<F>(b)));
}

template <VectorElement Sum>
NDVIEW_INLINE void store_sum_of_segments(Sum* to, Vec<Sum> v) {
  if constexpr (vector_bytes > 32) v = v + swap_neighbours<32>(v);
  if constexpr (vector_bytes > 16) v = v + swap_neighbours<16>(v);
  std::memcpy(to, &v, 16);
}

/// Writes the sum of each of the first `count` vectors, `step` apart, or adds it to what is there.
template <VectorElement Sum>
NDVIEW_INLINE void store_sums(Sum* to, index_t step, const FourVectors<Sum>& v, index_t count,
                              bool resumes) {
  Sum sums[4];
  if constexpr (sizeof(Sum) == 8) {
    store_sum_of_segments(sums, zipped_sums(v.a, v.b));
    store_sum_of_segments(sums + 2, zipped_sums(v.c, v.d));
  } else {
    store_sum_of_segments(sums, zipped_sums(zipped_sums(v.a, v.c), zipped_sums(v.b, v.d)));
  }
  if (count == 4 && !resumes) {
    to[0] = sums[0];
    to[step] = sums[1];
    to[2 * step] = sums[2];
    to[3 * step] = sums[3];
  } else {
    for (index_t i = 0; i < count; ++i) to[i * step] = resumes ? to[i * step] + sums[i] : sums[i];
  }
}

/// Up to four lanes, evenly spaced.
struct FourLanes {
  index_t first;
  index_t step;
  index_t count;
};

/// Elements [first, last) of `lanes`, for blocks `block + Q`. `Paired` lanes each have their own
/// lane of `b`.
template <bool Paired, class T, int... Q>
NDVIEW_INLINE void dot_four_rows(const DotJob<T>& job, FourLanes lanes, index_t block,
                                 index_t first, index_t last,
                                 std::integer_sequence<int, Q...> /*queries*/) {
  using Sum = dot_sum_t<T>;
  using Factor = std::conditional_t<ByteInteger<T>, std::int16_t, Sum>;
  constexpr index_t w = vector_size<Factor>;
  const auto [lane, step, count] = lanes;
  const index_t blocks[] = {smaller(block + Q, job.shape.blocks - 1)...};
  const FourRuns<T> a = four_runs(job.a.at(0, 0, lane), step * job.a.steps.lane, count);
  const FourRuns<T> b[] = {
      four_runs(job.b.at(blocks[Q], 0, lane), Paired ? step * job.b.steps.lane : 0, count)...};
  FourVectors<Sum> sums[] = {(static_cast<void>(Q), four_of(splat<Sum>(0)))...};
  const index_t ahead = job.a.steps.lane;
  index_t i = first;
  for (; i + w <= last; i += w) {
    if (w * bytes_of<T> == cache_line_bytes || (i & (cache_line_bytes / bytes_of<T> - 1)) == 0) {
      prefetch(a.a, i + ahead);
      prefetch(a.b, i + ahead);
      prefetch(a.c, i + ahead);
      prefetch(a.d, i + ahead);
    }
    const FourVectors<Factor> x = load_four<Factor>(a, i);
    (add_products(sums[Q], x, load_four<Factor>(b[Q], i)), ...);
  }
  if (i < last) {
    const FirstElements part{last - i};
    const FourVectors<Factor> x = load_four<Factor>(a, i, part);
    (add_products(sums[Q], x,
                  Paired ? load_four<Factor>(b[Q], i, part)
                         : four_of(load_factors<Factor>(b[Q].a + i, part))),
     ...);
  }
  Sum* const out = job.sums + block * job.shape.width + lane;
  ((block + Q < job.shape.blocks
        ? store_sums(out + Q * job.shape.width, step, sums[Q], count, first > 0)
        : void()),
   ...);
}

template <bool Paired, class Queries, class T>
NDVIEW_NOINLINE void dot_rows_by(const DotJob<T>& whole) {
  const DotJob<T> job = whole;  // a copy cannot alias the sums
  const auto [blocks, length, width] = job.shape;
  // Integer sums are exact.
  const index_t chunk = ByteInteger<T> ? length : longest_chain * vector_size<dot_sum_t<T>>;
  // One lane from each quarter: four long streams come from memory faster than one.
  const index_t quarter = width / 4;
  for (index_t turn = 0; turn < divide_up(width, 4); ++turn) {
    const FourLanes lanes =
        turn < quarter ? FourLanes{turn, quarter, 4} : FourLanes{4 * quarter, 1, width % 4};
    for (index_t block = 0; block < blocks; block += index_t{Queries::size()}) {
      for (index_t first = 0; first < length; first += chunk) {
        dot_four_rows<Paired>(job, lanes, block, first, smaller(first + chunk, length), Queries());
      }
    }
  }
}

/// For lanes that are contiguous in both operands.
template <class T>
void dot_rows(const DotJob<T>& job) {
  if (job.b.steps.lane != 0) return dot_rows_by<true, OneQuery>(job);
  if (job.shape.blocks == 1) return dot_rows_by<false, OneQuery>(job);
  dot_rows_by<false, SeveralQueries>(job);
}

/// The queries of a job, widened.
template <class T>
struct Weights {
  dot_sum_t<T> of[most_queries][longest_chain];
};

template <VectorElement Sum>
NDVIEW_INLINE void store_four(Sum* to, const FourVectors<Sum>& v) {
  constexpr index_t w = vector_size<Sum>;
  store(to, v.a);
  store(to + w, v.b);
  store(to + 2 * w, v.c);
  store(to + 3 * w, v.d);
}

/// Rows [first, last) of four vectors' worth of lanes, for blocks `block + Q`.
template <bool Paired, class T, int... Q>
NDVIEW_INLINE void dot_four_vectors(const DotJob<T>& job, const Weights<T>* weights, index_t lane,
                                    index_t block, index_t first, index_t last,
                                    std::integer_sequence<int, Q...> /*queries*/) {
  using Sum = dot_sum_t<T>;
  constexpr index_t w = vector_size<Sum>;
  const index_t blocks[] = {smaller(block + Q, job.shape.blocks - 1)...};
  Sum* const out[] = {job.sums + blocks[Q] * job.shape.width + lane...};
  FourVectors<Sum> sums[] = {first == 0 ? four_of(splat<Sum>(0))
                                        : load_four<Sum>(four_runs<Sum>(out[Q], w), 0)...};
  for (index_t row = first; row < last; ++row) {
    const T* const a = job.a.at(0, row) + lane;
    for (index_t i = 0; i < 4 * w; i += cache_line_bytes / bytes_of<T>) prefetch(a, 8 * w + i);
    const FourVectors<Sum> x = load_four<Sum>(four_runs(a, w), 0);
    if constexpr (Paired) {
      add_products(sums[0], x, load_four<Sum>(four_runs(job.b.at(block, row), w), lane));
    } else {
      (add_products(sums[Q], x, four_of(splat(weights->of[blocks[Q]][row]))), ...);
    }
  }
  (store_four(out[Q], sums[Q]), ...);
}

/// Up to one vector's worth of lanes, for blocks `block + Q`.
template <bool Paired, class T, int... Q>
NDVIEW_INLINE void dot_one_vector(const DotJob<T>& job, const Weights<T>* weights, index_t lane,
                                  index_t block, std::integer_sequence<int, Q...> /*queries*/) {
  using Sum = dot_sum_t<T>;
  const FirstElements part{smaller(vector_size<Sum>, job.shape.width - lane)};
  const index_t blocks[] = {smaller(block + Q, job.shape.blocks - 1)...};
  Vec<Sum> sums[] = {(static_cast<void>(Q), splat<Sum>(0))...};
  for (index_t row = 0; row < job.shape.length; ++row) {
    const Vec<Sum> x = load_factors<Sum>(job.a.at(0, row) + lane, part);
    if constexpr (Paired) {
      add_products(sums[0], x, load_factors<Sum>(job.b.at(block, row) + lane, part));
    } else {
      (add_products(sums[Q], x, splat(weights->of[blocks[Q]][row])), ...);
    }
  }
  Sum* const out = job.sums + lane;
  if (part.count == vector_size<Sum>) {
    (store(out + blocks[Q] * job.shape.width, sums[Q]), ...);
  } else {
    (store(out + blocks[Q] * job.shape.width, sums[Q], part), ...);
  }
}

/// `weights` is null if `Paired`.
template <bool Paired, class Queries, class T>
NDVIEW_NOINLINE void dot_columns_by(const DotJob<T>& whole, const Weights<T>* weights) {
  const DotJob<T> job = whole;  // a copy cannot alias the sums
  const auto [blocks, length, width] = job.shape;
  constexpr index_t w = vector_size<dot_sum_t<T>>;
  constexpr index_t queries = Queries::size();
  // Few rows at a time suit memory, and many spare the sums their way out of the registers.
  constexpr index_t rows = queries == 1 ? 4 : 16;
  const index_t in_fours = width / (4 * w) * (4 * w);
  for (index_t row = 0; row < length; row += rows) {
    for (index_t lane = 0; lane < in_fours; lane += 4 * w) {
      for (index_t block = 0; block < blocks; block += queries) {
        dot_four_vectors<Paired>(job, weights, lane, block, row, smaller(row + rows, length),
                                 Queries());
      }
    }
  }
  for (index_t lane = in_fours; lane < width; lane += w) {
    for (index_t block = 0; block < blocks; block += queries) {
      dot_one_vector<Paired>(job, weights, lane, block, Queries());
    }
  }
}

/// For lanes that lie side by side in `a`, and in `b` unless it has queries. They are no longer
/// than `longest_chain`.
template <class T>
void dot_columns(const DotJob<T>& job) {
  using Sum = dot_sum_t<T>;
  if (job.b.steps.lane != 0) return dot_columns_by<true, OneQuery, T>(job, nullptr);
  Weights<T> weights;
  for (index_t block = 0; block < job.shape.blocks; ++block) {
    for (index_t row = 0; row < job.shape.length; row += vector_size<Sum>) {
      const FirstElements part{smaller(vector_size<Sum>, job.shape.length - row)};
      store(weights.of[block] + row, load_factors<Sum>(job.b.at(block) + row, part));
    }
  }
  if (job.shape.blocks == 1) return dot_columns_by<false, OneQuery>(job, &weights);
  dot_columns_by<false, SeveralQueries>(job, &weights);
}
