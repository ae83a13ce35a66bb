// Sums and extremes of floats, along contiguous lanes or across them. The engine keeps lanes short
// enough here that sums stay accurate.

template <Fold Which, VectorFloat F>
NDVIEW_INLINE Vec<F> neutral_element() {
  if constexpr (Which == Fold::largest) return minus_infinity<F>();
  if constexpr (Which == Fold::smallest) return plus_infinity<F>();
  return splat<F>(0);
}

template <Fold Which, VectorFloat F, class Part = WholeVector>
NDVIEW_INLINE Vec<F> load_terms(const F* from, Part part = {}) {
  const Vec<F> x = load(from, part, neutral_element<Which, F>());
  if constexpr (Which == Fold::sum_of_squares) return x * x;
  if constexpr (Which == Fold::sum_of_magnitudes || Which == Fold::largest_magnitude) {
    return absolute(x);
  }
  return x;
}

template <Fold Which, VectorFloat F>
NDVIEW_INLINE Vec<F> merged(Vec<F> a, Vec<F> b) {
  if constexpr (merging(Which) == Fold::sum) return a + b;
  if constexpr (merging(Which) == Fold::largest) return select(equal(a, a), maximum(a, b), a);
  if constexpr (Which == Fold::smallest) return select(equal(b, b), select(a > b, b, a), b);
}

template <Fold Which, VectorFloat F, int Bytes = vector_bytes / 2>
NDVIEW_INLINE Vec<F> merged_across(Vec<F> v) {
  v = merged<Which>(v, swap_neighbours<Bytes>(v));
  if constexpr (Bytes > sizeof(F)) v = merged_across<Which, F, Bytes / 2>(v);
  return v;
}

/// The pairwise total of `Count` vectors, `step` apart.
template <Fold Which, int Count, VectorFloat F, class Part = WholeVector>
NDVIEW_INLINE Vec<F> total_of(const F* from, index_t step, Part part = {}) {
  if constexpr (Count == 1) {
    return load_terms<Which>(from, part);
  } else {
    return merged<Which>(total_of<Which, Count / 2>(from, step, part),
                         total_of<Which, Count / 2>(from + Count / 2 * step, step, part));
  }
}

template <Fold Which, VectorFloat F>
NDVIEW_INLINE void fold_lanes(const FoldJob<F> job) {
  constexpr index_t w = vector_size<F>;
  const index_t length = job.shape.length;
  for (index_t block = 0; block < job.shape.blocks; ++block) {
    const F* const lane = job.in.at(block);
    Vec<F> total = neutral_element<Which, F>();
    index_t i = 0;
    // Narrow vectors would otherwise add to the total twice as often, and lose accuracy.
    if constexpr (vector_bytes == 16) {
      for (; i + 16 * w <= length; i += 16 * w) {
        prefetch_vectors<16>(lane + i, 2048 / bytes_of<F>);
        total = merged<Which>(total, total_of<Which, 16>(lane + i, w));
      }
    }
    for (; i + 8 * w <= length; i += 8 * w) {
      prefetch_vectors<8>(lane + i, 2048 / bytes_of<F>);
      total = merged<Which>(total, total_of<Which, 8>(lane + i, w));
    }
    for (; i + w <= length; i += w) total = merged<Which>(total, load_terms<Which>(lane + i));
    if (i < length) {
      total = merged<Which>(total, load_terms<Which>(lane + i, FirstElements{length - i}));
    }
    total = merged_across<Which>(total);
    if (job.resumes) total = merged<Which>(total, splat(job.totals[block]));
    job.totals[block] = first_element(total);
  }
}

template <Fold Which, int Rows, VectorFloat F, class Part>
NDVIEW_INLINE void fold_vector(F* totals, const F* from, index_t step, bool resumes, Part part) {
  Vec<F> total = total_of<Which, Rows>(from, step, part);
  if (resumes) total = merged<Which>(total, load(totals, part, total));
  store(totals, total, part);
}

/// Folds `Rows` rows into `totals`.
template <Fold Which, int Rows, VectorFloat F>
NDVIEW_INLINE void fold_rows(F* totals, const F* from, index_t step, index_t width, bool resumes) {
  index_t c = 0;
  for (; c + vector_size<F> <= width; c += vector_size<F>) {
    fold_vector<Which, Rows>(totals + c, from + c, step, resumes, WholeVector());
  }
  if (c < width) {
    fold_vector<Which, Rows>(totals + c, from + c, step, resumes, FirstElements{width - c});
  }
}

template <Fold Which, VectorFloat F>
NDVIEW_NOINLINE void fold_columns(const FoldJob<F>& whole) {
  const FoldJob<F> job = whole;  // a copy cannot alias the totals
  const auto [blocks, length, width] = job.shape;
  const index_t step = job.in.steps.axis;
  for (index_t block = 0; block < blocks; ++block) {
    F* const totals = job.totals + block * width;
    index_t row = 0;
    for (; row + 4 <= length; row += 4) {
      fold_rows<Which, 4>(totals, job.in.at(block, row), step, width, job.resumes || row > 0);
    }
    for (; row < length; ++row) {
      fold_rows<Which, 1>(totals, job.in.at(block, row), step, width, job.resumes || row > 0);
    }
  }
}

template <Fold Which, VectorFloat F>
void fold_panel(const FoldJob<F>& job) {
  if (job.shape.width == 1) return fold_lanes<Which>(job);
  fold_columns<Which>(job);
}

/// Turns sums into means.
template <VectorFloat F>
void divide_totals(F* out, const F* totals, index_t count, F divisor) {
  const Vec<F> by = splat(divisor);
  index_t i = 0;
  for (; i + vector_size<F> <= count; i += vector_size<F>) store(out + i, load(totals + i) / by);
  if (i < count) store_first(out + i, load_first(totals + i, count - i, by) / by, count - i);
}
