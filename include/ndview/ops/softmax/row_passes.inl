// The passes of softmax over contiguous rows. Exponentiating is bound by arithmetic, and the other
// two passes by memory, so one loop does all three: it finds the maximum of a later row,
// exponentiates this one, and finishes an earlier one.

/// The most rows that go through each pass together.
inline constexpr index_t most_grouped_rows = 32;

/// Where each pass reads and writes.
template <VectorFloat F>
struct RowPointers {
  const F* later = nullptr;
  const F* in = nullptr;
  F* exponentials = nullptr;
  /// The earlier row's exponentials or, for `logarithms`, its input.
  const F* earlier = nullptr;
  F* out = nullptr;
  /// Whichever of `exponentials` and `out` is not in the cache yet.
  const F* unwritten = nullptr;
  /// A whole vector for the exponentials past the row's last whole one, which is quicker than a
  /// part.
  F* tail = nullptr;
};

/// Three groups of rows of one length, each on its way through one pass.
template <VectorFloat F>
struct RowPipeline {
  index_t length = 0;
  RowPointers<F> first;
  index_t in_step = 0;
  index_t exponentials_step = 0;
  index_t out_step = 0;

  alignas(cache_line_bytes) F maxima[most_grouped_rows];
  alignas(cache_line_bytes) F earlier_maxima[most_grouped_rows];
  alignas(cache_line_bytes) F normalisers[most_grouped_rows];
  /// What the passes find: a vector for each row, whose elements are yet to be combined.
  alignas(cache_line_bytes) F partial_maxima[most_grouped_rows * vector_size<F>];
  alignas(cache_line_bytes) F partial_sums[most_grouped_rows * vector_size<F>];
  alignas(cache_line_bytes) F tails[most_grouped_rows * vector_size<F>];
};

/// Takes a few vectors from element `i` on through the passes from `First` to `Last`. The loads
/// come first: one that follows a store to the same place in another page has to wait for it.
template <SoftmaxForm Form, Pass First, Pass Last, VectorFloat F, class Part, int... Each>
NDVIEW_INLINE void pass_vectors(std::integer_sequence<int, Each...> /*vectors*/,
                                const RowPointers<F>& row, index_t i, Part part, PassVectors<F>& v,
                                const ScaleVectors<F>& scale) {
  constexpr index_t w = vector_size<F>;
  constexpr bool keeps = Form == SoftmaxForm::probabilities;
  constexpr bool is_tail = std::same_as<Part, FirstElements>;
  Vec<F> x[sizeof...(Each)];
  if constexpr (First == Pass::maxima) {
    ((x[Each] = load(row.later + i + Each * w, part, v.later_maximum)), ...);
    v.later_maximum = maximum(combine_all<false>(x), v.later_maximum);
  }
  if constexpr (First != Last) {
    prefetch_vectors<sizeof...(Each)>(row.later + i, 4096 / bytes_of<F>);
    prefetch_vectors<sizeof...(Each)>(row.unwritten + i, 1024 / bytes_of<F>);
    ((x[Each] = opaque(load(row.in + i + Each * w, part, minus_infinity<F>()) - v.maximum)), ...);
  }
  if constexpr (Last == Pass::finish) {
    const Vec<F> earlier[] = {
        keeps && is_tail ? load(row.tail) : load(row.earlier + i + Each * w, part, splat<F>(0))...};
    (store(row.out + i + Each * w,
           finished<Form>(earlier[Each], v.earlier_maximum, v.normaliser, scale), part),
     ...);
  }
  if constexpr (First != Last) {
    scale.exponential(x);
    if constexpr (keeps)
      (store(is_tail ? row.tail : row.exponentials + i + Each * w, x[Each]), ...);
    v.sum = v.sum + combine_all<true>(x);
  }
}

