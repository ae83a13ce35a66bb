// softmax of a few short rows, one at a time and with nothing to set up. Switching to
// `Subnormals::flushed` would take longer than such a row, so these kernels keep their exponentials
// just above the subnormal numbers, and replace the smallest with 0 at the end.

/// The arithmetic of both kernels.
template <SoftmaxForm Form, VectorFloat F>
class ShortRow {
 public:
  NDVIEW_INLINE explicit ShortRow(const SoftmaxSettings<F>& settings)
      : scale_(settings.scale.with_floor(settings.scale.normal_floor)), settings_(settings) {}

  /// Takes the maximum from a vector that holds it.
  NDVIEW_INLINE void set_maximum(Vec<F> partial) {
    maximum_ = maximum_across(maximum(partial, lowest_finite<F>()));
  }

  template <int... Each>
  NDVIEW_INLINE void exponentiate(std::integer_sequence<int, Each...> /*vectors*/,
                                  Vec<F> (&x)[sizeof...(Each)]) const {
    ((x[Each] = opaque(x[Each] - maximum_)), ...);
    scale_.exponential(x);
  }

  /// A sum under 1 is that of a row of -inf.
  NDVIEW_INLINE void set_sum(Vec<F> partial) {
    const Vec<F> sum = sum_across(partial);
    if (first_element(sum) > F{0.5}) [[likely]] {
      normaliser_ = usual_normaliser<Form>(sum);
      vanishing_ = sum * splat(4 * smallest_normal<F>);
    } else {
      normaliser_ = select(is_nan(sum), sum, splat(settings_.masked_lane));
      vanishing_ = splat<F>(1);
    }
  }

  [[nodiscard]] NDVIEW_INLINE Vec<F> result(Vec<F> x, Vec<F> exponential) const {
    if constexpr (Form == SoftmaxForm::logarithms)
      return log_probability(x, maximum_, normaliser_, scale_);
    return opaque(select(exponential > vanishing_, exponential, splat<F>(0))) * normaliser_;
  }

  [[nodiscard]] NDVIEW_INLINE F logsumexp(Vec<F> partial, const F* in, index_t length) const {
    const Vec<F> sum = sum_across(partial);
    if (first_element(sum) > F{0.5}) [[likely]]
      return first_element(maximum_ + log_at_least_one(sum));
    return to_bits(is_nan(sum)) != 0 ? nan_or_infinity(in, length, 1)
                                     : first_element(minus_infinity<F>());
  }

 private:
  ScaleVectors<F> scale_;
  Vec<F> maximum_;
  Vec<F> normaliser_;
  Vec<F> vanishing_;  ///< an exponential up to this would give a subnormal probability
  const SoftmaxSettings<F>& settings_;
};

template <SoftmaxForm Form, bool Reduces, VectorFloat F>
NDVIEW_NOINLINE void softmax_rows_under_a_vector(F* out, const F* in, index_t rows, index_t length,
                                                 const SoftmaxSettings<F>& settings) {
  ShortRow<Form, F> row(settings);
  do {
    const Vec<F> x = load_first(in, length, minus_infinity<F>());
    row.set_maximum(x);
    Vec<F> exponentials[] = {x};
    row.exponentiate(vectors<1>, exponentials);
    if constexpr (Reduces) {
      *out++ = row.logsumexp(exponentials[0], in, length);
    } else {
      row.set_sum(exponentials[0]);
      store_first(out, row.result(x, exponentials[0]), length);
      out += length;
    }
    in += length;
  } while (--rows > 0);
}

