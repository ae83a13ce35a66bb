// exp and log, for each target.

/// Horner's rule from term `Degree` down, for each `x`; `value` holds the higher terms so far.
template <int Degree, VectorFloat F, int... Each>
NDVIEW_INLINE void horner(Vec<F>* value, const Vec<F>* x, const F* terms,
                          std::integer_sequence<int, Each...> each) {
  ((value[Each] = multiply_add(value[Each], x[Each], splat(terms[Degree]))), ...);
  if constexpr (Degree > 0) horner<Degree - 1>(value, x, terms, each);
}

/// `v` times 2^`octaves`, in two steps, because the power itself may be out of range.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> times_two_powers(Vec<F> v, Vec<F> octaves, Vec<F> rounder) {
  const Vec<F> half = opaque(multiply_add(octaves, splat<F>(0.5), rounder));
  const Vec<F> rest = opaque(octaves - opaque(half - rounder)) + rounder;
  return opaque(v * bits_as<F>(shift_left<mantissa_bits<F>>(bits_as<BitsOf<F>>(half)))) *
         bits_as<F>(shift_left<mantissa_bits<F>>(bits_as<BitsOf<F>>(rest)));
}

/// Computes e^(x / temperature). Made before a loop, it keeps its constants in registers
/// throughout. `FullRange` spends a few more steps to keep its accuracy and to reach every
/// exponent.
template <VectorFloat F, bool FullRange = false>
class Exponential {
  using Bits = BitsOf<F>;
  static constexpr int table_bits = FullRange ? 0 : lookup_bits<F>;
  using Table = Exp2Table<F, table_bits, !scales_by_powers>;
  static constexpr Table table{};

 public:
  /// Each result is multiplied by `factor`, at no cost.
  NDVIEW_INLINE explicit Exponential(const ExpScale<F>& scale, F factor = 1)
      : floor_(opaque(splat(table_bits == 0 ? scale.floor : scale.table_floor))),
        per_unit_(opaque(splat(scale.octaves_per_unit))),
        rounder_(opaque(splat(Table::rounder))),
        octave_head_(splat(scale.octave_head)),
        octave_tail_(splat(scale.octave_tail)) {
    set_terms(factor, std::make_integer_sequence<int, Table::degree + 1>());
  }

  /// Replaces each x <= 0 with its exponential. That is exactly 1 at 0, and exactly 0 from
  /// `scale.floor` down to -inf; NaN stays NaN. The relative error is under (2 + 0.12 |x|) epsilons
  /// at temperature 1. Needs `Subnormals::flushed`.
  template <int Count>
  NDVIEW_INLINE void operator()(Vec<F> (&x)[Count]) const {
    of_each(x, std::make_integer_sequence<int, Count>());
  }

 private:
  template <int... Power>
  NDVIEW_INLINE void set_terms(F factor, std::integer_sequence<int, Power...> /*powers*/) {
    ((terms_[Power] = table.terms[Power] * factor), ...);
  }

  /// The vectors advance step by step together, because each alone is one long chain of latencies.
  template <int... Each>
  NDVIEW_INLINE void of_each(Vec<F>* x, std::integer_sequence<int, Each...> each) const {
    ((x[Each] = maximum(floor_, x[Each])), ...);
    const Vec<F> rounded[] = {opaque(multiply_add(x[Each], per_unit_, rounder_))...};
    const Vec<F> octaves[] = {opaque(rounded[Each] - rounder_)...};

    // What is left is a fraction of a step.
    if constexpr (has_fma && !FullRange) {
      ((x[Each] = multiply_subtract(x[Each], per_unit_, octaves[Each])), ...);
    } else {
      ((x[Each] = opaque(x[Each] - octaves[Each] * octave_head_)), ...);
      ((x[Each] = opaque(x[Each] - octaves[Each] * octave_tail_) * per_unit_), ...);
    }
    const Vec<F> powers[] = {opaque(power(bits_as<Bits>(rounded[Each]), octaves[Each]))...};

    Vec<F> mantissa[sizeof...(Each)];
    ((mantissa[Each] = splat(terms_[Table::degree])), ...);
    horner<Table::degree - 1>(mantissa, x, terms_, each);

    if constexpr (!FullRange) {
      ((x[Each] = mantissa[Each] * powers[Each]), ...);
    } else if constexpr (scales_by_powers) {
      ((x[Each] = times_power_of_two(mantissa[Each], octaves[Each])), ...);
    } else {
      ((x[Each] = times_two_powers(mantissa[Each], octaves[Each], rounder_)), ...);
    }
  }

  /// 2^`octaves`, given the same number as a count of the table's `steps`.
  NDVIEW_INLINE static Vec<F> power(Vec<Bits> steps, Vec<F> octaves) {
    if constexpr (table_bits == 0) {
      return bits_as<F>(shift_left<Table::shift>(steps));
    } else if constexpr (scales_by_powers) {
      return times_power_of_two(lookup(table.entries, steps), octaves);
    } else {
      return bits_as<F>(bits_as<Bits>(lookup(table.entries, steps)) +
                        shift_left<Table::shift>(steps));
    }
  }

  Vec<F> floor_;
  Vec<F> per_unit_;
  Vec<F> rounder_;
  Vec<F> octave_head_;
  Vec<F> octave_tail_;
  F terms_[Table::degree + 1];
};

/// A logarithm as `exponent` * ln 2 + `rest`, where `rest` is within ln 2 / 2 of 0.
template <VectorFloat F>
struct SplitLog {
  [[nodiscard]] NDVIEW_INLINE Vec<F> natural() const {
    return multiply_add(exponent, splat(static_cast<F>(0.6931471805599453)), rest);
  }

  Vec<F> exponent;
  Vec<F> rest;
};

/// ln(x / 2^octaves) for a positive, finite x that is not subnormal.
template <VectorFloat F>
NDVIEW_INLINE SplitLog<F> split_log(Vec<F> x, Vec<F> octaves) {
  using Bits = BitsOf<F>;
  constexpr Bits unit = Bits{1} << mantissa_bits<F>;
  const Vec<Bits> root_half = bits_as<Bits>(splat(static_cast<F>(0.7071067811865476)));
  const Vec<F> whole_numbers = splat(static_cast<F>(unit));

  // x = 2^exponent * m, with m within a factor of sqrt 2 of 1.
  const Vec<Bits> above = bits_as<Bits>(x) + (splat<Bits>(exponent_bias<F> * unit) - root_half);
  const Vec<F> m = bits_as<F>((above & splat<Bits>(unit - 1)) + root_half);
  const Vec<F> exponent =
      opaque(bits_as<F>(shift_right<mantissa_bits<F>>(above) + bits_as<Bits>(whole_numbers)) -
             (splat(static_cast<F>(unit + exponent_bias<F>)) + octaves));

  const Vec<F> s = (m - splat<F>(1)) / (m + splat<F>(1));
  const Vec<F> square = s * s;
  constexpr int degree = is_f32<F> ? 4 : 10;
  Vec<F> series = splat(atanh_terms<F>[degree]);
  horner<degree - 1>(&series, &square, atanh_terms<F>, std::integer_sequence<int, 0>());
  return {exponent, s * series};
}

/// ln x for finite x >= 1, within 2 epsilons, and exactly 0 at 1.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> log_at_least_one(Vec<F> x) {
  return split_log(x, splat<F>(0)).natural();
}