/// The sum is plain over 16 vectors and compensated beyond, so its error does not grow with the
/// length.
template <SoftmaxForm Form, Pass First, Pass Last, VectorFloat F>
NDVIEW_INLINE void pass_row(const RowPointers<F>& row, index_t length, PassVectors<F>& v,
                            const ScaleVectors<F>& scale) {
  constexpr index_t w = vector_size<F>;
  // With a table, two exponentials hide each other's latency, and more would not fit the registers.
  constexpr int count = First != Last && lookup_bits<F> > 0 ? 2 : 4;
  Vec<F> total = splat<F>(0);
  index_t i = 0;
  for (const index_t end = length & -(count * w); i < end;) {
    pass_vectors<Form, First, Last>(vectors<count>, row, i, WholeVector(), v, scale);
    i += count * w;
    if (First != Last && (i & 15 * w) == 0) [[unlikely]]
      carry(total, v.sum);
  }
  for (int left = count - 1; left > 0 && i + w <= length; --left, i += w) {
    pass_vectors<Form, First, Last>(vectors<1>, row, i, WholeVector(), v, scale);
  }
  if (length % w != 0) {
    pass_vectors<Form, First, Last>(vectors<1>, row, length & -w, FirstElements{length & (w - 1)},
                                    v, scale);
  }
  v.sum = total + opaque(v.sum);
}

/// Takes rows `begin` to `end` of each group through the passes from `First` to `Last`.
template <SoftmaxForm Form, Pass First, Pass Last, VectorFloat F>
NDVIEW_NOINLINE void pass_rows(RowPipeline<F>& pipeline, index_t begin, index_t end,
                               const ExpScale<F>& exp_scale) {
  // Copies cannot alias the output, so they stay in registers.
  const ScaleVectors<F> scale(exp_scale);
  const index_t length = pipeline.length;
  const index_t in_step = pipeline.in_step;
  const index_t exponentials_step = pipeline.exponentials_step;
  const index_t earlier_step = Form == SoftmaxForm::probabilities ? exponentials_step : in_step;
  const index_t out_step = pipeline.out_step;
  RowPointers<F> row = pipeline.first;
  if constexpr (First == Pass::finish) {
    row.earlier += begin * earlier_step;
    row.out += begin * out_step;
  }
  for (index_t r = begin; r < end; ++r) {
    PassVectors<F> v{lowest_finite<F>(), {}, splat<F>(0), {}, {}};
    row.tail = pipeline.tails + r * vector_size<F>;
    if (First != Last) v.maximum = splat(pipeline.maxima[r]);
    if (Last == Pass::finish) {
      if (Form == SoftmaxForm::logarithms) v.earlier_maximum = splat(pipeline.earlier_maxima[r]);
      v.normaliser = splat(pipeline.normalisers[r]);
    }
    pass_row<Form, First, Last>(row, length, v, scale);
    if (First == Pass::maxima) store(pipeline.partial_maxima + r * vector_size<F>, v.later_maximum);
    if (First != Last) store(pipeline.partial_sums + r * vector_size<F>, v.sum);
    row = {offset_unchecked(row.later, in_step),
           offset_unchecked(row.in, in_step),
           offset_unchecked(row.exponentials, exponentials_step),
           offset_unchecked(row.earlier, earlier_step),
           offset_unchecked(row.out, out_step),
           offset_unchecked(row.unwritten, out_step)};
  }
}

template <VectorFloat F>
NDVIEW_INLINE void find_maxima(RowPipeline<F>& pipeline, index_t rows, const ExpScale<F>& scale) {
  pass_rows<SoftmaxForm::probabilities, Pass::maxima, Pass::maxima>(pipeline, 0, rows, scale);
}

/// Exponentiates `rows` rows and finds the maxima of as many later ones. It also finishes
/// `earlier_rows`, which are none or at least as many.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE void advance(RowPipeline<F>& pipeline, index_t rows, index_t earlier_rows,
                           const ExpScale<F>& scale) {
  if (rows > 0 && earlier_rows == 0)
    pass_rows<Form, Pass::maxima, Pass::exponentials>(pipeline, 0, rows, scale);
  if (rows > 0 && earlier_rows > 0)
    pass_rows<Form, Pass::maxima, Pass::finish>(pipeline, 0, rows, scale);
  if (earlier_rows > rows)
    pass_rows<Form, Pass::finish, Pass::finish>(pipeline, rows, earlier_rows, scale);
}
