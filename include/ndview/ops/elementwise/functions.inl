// What the formulas call, for vectors. exp and log stand on those of simd/math.inl.

template <VectorElement T>
NDVIEW_INLINE Vec<T> splat_like(Vec<T> /*other*/, auto value) {
  return splat(static_cast<T>(value));
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> is_true(Vec<T> x) {
  return !equal(x, splat<T>(0));
}

template <VectorFloat F>
NDVIEW_INLINE Mask<BitsOf<F>> is_infinite(Vec<F> x) {
  return !(is_finite(x) || is_nan(x));
}

/// `result`, or `x` where that is NaN.
template <VectorElement T>
NDVIEW_INLINE Vec<T> unless_nan([[maybe_unused]] Vec<T> x, Vec<T> result) {
  if constexpr (VectorFloat<T>) result = select(is_nan(x), x, result);
  return result;
}

/// For a `result` that is NaN where `x` is, unless -ffast-math has reordered its comparisons.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> keeping_nan(Vec<F> x, Vec<F> result) {
  return NDVIEW_FAST_MATH != 0 ? unless_nan(x, result) : result;
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> quotient(Vec<F> a, Vec<F> b) {
  return a / b;
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> inverse_root(Vec<F> x) {
  const Vec<F> root = opaque(square_root(x));
  const Vec<F> inverse = splat<F>(1) / root;
  if constexpr (NDVIEW_FAST_MATH == 0) return inverse;
  // That flag may divide by an estimate, which makes NaN of 0 and infinity.
  const Vec<F> zero = splat<F>(0);
  const Vec<F> of_finite = select(equal(root, zero), with_sign_of(plus_infinity<F>(), x), inverse);
  return unless_nan(root, select(is_infinite(root), zero, of_finite));
}

/// Rounds to a whole number, ties to even, by adding a number that has no fraction bits. That
/// suits `quantize`, where a number too large for it saturates anyway.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> nearest_if_small(Vec<F> x) {
  const Vec<F> rounder = splat(static_cast<F>(std::int64_t{3} << (mantissa_bits<F> - 1)));
  return opaque(opaque(opaque(x) + rounder) - rounder);
}

template <Rounding Way, VectorFloat F>
NDVIEW_INLINE Vec<F> rounded(Vec<F> x) {
  using Bits = BitsOf<F>;
  const Vec<F> one = splat<F>(1);
  const Vec<F> size = opaque(absolute(x));
  // From here on, floats have no fraction.
  const Vec<F> whole = splat(static_cast<F>(std::int64_t{1} << mantissa_bits<F>));
  Vec<F> result = opaque(opaque(size + whole) - whole);
  if constexpr (Way == Rounding::towards_zero) result = select(result > size, result - one, result);
  result = with_sign_of(result, x);
  if constexpr (Way == Rounding::up) result = select(x > result, result + one, result);
  if constexpr (Way == Rounding::down) result = select(result > x, result - one, result);
  return select(bits_as<Bits>(whole) > bits_as<Bits>(size), with_sign_of(absolute(result), x), x);
}

/// For x below the size at which a few more octaves would overflow the exponent's bits.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> exp_unless_huge(Vec<F> x) {
  constexpr F vanishing = is_f32<F> ? -104 : -746;
  constexpr ExpScale<F> scale = ExpScale<F>(1).with_floor(vanishing);
  // Masks are common, and arithmetic that underflows is slow.
  const Mask<F> vanishes = splat(vanishing) > x;
  Vec<F> result[] = {select(vanishes, splat<F>(0), x)};
  Exponential<F, true>{scale}(result);
  return select(vanishes, splat<F>(0), result[0]);
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> exp_of(Vec<F> x) {
  const Vec<F> overflowing = splat<F>(is_f32<F> ? 89 : 710);
  return keeping_nan(x, exp_unless_huge(select(x > overflowing, overflowing, x)));
}

template <Base Of, VectorFloat F>
NDVIEW_INLINE Vec<F> in_base(const SplitLog<F>& log) {
  if constexpr (Of == Base::e) return log.natural();
  if constexpr (Of == Base::two)
    return multiply_add(log.rest, splat(static_cast<F>(1.4426950408889634)), log.exponent);
  // The product with the head of log10(2) is exact, so a power of ten gives a whole number.
  const Vec<F> tail = log.exponent * splat(static_cast<F>(4.605038981195214e-6));
  const Vec<F> rest =
      opaque(multiply_add(log.rest, splat(static_cast<F>(0.4342944819032518)), tail));
  return multiply_add(log.exponent, splat(static_cast<F>(0.301025390625)), rest);
}

template <Base Of, VectorFloat F>
NDVIEW_INLINE Vec<F> log_of(Vec<F> x) {
  const Vec<F> zero = splat<F>(0);
  const Mask<F> is_tiny = splat(smallest_normal<F>) > x;
  const Vec<F> boost = splat(static_cast<F>(std::int64_t{1} << mantissa_bits<F>));
  const Vec<F> ordinary = in_base<Of>(
      split_log(select(is_tiny, x * boost, x), select(is_tiny, splat<F>(mantissa_bits<F>), zero)));
  const Vec<F> special = select(equal(x, zero), minus_infinity<F>(), quiet_nan<F>());
  return keeping_nan(x,
                     select(x > zero, select(x > splat(highest_value<F>), x, ordinary), special));
}

/// The logarithm of the rounded sum, corrected by what rounding took from it.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> log1p_of(Vec<F> x) {
  const Vec<F> one = splat<F>(1);
  const Vec<F> sum = opaque(one + x);
  const Vec<F> log = log_of<Base::e>(sum);
  const Vec<F> lost = opaque(x - opaque(sum - one));
  return keeping_nan(x, select(equal(sum, one), x, select(is_finite(log), log + lost / sum, log)));
}

