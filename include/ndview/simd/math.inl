// exp and log, for each target.

/// Horner's rule from term `Degree` down, for each `x`; `value` holds the higher terms so far.
template <int Degree, FloatLane F, int... I>
NDVIEW_INLINE void horner(Vec<F>* value, const Vec<F>* x, const F* terms,
                          std::integer_sequence<int, I...> each) {
  ((value[I] = multiply_add(value[I], x[I], splat(terms[Degree]))), ...);
  if constexpr (Degree > 0) horner<Degree - 1>(value, x, terms, each);
}

template <FloatLane F, int... I>
NDVIEW_INLINE void exp_of_each(Vec<F>* x, const ExpScale<F>& scale,
                               std::integer_sequence<int, I...> each) {
  // Adding this rounds to a whole number, and leaves that, biased, in the lowest mantissa bits.
  const Vec<F> rounder =
      splat(static_cast<F>((std::int64_t{3} << (mantissa_bits<F> - 1)) + exponent_bias<F>));
  const Vec<F> per_unit = splat(scale.octaves_per_unit);
  const Vec<F> floor = opaque(splat(scale.floor));
  ((x[I] = maximum(floor, x[I])), ...);
  const Vec<F> rounded[] = {opaque(multiply_add(x[I], per_unit, rounder))...};
  const Vec<F> octaves[] = {opaque(rounded[I] - rounder)...};

  // What is left is a fraction of an octave.
  if constexpr (has_fma) {
    ((x[I] = multiply_subtract(x[I], per_unit, octaves[I])), ...);
  } else {
    ((x[I] = opaque(x[I] - octaves[I] * splat(scale.octave_head))), ...);
    ((x[I] = opaque(x[I] - octaves[I] * splat(scale.octave_tail)) * per_unit), ...);
  }

  using Fit = Exp2Fit<F>;
  Vec<F> mantissa[sizeof...(I)];
  ((mantissa[I] = splat(Fit::terms[Fit::degree])), ...);
  horner<Fit::degree - 1>(mantissa, x, Fit::terms, each);

  if constexpr (scales_by_powers) {
    ((x[I] = times_power_of_two(mantissa[I], octaves[I])), ...);
  } else {
    ((x[I] =
          mantissa[I] * bits_as<F>(shift_left<mantissa_bits<F>>(bits_as<BitsOf<F>>(rounded[I])))),
     ...);
  }
}

/// Replaces each x <= 0 with e^(x / temperature). That is exactly 1 at 0, and exactly 0 from
/// `scale.floor` down to -inf; NaN stays NaN. The relative error is under (2 + 0.12 |x|) epsilons
/// at temperature 1. Needs `Subnormals::flushed`.
///
/// The vectors advance step by step together, because each alone is one long chain of latencies.
template <FloatLane F, int Count>
NDVIEW_INLINE void exp_nonpositive(Vec<F> (&x)[Count], const ExpScale<F>& scale) {
  exp_of_each(x, scale, std::make_integer_sequence<int, Count>());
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
  const Vec<F> square = s * s;
  constexpr int degree = is_f32<F> ? 4 : 10;
  Vec<F> series = splat(atanh_terms<F>[degree]);
  horner<degree - 1>(&series, &square, atanh_terms<F>, std::integer_sequence<int, 0>());
  return multiply_add(exponent, splat(static_cast<F>(0.6931471805599453)), s * series);
}