/// The first and the last vector of a row stay in registers. The last overlaps the one before.
template <SoftmaxForm Form, bool Reduces, VectorFloat F>
NDVIEW_NOINLINE void softmax_rows_of_vectors(F* out, const F* in, index_t rows, index_t length,
                                             const SoftmaxSettings<F>& settings) {
  constexpr index_t w = vector_size<F>;
  const index_t last = length - w;
  ShortRow<Form, F> row(settings);
  do {
    const Vec<F> ends[] = {load(in), load(in + last)};
    Vec<F> top = combine_all<false>(ends);
    // Two at a time, since each maximum waits for the one before.
    for (index_t i = w; i < last; i += 2 * w) {
      top = maximum(maximum(load(in + i), load(in + smaller(i + w, last))), top);
    }
    row.set_maximum(top);

    Vec<F> exponentials[] = {ends[0], ends[1]};
    row.exponentiate(vectors<2>, exponentials);
    Vec<F> sum = exponentials[0];
    index_t i = w;
    if (i < last) {
      // Too small to count, but it keeps what `carry` leaves over from being subnormal.
      Vec<F> total = splat<F>(is_f32<F> ? 0x1p-60 : 0x1p-120);
      for (; i < last; i += w) {
        Vec<F> x[] = {load(in + i)};
        row.exponentiate(vectors<1>, x);
        if (Form == SoftmaxForm::probabilities) store(out + i, x[0]);
        sum = sum + x[0];
        if ((i & 7 * w) == 7 * w) carry(total, sum);
      }
      sum = total + opaque(sum);
    }
    sum = multiply_add(exponentials[1], load(ones_after_zeros<F> + (16 - w + length - i)), sum);

    if constexpr (Reduces) {
      *out++ = row.logsumexp(sum, in, length);
    } else {
      row.set_sum(sum);
      for (i = w; i < last; i += w) {
        const Vec<F> x = load((Form == SoftmaxForm::probabilities ? out : in) + i);
        store(out + i, row.result(x, x));
      }
      store(out, row.result(ends[0], exponentials[0]));
      store(out + last, row.result(ends[1], exponentials[1]));
      out += length;
    }
    in += length;
  } while (--rows > 0);
}

/// Takes adjacent rows. With `Reduces`, it writes each one's logsumexp.
template <SoftmaxForm Form, bool Reduces, VectorFloat F>
void softmax_few_rows(F* out, const F* in, index_t rows, index_t length,
                      const SoftmaxSettings<F>& settings) {
  if (length < vector_size<F>)
    return softmax_rows_under_a_vector<Form, Reduces>(out, in, rows, length, settings);
  softmax_rows_of_vectors<Form, Reduces>(out, in, rows, length, settings);
}

/// Whether every element is within 40 of 0. Neither their exponentials nor the quotients of those
/// can then leave the normal numbers, so the row needs no maximum.
template <VectorFloat F>
NDVIEW_INLINE bool are_moderate(Vec<F> a, Vec<F> b) {
  using Bits = BitsOf<F>;
  const Vec<Bits> size = maximum(bits_as<Bits>(absolute(a)), bits_as<Bits>(absolute(b)));
  return to_bits(size > bits_as<Bits>(splat<F>(40))) == 0;
}

/// The probabilities of one row, with the default options. Up to two vectors, the time is that of
/// one chain of dependent steps, which is a quarter shorter without the maximum.
template <VectorFloat F>
void softmax_usual_row(F* out, const F* in, index_t length) {
  constexpr index_t w = vector_size<F>;
  const Exponential<F> exponential(usual_settings<F>.scale);
  if (length >= w && length <= 2 * w) {
    Vec<F> ends[] = {load(in), load(in + length - w)};
    if (are_moderate(ends[0], ends[1])) [[likely]] {
      exponential(ends);
      const Vec<F> uncounted = load(ones_after_zeros<F> + (16 - 2 * w + length));
      const Vec<F> sum = sum_across(multiply_add(ends[1], uncounted, ends[0]));
      store(out, ends[0] / sum);
      return store(out + length - w, ends[1] / sum);
    }
  } else if (length < w) {
    Vec<F> x[] = {load_first(in, length, splat<F>(0))};
    if (are_moderate(x[0], x[0])) [[likely]] {
      exponential(x);
      const Vec<F> counted = splat<F>(1) - load(ones_after_zeros<F> + 16 - length);
      return store_first(out, x[0] / sum_across(x[0] * counted), length);
    }
  }
  softmax_few_rows<SoftmaxForm::probabilities, false>(out, in, 1, length, usual_settings<F>);
}
