// exp, log, sigmoid and tanh of any number, on the exp and log of simd/math.inl.

template <VectorFloat F>
NDVIEW_INLINE Vec<F> without_sign(Vec<F> x) {
  return bits_as<F>(bits_as<BitsOf<F>>(x) & splat(highest_value<BitsOf<F>>));
}

/// For x below the size at which a few more octaves would overflow the exponent's bits.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> exp_unless_huge(Vec<F> x) {
  constexpr F vanishing = is_f32<F> ? -104 : -746;
  constexpr ExpScale<F> scale = ExpScale<F>(1).with_floor(vanishing);
  // Masks are common, and arithmetic that underflows is slow.
  const Mask<F> vanishes = splat(vanishing) > x;
  x = select(vanishes, splat<F>(0), x);
  exp_of_each<true>(&x, scale, std::integer_sequence<int, 0>());
  return select(vanishes, splat<F>(0), x);
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> exp_of(Vec<F> x) {
  const Vec<F> overflowing = splat<F>(is_f32<F> ? 89 : 710);
  return exp_unless_huge(select(x > overflowing, overflowing, x));
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> log_of(Vec<F> x) {
  const Vec<F> zero = splat<F>(0);
  const Mask<F> is_tiny = splat(smallest_normal<F>) > x;
  const Vec<F> boost = splat(static_cast<F>(std::int64_t{1} << mantissa_bits<F>));
  const Vec<F> ordinary = log_of_scaled(select(is_tiny, x * boost, x),
                                        select(is_tiny, splat<F>(mantissa_bits<F>), zero));
  const Vec<F> special = select(equal(x, zero), minus_infinity<F>(), quiet_nan<F>());
  return select(x > zero, select(x > splat(highest_value<F>), x, ordinary), special);
}

/// Through e^-|x|, which never overflows, so that tiny results keep their relative accuracy.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> sigmoid_of(Vec<F> x) {
  const Vec<F> one = splat<F>(1);
  const Vec<F> decayed = exp_unless_huge(splat<F>(0) - without_sign(x));
  return select(x > splat<F>(0), one, decayed) / (one + decayed);
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> tanh_of(Vec<F> x) {
  using Fraction = TanhFraction<F>;
  constexpr std::integer_sequence<int, 0> one_vector;
  constexpr ExpScale<F> doubled = ExpScale<F>(0.5).with_floor(-20);
  const Vec<F> one = splat<F>(1);
  const Vec<F> size = without_sign(x);
  Vec<F> decayed[] = {splat<F>(0) - size};
  exp_nonpositive(decayed, doubled);

  // Near 0, 1 - e^-2x cancels.
  const Vec<F> square = size * size;
  Vec<F> above = splat(Fraction::above[Fraction::degree]);
  Vec<F> below = splat(Fraction::below[Fraction::degree]);
  horner<Fraction::degree - 1>(&above, &square, Fraction::above, one_vector);
  horner<Fraction::degree - 1>(&below, &square, Fraction::below, one_vector);
  const Mask<F> is_near = splat(Fraction::limit) > size;
  const Vec<F> result =
      select(is_near, size * above, one - decayed[0]) / select(is_near, below, one + decayed[0]);
  using Bits = BitsOf<F>;
  return bits_as<F>(bits_as<Bits>(result) ^ bits_as<Bits>(x) ^ bits_as<Bits>(size));
}
