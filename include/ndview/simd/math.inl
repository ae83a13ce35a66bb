// exp and log, for each target.

template <int Degree, FloatLane F>
NDVIEW_INLINE Vec<F> polynomial(Vec<F> x, const F* terms) {
  if constexpr (Degree == 0) {
    return splat(terms[0]);
  } else {
    return multiply_add(polynomial<Degree - 1>(x, terms + 1), x, splat(terms[0]));
  }
}

/// e^(x / temperature) for x <= 0. It is exactly 1 at 0, and exactly 0 from `scale.floor` down to
/// -inf; NaN stays NaN. The relative error is under (1.5 + 0.12 |x|) epsilons at temperature 1.
/// Needs `Subnormals::flushed`.
template <FloatLane F>
NDVIEW_INLINE Vec<F> exp_nonpositive(Vec<F> x, const ExpScale<F>& scale) {
  // Adding this rounds to a whole number, and leaves that, biased, in the lowest mantissa bits.
  constexpr F rounder =
      static_cast<F>((std::int64_t{3} << (mantissa_bits<F> - 1)) + exponent_bias<F>);
  x = maximum(opaque(splat(scale.floor)), x);
  const Vec<F> rounded = opaque(multiply_add(x, splat(scale.octaves_per_unit), splat(rounder)));
  const Vec<F> octaves = opaque(rounded - splat(rounder));

  Vec<F> fraction;
  if constexpr (has_fma) {
    fraction = multiply_subtract(x, splat(scale.octaves_per_unit), octaves);
  } else {
    const Vec<F> rest = opaque(x - octaves * splat(scale.octave_head));
    fraction = opaque(rest - octaves * splat(scale.octave_tail)) * splat(scale.octaves_per_unit);
  }

  Vec<F> mantissa;
  if constexpr (is_f32<F>) mantissa = polynomial<5>(fraction, exp2_terms_f32);
  if constexpr (is_f64<F>) mantissa = polynomial<11>(fraction, exp2_terms_f64);

  if constexpr (scales_by_powers) {
    return times_power_of_two(mantissa, octaves);
  } else {
    return mantissa * bits_as<F>(shift_left<mantissa_bits<F>>(bits_as<BitsOf<F>>(rounded)));
  }
}

/// ln x for finite x >= 1, within 2 epsilons, and exactly 0 at 1.
template <FloatLane F>
NDVIEW_INLINE Vec<F> log_at_least_one(Vec<F> x) {
  using Bits = BitsOf<F>;
  constexpr Bits unit = Bits{1} << mantissa_bits<F>;
  const Vec<Bits> root_half = bits_as<Bits>(splat(static_cast<F>(0.7071067811865476)));
  const Vec<F> whole_numbers = splat(static_cast<F>(unit));

  // x = 2^exponent * m, with m within a factor of sqrt 2 of 1.
  const Vec<Bits> above = bits_as<Bits>(x) - root_half;
  const Vec<F> m = bits_as<F>((above & splat<Bits>(unit - 1)) + root_half);
  const Vec<F> exponent =
      opaque(bits_as<F>(shift_right<mantissa_bits<F>>(above) + bits_as<Bits>(whole_numbers)) -
             whole_numbers);

  const Vec<F> s = (m - splat<F>(1)) / (m + splat<F>(1));
  const Vec<F> log_m = s * polynomial<is_f32<F> ? 4 : 10>(s * s, atanh_terms<F>);
  return multiply_add(exponent, splat(static_cast<F>(0.6931471805599453)), log_m);
}
