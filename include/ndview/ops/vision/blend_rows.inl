// Weighted sums of rows, for each target. Every loop adds its taps in the same order, so the
// number of channels does not change a result.

/// The first tap of a sum. Hidden, or a compiler might fuse this product instead of the next.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> first_term(Vec<F> samples, F weight) {
  return opaque(samples * splat(weight));
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> within_byte(Vec<F> v) {
  return minimum(maximum(v, splat<F>(0)), splat<F>(255));
}

/// Four vectors of the result, from element `i` on.
template <VectorFloat F, class Out, int... Each>
NDVIEW_INLINE void blend_vectors(std::integer_sequence<int, Each...> /*vectors*/, Out* out,
                                 const F* const* rows, const F* weights, index_t taps, index_t i) {
  constexpr index_t w = vector_size<F>;
  Vec<F> sums[] = {first_term(load(rows[0] + i + Each * w), weights[0])...};
  for (index_t tap = 1; tap < taps; ++tap)
    ((sums[Each] = multiply_add(load(rows[tap] + i + Each * w), splat(weights[tap]), sums[Each])),
     ...);
  if constexpr (std::same_as<Out, F>) {
    (store(out + i + Each * w, sums[Each]), ...);
  } else {
    store_saturated(out + i, truncate(sums[Each] + splat(0.5F))...);
  }
}

/// The weighted sum of `taps` rows of `count` elements, which is at least `shortest_blend`.
template <VectorFloat F, class Out>
void blend_rows(Out* out, const F* const* rows, const F* weights, index_t taps, index_t count) {
  constexpr index_t step = 4 * vector_size<F>;
  constexpr std::make_integer_sequence<int, 4> four;
  if (taps == 2) {
    // Copies cannot alias the output, so they stay in registers.
    const F* const pair[] = {rows[0], rows[1]};
    const F shares[] = {weights[0], weights[1]};
    for (index_t i = 0; i < count; i += step)
      blend_vectors(four, out, pair, shares, 2, smaller(i, count - step));
    return;
  }
  for (index_t i = 0; i < count; i += step)
    blend_vectors(four, out, rows, weights, taps, smaller(i, count - step));
}
