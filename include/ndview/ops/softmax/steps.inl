// The arithmetic of softmax on one vector, shared by every route.

template <VectorFloat F>
NDVIEW_INLINE Vec<F> lowest_finite() {
  return splat(lowest_value<F>);
}

/// An ExpScale as vectors. Made before a loop, they stay in registers throughout.
template <VectorFloat F>
struct ScaleVectors {
  NDVIEW_INLINE explicit ScaleVectors(const ExpScale<F>& scale, F factor = 1)
      : exponential(scale, factor),
        twice_inverse_temperature(opaque(splat(2 * scale.inverse_temperature))) {}

  Exponential<F> exponential;
  Vec<F> twice_inverse_temperature;
};

template <bool Sum, VectorFloat F>
NDVIEW_INLINE Vec<F> combine(Vec<F> a, Vec<F> b) {
  return Sum ? a + b : maximum(a, b);
}

/// Combines 1, 2 or 4 vectors, pairwise.
template <bool Sum, VectorFloat F, int Count>
NDVIEW_INLINE Vec<F> combine_all(const Vec<F> (&v)[Count]) {
  if constexpr (Count == 1) return v[0];
  if constexpr (Count == 2) return combine<Sum>(v[0], v[1]);
  if constexpr (Count == 4) return combine<Sum>(combine<Sum>(v[0], v[1]), combine<Sum>(v[2], v[3]));
}

template <bool Sum, VectorFloat F>
NDVIEW_INLINE Vec<F> combine_across(Vec<F> v) {
  return Sum ? sum_across(v) : maximum_across(v);
}

/// Adds `recent` to `total`, and leaves in it what the addition rounded away.
template <VectorFloat F>
NDVIEW_INLINE void carry(Vec<F>& total, Vec<F>& recent) {
  const Vec<F> before = total;
  total = opaque(total + opaque(recent));
  recent = opaque(recent - opaque(total - before));
}

/// Sums e^(in - maximum) over 1, 2 or 4 vectors, pairwise. For `probabilities`, each also goes to
/// `out`. Elements outside `part` give 0.
template <SoftmaxForm Form, VectorFloat F, class Part, int... Each>
NDVIEW_INLINE Vec<F> exponentiate(std::integer_sequence<int, Each...> /*vectors*/, F* out,
                                  index_t out_step, const F* in, index_t in_step, Part part,
                                  Vec<F> maximum, const ScaleVectors<F>& scale) {
  const Vec<F> masked = minus_infinity<F>();
  Vec<F> x[] = {opaque(load(in + Each * in_step, part, masked) - maximum)...};
  scale.exponential(x);
  if constexpr (Form == SoftmaxForm::probabilities)
    (store(out + Each * out_step, x[Each], part), ...);
  return combine_all<true>(x);
}

template <int Count>
inline constexpr std::make_integer_sequence<int, Count> vectors{};

template <SoftmaxForm Form, VectorFloat F, class Part>
NDVIEW_INLINE Vec<F> exponentiate(F* out, const F* in, Part part, Vec<F> maximum,
                                  const ScaleVectors<F>& scale) {
  return exponentiate<Form>(vectors<1>, out, 0, in, 0, part, maximum, scale);
}

/// `usual` where the sum is positive, `masked` where it is 0, and NaN where it is NaN.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> unless_degenerate(Vec<F> sum, Vec<F> usual, Vec<F> masked) {
  const Vec<F> zero = splat<F>(0);
  return select(sum > zero, usual, select(equal(sum, zero), masked, sum));
}

/// What finishes a lane with this positive sum: a factor for `probabilities`, an offset for
/// `logarithms`.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE Vec<F> usual_normaliser(Vec<F> sum) {
  if constexpr (Form == SoftmaxForm::probabilities) return splat<F>(1) / sum;
  return splat<F>(0) - log_at_least_one(sum);
}

template <SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE Vec<F> normaliser(Vec<F> sum, const SoftmaxSettings<F>& settings) {
  return unless_degenerate(sum, usual_normaliser<Form>(sum), splat(settings.masked_lane));
}

/// Both arrays are padded to whole vectors, and may be one.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_NOINLINE void find_normalisers(F* normalisers, const F* sums, index_t count,
                                      const SoftmaxSettings<F>& settings) {
  for (index_t i = 0; i < count; i += vector_size<F>)
    store(normalisers + i, normaliser<Form>(load(sums + i), settings));
}

/// The result for `logarithms`. The maximum and the log of the sum are subtracted one after the
/// other, because their total would round the log away beside a large maximum. The difference is
/// one of halves, since the whole could overflow before the temperature divides it.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> log_probability(Vec<F> x, Vec<F> maximum, Vec<F> normaliser,
                                     const ScaleVectors<F>& scale) {
  const Vec<F> half_difference =
      opaque(multiply_add(x, splat<F>(0.5), opaque(maximum * splat<F>(-0.5))));
  return multiply_add(half_difference, scale.twice_inverse_temperature, normaliser);
}

/// The result for an exponential or, for `logarithms`, an element of the input.
template <SoftmaxForm Form, VectorFloat F>
NDVIEW_INLINE Vec<F> finished(Vec<F> x, Vec<F> maximum, Vec<F> normaliser,
                              const ScaleVectors<F>& scale) {
  if constexpr (Form == SoftmaxForm::probabilities) return x * normaliser;
  return log_probability(x, maximum, normaliser, scale);
}

/// Turns elements of a measured lane into their results, with no exponentials kept from measuring.
template <SoftmaxForm Form, VectorFloat F>
class Finisher {
 public:
  NDVIEW_INLINE Finisher(F maximum, F normaliser, const ExpScale<F>& scale)
      : maximum_(splat(maximum)), normaliser_(splat(normaliser)), scale_(scale, normaliser) {}

  template <int... Each>
  NDVIEW_INLINE void operator()(std::integer_sequence<int, Each...> /*vectors*/,
                                Vec<F> (&x)[sizeof...(Each)]) const {
    if constexpr (Form == SoftmaxForm::probabilities) {
      ((x[Each] = opaque(x[Each] - maximum_)), ...);
      scale_.exponential(x);
    } else {
      ((x[Each] = log_probability(x[Each], maximum_, normaliser_, scale_)), ...);
    }
  }

 private:
  Vec<F> maximum_;
  Vec<F> normaliser_;
  ScaleVectors<F> scale_;
};

enum class Pass { maxima, exponentials, finish };

/// The registers of a loop that takes three pieces of work through one pass each.
template <VectorFloat F>
struct PassVectors {
  Vec<F> later_maximum;
  Vec<F> maximum;
  Vec<F> sum;
  Vec<F> earlier_maximum;
  Vec<F> normaliser;
};
