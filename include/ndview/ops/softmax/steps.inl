// The arithmetic of softmax on one vector, shared by every route.

template <VectorFloat F>
NDVIEW_INLINE Vec<F> lowest_finite() {
  return splat(lowest_value<F>);
}

/// Sums e^(in - maximum) over 1, 2 or 4 vectors, pairwise. For `probabilities`, each also goes to
/// `out`. Elements outside `part` give 0.
template <SoftmaxForm Form, VectorFloat F, class Part, int... Each>
NDVIEW_INLINE Vec<F> exponentiate(std::integer_sequence<int, Each...> /*vectors*/, F* out,
                                  index_t out_step, const F* in, index_t in_step, Part part,
                                  Vec<F> maximum, const ExpScale<F>& scale) {
  const Vec<F> masked = minus_infinity<F>();
  Vec<F> x[] = {opaque(load(in + Each * in_step, part, masked) - maximum)...};
  exp_nonpositive(x, scale);
  if constexpr (Form == SoftmaxForm::probabilities)
    (store(out + Each * out_step, x[Each], part), ...);
  if constexpr (sizeof...(Each) == 4) return (x[0] + x[1]) + (x[2] + x[3]);
  return (x[Each] + ...);
}

template <int Count>
inline constexpr std::make_integer_sequence<int, Count> vectors{};

template <SoftmaxForm Form, VectorFloat F, class Part>
NDVIEW_INLINE Vec<F> exponentiate(F* out, const F* in, Part part, Vec<F> maximum,
                                  const ExpScale<F>& scale) {
  return exponentiate<Form>(vectors<1>, out, 0, in, 0, part, maximum, scale);
}

/// `usual` where the sum is positive, `masked` where it is 0, and NaN where it is NaN.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> unless_degenerate(Vec<F> sum, Vec<F> usual, Vec<F> masked) {
  const Vec<F> zero = splat<F>(0);
  return select(sum > zero, usual, select(equal(sum, zero), masked, sum));
}

/// What finishes a lane with this sum: a factor for `probabilities`, an offset for `logarithms`.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE Vec<F> normaliser(Vec<F> sum, const SoftmaxSettings<F>& settings) {
  if constexpr (Form == SoftmaxForm::probabilities) {
    return unless_degenerate(sum, splat<F>(1) / sum, splat(settings.masked_lane));
  } else {
    return unless_degenerate(sum, splat<F>(0) - log_at_least_one(sum), splat(settings.masked_lane));
  }
}

/// The result for `logarithms`. The maximum and the log of the sum are subtracted one after the
/// other, because their total would round the log away beside a large maximum. The difference is
/// one of halves, since the whole could overflow before the temperature divides it.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> log_probability(Vec<F> x, Vec<F> maximum, Vec<F> normaliser,
                                     F inverse_temperature) {
  const Vec<F> half_difference =
      opaque(multiply_add(x, splat<F>(0.5), opaque(maximum * splat<F>(-0.5))));
  return multiply_add(half_difference, opaque(splat(2 * inverse_temperature)), normaliser);
}

/// The last pass, where `out` holds the exponentials if the form needs them.
template <SoftmaxForm Form, VectorFloat F, class Part>
NDVIEW_INLINE void finish(F* out, const F* in, Part part, Vec<F> maximum, Vec<F> normaliser,
                          F inverse_temperature) {
  if constexpr (Form == SoftmaxForm::probabilities) {
    store(out, load(out, part, normaliser) * normaliser, part);
  } else {
    store(out, log_probability(load(in, part, maximum), maximum, normaliser, inverse_temperature),
          part);
  }
}

/// How far ahead, in elements, the data of the next turn lies. The pass that exponentiates is bound
/// by arithmetic, so it fetches that meanwhile.
struct Lookahead {
  index_t in;
  index_t out;
};

enum class Pass { maxima, exponentials, finish };

/// Some rows of a matrix with contiguous rows, and where their results go.
template <VectorFloat F>
struct Strip {
  const F* in;
  index_t in_step;
  F* out;
  index_t out_step;
  index_t rows;
  index_t width;
};

template <bool Sum, VectorFloat F>
NDVIEW_INLINE Vec<F> combine(Vec<F> a, Vec<F> b) {
  return Sum ? a + b : maximum(a, b);
}
