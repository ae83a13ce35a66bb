// softmax along contiguous lanes.

/// The most elements that go through the passes together.
template <VectorFloat F>
inline constexpr index_t row_chunk = 8192 / sizeof(F);

/// The larger of `best` and the elements from `start` on.
template <VectorFloat F>
NDVIEW_INLINE F maximum_from(const F* in, index_t start, index_t length, Vec<F> best) {
  constexpr index_t w = vector_size<F>;
  if (length < w) best = maximum(load_first(in, length, best), best);
  for (index_t i = start; i < length && length >= w; i += w) {
    best = maximum(load(in + smaller(i, length - w)), best);
  }
  return first_element(maximum_across(best));
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> maximum_of_four(const F* in) {
  constexpr index_t w = vector_size<F>;
  return maximum(maximum(load(in), load(in + w)), maximum(load(in + 2 * w), load(in + 3 * w)));
}

template <VectorFloat F>
NDVIEW_NOINLINE F row_maximum(const F* in, index_t length) {
  Vec<F> best = lowest_finite<F>();
  index_t i = 0;
  for (; i + 4 * vector_size<F> <= length; i += 4 * vector_size<F>) {
    best = maximum(maximum_of_four(in + i), best);
  }
  return maximum_from(in, i, length, best);
}

/// A row of the same length whose turn comes later. Its maximum is found between the exponentials,
/// where the loads cost nothing.
template <VectorFloat F>
struct Upcoming {
  const F* in;
  F* maximum;
};

/// The sum of e^(in - shift). It is pairwise over 4 vectors, plain over 4 of those, and
/// compensated beyond, so its error does not grow with the length.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE F row_exponentials(F* out, const F* in, index_t length, F shift,
                                   const ExpScale<F>& exp_scale, Lookahead ahead,
                                   Upcoming<F> next = {}) {
  constexpr index_t w = vector_size<F>;
  const ExpScale<F> scale = exp_scale;  // a copy cannot alias `out`, so it stays in registers
  const Vec<F> top = splat(shift);
  Vec<F> sum = splat<F>(0);
  Vec<F> excess = sum;
  Vec<F> recent = sum;
  Vec<F> next_best = lowest_finite<F>();
  index_t i = 0;
  for (; i + 4 * w <= length; i += 4 * w) {
    prefetch_vectors<4>(in + i, ahead.in);
    prefetch_vectors<4>(out + i, ahead.out);
    if (next.in != nullptr) next_best = maximum(maximum_of_four(next.in + i), next_best);
    recent =
        recent + exponentiate<Form>(vectors<4>, out + i, w, in + i, w, WholeVector(), top, scale);
    if ((i & 12 * w) == 12 * w) {  // every fourth turn
      add_compensated(sum, excess, recent);
      recent = splat<F>(0);
    }
  }
  if (next.in != nullptr) *next.maximum = maximum_from(next.in, i, length, next_best);
  Vec<F> rest = splat<F>(0);
  for (; i + w <= length; i += w) {
    prefetch(in + i, ahead.in);
    prefetch(out + i, ahead.out);
    rest = rest + exponentiate<Form>(out + i, in + i, WholeVector(), top, scale);
  }
  if (i < length) {
    rest = rest + exponentiate<Form>(out + i, in + i, FirstElements{length - i}, top, scale);
  }
  return first_element(sum_across(sum + opaque(opaque(recent - excess) + rest)));
}

template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void finish_row(F* out, const F* in, index_t length, F maximum, F normaliser,
                                F inverse_temperature) {
  constexpr index_t w = vector_size<F>;
  const Vec<F> top = splat(maximum);
  const Vec<F> by = splat(normaliser);
  index_t i = 0;
  for (; i + 2 * w <= length; i += 2 * w) {
    finish<Form>(out + i, in + i, WholeVector(), top, by, inverse_temperature);
    finish<Form>(out + i + w, in + i + w, WholeVector(), top, by, inverse_temperature);
  }
  if (i + w <= length) {
    finish<Form>(out + i, in + i, WholeVector(), top, by, inverse_temperature);
    i += w;
  }
  if (i < length) {
    finish<Form>(out + i, in + i, FirstElements{length - i}, top, by, inverse_temperature);
  }
}

/// Each pass takes a group of rows, so that no row waits on its own maximum or sum, and one
/// division or logarithm serves them all.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void softmax_rows(const SoftmaxJob<F>& job) {
  const index_t length = job.shape.length;
  const index_t group = larger(1, smaller(row_chunk<F> / length, vector_size<F>));
  const Lookahead ahead{2 * group * job.in.steps.block, group * job.out.steps.block};
  const bool measures = job.passes != SoftmaxPasses::finish;
  F maxima[vector_size<F>];
  F next_maxima[vector_size<F>];
  F sums[vector_size<F>] = {};

  for (index_t first = 0; first < job.shape.blocks; first += group) {
    const index_t rows = smaller(group, job.shape.blocks - first);
    const Panel<const F> in = job.in.from(first, 0, 0);
    const Panel<F> out = job.out.from(first, 0, 0);
    for (index_t r = 0; r < rows; ++r) {
      maxima[r] = !measures    ? job.maxima[first + r]
                  : first == 0 ? row_maximum(in.at(r), length)
                               : next_maxima[r];
    }
    for (index_t r = 0; r < rows; ++r) {
      if (measures || Form == SoftmaxForm::probabilities) {
        const bool has_next = measures && first + group + r < job.shape.blocks;
        sums[r] =
            row_exponentials<Form>(out.at(r), in.at(r), length, maxima[r], job.settings.scale,
                                   ahead, {has_next ? in.at(group + r) : nullptr, next_maxima + r});
      }
      if (!measures) sums[r] = job.sums[first + r];
    }
    if (job.passes == SoftmaxPasses::measure) {
      store_totals(job, first, maxima, sums, rows);
      continue;
    }
    store(sums, normaliser<Form>(group == 1 ? splat(sums[0]) : load(sums), job.settings));
    for (index_t r = 0; r < rows; ++r) {
      finish_row<Form>(out.at(r), in.at(r), length, maxima[r], sums[r],
                       job.settings.scale.inverse_temperature);
    }
  }
}
