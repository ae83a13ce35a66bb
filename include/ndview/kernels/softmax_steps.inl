// The arithmetic of softmax on one vector, shared by every route.

template <FloatLane F>
NDVIEW_INLINE Vec<F> lowest_finite() {
  return splat(std::numeric_limits<F>::lowest());
}

/// e^(in - maximum), which for `probabilities` also goes to `out`. Lanes outside `part` give 0.
template <SoftmaxForm Form, FloatLane F, class Part>
NDVIEW_INLINE Vec<F> exponentiate(F* out, const F* in, Part part, Vec<F> maximum,
                                  const ExpScale<F>& scale) {
  const Vec<F> x = load(in, part, splat(-std::numeric_limits<F>::infinity()));
  const Vec<F> exponential = exp_nonpositive(opaque(x - maximum), scale);
  if constexpr (Form == SoftmaxForm::probabilities) store(out, exponential, part);
  return exponential;
}

/// `usual` where the sum is positive, `masked` where it is 0, and NaN where it is NaN.
template <FloatLane F>
NDVIEW_INLINE Vec<F> unless_degenerate(Vec<F> sum, Vec<F> usual, Vec<F> masked) {
  const Vec<F> zero = splat<F>(0);
  return select(sum > zero, usual, select(equal(sum, zero), masked, sum));
}

/// What finishes a lane with this sum: a factor for `probabilities`, an offset for `logarithms`.
template <SoftmaxForm Form, FloatLane F>
NDVIEW_INLINE Vec<F> normaliser(Vec<F> sum, const SoftmaxSettings<F>& settings) {
  if constexpr (Form == SoftmaxForm::probabilities) {
    return unless_degenerate(sum, splat<F>(1) / sum, splat(settings.masked_lane));
  } else {
    return unless_degenerate(sum, splat<F>(0) - log_at_least_one(sum), splat(settings.masked_lane));
  }
}

/// The last pass. The maximum and the log of the sum are subtracted one after the other, because
/// their total would round the log away beside a large maximum.
template <SoftmaxForm Form, FloatLane F, class Part>
NDVIEW_INLINE void finish(F* out, const F* in, Part part, Vec<F> maximum, Vec<F> normaliser,
                          F inverse_temperature) {
  if constexpr (Form == SoftmaxForm::probabilities) {
    store(out, load(out, part, normaliser) * normaliser, part);
  } else {
    const Vec<F> difference = opaque(load(in, part, maximum) - maximum);
    store(out, multiply_add(difference, splat(inverse_temperature), normaliser), part);
  }
}

/// How far ahead, in elements, the data of the next turn lies. The pass that exponentiates is bound
/// by arithmetic, so it fetches that meanwhile.
struct Lookahead {
  index_t in;
  index_t out;
};
