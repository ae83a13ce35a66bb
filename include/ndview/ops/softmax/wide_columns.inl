// softmax down the columns of a wide matrix. As for rows, one loop finds the maxima of the next
// strip, exponentiates this one and finishes the one before, so that memory is never idle.

/// What the strips on either side of the one that is exponentiated need, for each column.
template <VectorFloat F>
struct NeighbourStates {
  ColumnState<F> earlier;
  alignas(cache_line_bytes) F later_maxima[strip_width<F>];
};

/// Takes 1 or 2 rows of one vector of columns through the passes. The earlier strip lies `width`
/// elements before, and the later one `ahead` after.
template <SoftmaxForm Form, VectorFloat F, int... Each>
NDVIEW_INLINE void pass_side_by_side(std::integer_sequence<int, Each...> each,
                                     const Strip<F>& strip, const F* in, F* out, index_t ahead,
                                     PassVectors<F>& v, const ScaleVectors<F>& scale) {
  (prefetch(out + Each * strip.out_step, 2 * cache_line_bytes / bytes_of<F>), ...);
  const Vec<F> later[] = {load(in + Each * strip.in_step + ahead)...};
  v.later_maximum = maximum(combine_all<false>(later), v.later_maximum);
  const Vec<F> earlier[] = {load((Form == SoftmaxForm::probabilities ? out + Each * strip.out_step
                                                                     : in + Each * strip.in_step) -
                                 strip.width)...};
  v.sum = v.sum + exponentiate<Form>(each, out, strip.out_step, in, strip.in_step, WholeVector(),
                                     v.maximum, scale);
  (store(out + Each * strip.out_step - strip.width,
         finished<Form>(earlier[Each], v.earlier_maximum, v.normaliser, scale)),
   ...);
}

/// Sums in the order of `pass_strips`.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void pass_three_strips(const Strip<F>& given, index_t ahead, ColumnState<F>& state,
                                       NeighbourStates<F>& neighbours,
                                       const ExpScale<F>& exp_scale) {
  const Strip<F> strip = given;  // a copy cannot alias the output
  const ScaleVectors<F> scale(exp_scale);
  for (index_t first = 0; first < strip.rows; first += rows_per_turn) {
    for (index_t c = 0; c < strip.width; c += vector_size<F>) {
      PassVectors<F> v{first == 0 ? lowest_finite<F>() : load(neighbours.later_maxima + c),
                       load(state.maxima + c), splat<F>(0), load(neighbours.earlier.maxima + c),
                       load(neighbours.earlier.sums + c)};
      const F* in = strip.in + first * strip.in_step + c;
      F* out = strip.out + first * strip.out_step + c;
      index_t rows = smaller(rows_per_turn, strip.rows - first);
      for (; rows >= 2; rows -= 2, in = offset_unchecked(in, 2 * strip.in_step),
                                   out = offset_unchecked(out, 2 * strip.out_step)) {
        pass_side_by_side<Form>(vectors<2>, strip, in, out, ahead, v, scale);
      }
      if (rows > 0) pass_side_by_side<Form>(vectors<1>, strip, in, out, ahead, v, scale);
      store(neighbours.later_maxima + c, v.later_maximum);
      add_to_sums(state, c, v.sum, first == 0);
    }
  }
}

/// Takes `count` strips, at least two, that lie side by side from `strip` on. Their width is a
/// number of whole vectors.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_side_by_side(Strip<F> strip, index_t count,
                                          const SoftmaxSettings<F>& settings) {
  const index_t width = strip.width;
  const auto bytes = static_cast<std::size_t>(width) * sizeof(F);
  ColumnState<F> state;
  NeighbourStates<F> neighbours;
  const auto alone = Strips<F>{.strip = strip, .width = width};
  pass_strips<Pass::maxima, SoftmaxForm::probabilities>(alone, state, settings.scale, {});
  pass_strips<Pass::exponentials, Form>(alone, state, settings.scale, {width, width});
  for (index_t done = 1;; ++done) {
    find_normalisers<Form>(neighbours.earlier.sums, state.sums, width, settings);
    std::memcpy(neighbours.earlier.maxima, state.maxima, bytes);
    if (done > 1) std::memcpy(state.maxima, neighbours.later_maxima, bytes);
    if (done == count) break;
    strip.in += width;
    strip.out += width;
    if (done == 1) {
      pass_strips<Pass::maxima, SoftmaxForm::probabilities, F>({.strip = strip, .width = width},
                                                               state, settings.scale, {});
    }
    pass_three_strips<Form>(strip, done + 1 < count ? width : 0, state, neighbours, settings.scale);
  }
  pass_strips<Pass::finish, Form, F>({.strip = strip, .width = width}, neighbours.earlier,
                                     settings.scale, {});
}