/// Through e^-|x|, which never overflows, so that tiny results keep their relative accuracy.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> sigmoid_of(Vec<F> x) {
  const Vec<F> one = splat<F>(1);
  const Vec<F> decayed = exp_unless_huge(splat<F>(0) - absolute(x));
  return keeping_nan(x, select(x > splat<F>(0), one, decayed) / (one + decayed));
}

template <VectorFloat F>
struct Ratio {
  Vec<F> above;
  Vec<F> below;
};

/// tanh(x) / x, for |x| up to the limit of `TanhFraction`.
template <VectorFloat F>
NDVIEW_INLINE Ratio<F> tanh_ratio(Vec<F> x) {
  using Fraction = TanhFraction<F>;
  constexpr std::integer_sequence<int, 0> one_vector;
  const Vec<F> square = x * x;
  Ratio<F> ratio{splat(Fraction::above[Fraction::degree]),
                 splat(Fraction::below[Fraction::degree])};
  horner<Fraction::degree - 1>(&ratio.above, &square, Fraction::above, one_vector);
  horner<Fraction::degree - 1>(&ratio.below, &square, Fraction::below, one_vector);
  return ratio;
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> tanh_of(Vec<F> x) {
  constexpr ExpScale<F> doubled = ExpScale<F>(0.5).with_floor(-20);
  const Vec<F> one = splat<F>(1);
  const Vec<F> size = absolute(x);
  Vec<F> decayed[] = {splat<F>(0) - size};
  Exponential<F>{doubled}(decayed);

  // Near 0, 1 - e^-2x cancels.
  const Ratio<F> ratio = tanh_ratio(size);
  const Mask<F> is_near = splat(TanhFraction<F>::limit) > size;
  const Vec<F> result = select(is_near, size * ratio.above, one - decayed[0]) /
                        select(is_near, ratio.below, one + decayed[0]);
  return keeping_nan(x, with_sign_of(result, x));
}

/// Near 0, where subtracting 1 would cancel, it is 2t / (1 - t) for t = tanh(x / 2).
template <VectorFloat F>
NDVIEW_INLINE Vec<F> expm1_of(Vec<F> x) {
  const Mask<F> is_near = splat<F>(0.75) > absolute(x);
  const Vec<F> half = select(is_near, x * splat<F>(0.5), splat<F>(0));
  const Ratio<F> ratio = tanh_ratio(half);
  const Vec<F> near_zero = x * ratio.above / (ratio.below - half * ratio.above);
  return keeping_nan(x, select(is_near, near_zero, opaque(exp_of(x)) - splat<F>(1)));
}
