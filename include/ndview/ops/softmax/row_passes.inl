// The passes of softmax over contiguous rows. Exponentiating is bound by arithmetic, and the other
// two passes by memory, so one loop does all three: it finds the maximum of a later row,
// exponentiates this one, and finishes an earlier one.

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
NDVIEW_NOINLINE void pass_rows(RowPipeline<F>& pipeline, index_t begin, index_t end) {
  // Copies cannot alias the output, so they stay in registers.
  const ScaleVectors<F> scale(pipeline.settings.scale);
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

/// Combines the elements of each of `rows` vectors, and pads the results to whole vectors. A square
/// of them at a time is transposed, so that most of the combining is between vectors.
template <bool Sum, VectorFloat F>
NDVIEW_NOINLINE void combine_each(F* results, F* partials, index_t rows, index_t group) {
  // Not for one row that is left over, which would then be summed in another order than the rest.
  if (group == 1) return store(results, combine_across<Sum>(load(partials)));
  for (index_t r = rows; r % segment_size<F> != 0; ++r) {
    store(partials + r * vector_size<F>, splat<F>(1));
  }
  store(results + ((rows - 1) & -vector_size<F>), splat<F>(1));
  for (index_t r = 0; r < rows; r += segment_size<F>) {
    Vec<F> v = combine_all<Sum>(
        transposed(load_squares(partials + r * vector_size<F>, vector_size<F>)).rows);
    if constexpr (vector_bytes > 16) v = combine<Sum>(v, swap_neighbours<16>(v));
    if constexpr (vector_bytes > 32) v = combine<Sum>(v, swap_neighbours<32>(v));
    store_segment<0>(results + r, v);
  }
}

template <VectorFloat F>
void find_row_maxima(RowPipeline<F>& pipeline, index_t rows) {
  pass_rows<SoftmaxForm::probabilities, Pass::maxima, Pass::maxima>(pipeline, 0, rows);
  combine_each<false>(pipeline.later_maxima, pipeline.partial_maxima, rows, pipeline.group);
}

template <SoftmaxForm Form, VectorFloat F>
void advance_rows(RowPipeline<F>& pipeline, index_t rows, index_t earlier_rows) {
  if (earlier_rows > rows)
    pass_rows<Form, Pass::finish, Pass::finish>(pipeline, rows, earlier_rows);
  if (rows == 0) return;
  if (earlier_rows == 0) {
    pass_rows<Form, Pass::maxima, Pass::exponentials>(pipeline, 0, rows);
  } else {
    pass_rows<Form, Pass::maxima, Pass::finish>(pipeline, 0, rows);
  }
  combine_each<false>(pipeline.later_maxima, pipeline.partial_maxima, rows, pipeline.group);
  combine_each<true>(pipeline.sums, pipeline.partial_sums, rows, pipeline.group);
}

/// Writes a measured row straight to memory. Exponentiating it again costs less than fetching the
/// output to keep the first exponentials in.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void stream_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                const ExpScale<F>& scale) {
  constexpr index_t w = vector_size<F>;
  const Finisher<Form, F> finish(maximum, normaliser, scale);
  // The first and last turns overlap their neighbours, and so cannot be aligned.
  for (index_t next = -w - misalignment(out, vector_bytes); next < length; next += 2 * w) {
    const index_t i = smaller(larger(next, 0), length - 2 * w);
    Vec<F> x[] = {load(in + i), load(in + i + w)};
    finish(vectors<2>, x);
    if (i == next) [[likely]] {
      stream(out + i, x[0]);
      stream(out + i + w, x[1]);
    } else {
      store(out + i, x[0]);
      store(out + i + w, x[1]);
    }
  }
  end_streaming();
}

template <SoftmaxForm Form, VectorFloat F>
inline constexpr RowKernels<F> row_kernels{Form,
                                           vector_size<F>,
                                           find_row_maxima<F>,
                                           advance_rows<Form, F>,
                                           find_normalisers<Form, F>,
                                           stream_row<Form, F>};
