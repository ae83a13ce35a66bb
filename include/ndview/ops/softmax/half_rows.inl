// softmax along long contiguous lanes of 16-bit floats. Without allocating there is nowhere to keep
// their float32 exponentials, so those are computed twice, straight from the narrow elements.

/// Two vectors' worth. bfloat16 comes as its even and its odd elements, which takes no shuffle.
template <HalfBits Half>
NDVIEW_INLINE void load_pair(Vec<float>* x, const Half* in) {
  if constexpr (std::same_as<Half, Bfloat16Bits>) {
    const Words both = bits_as<std::int32_t>(load(reinterpret_cast<const std::int16_t*>(in)));
    x[0] = bits_as<float>(shift_left<16>(both));
    x[1] = bits_as<float>(both & words(~0xFFFF));
  } else {
    x[0] = load_half(in);
    x[1] = load_half(in + vector_size<float>);
  }
}

/// Stores two vectors in the order that `load_pair` gives them. They hold no NaN.
template <HalfBits Half>
NDVIEW_INLINE void store_pair(Half* out, const Vec<float>* x) {
  if constexpr (std::same_as<Half, Bfloat16Bits>) {
    const Words both = rounded_off<16>(bits_as<std::int32_t>(x[0])) ^
                       (rounded_above<16>(bits_as<std::int32_t>(x[1])) & words(~0xFFFF));
    store(reinterpret_cast<std::int16_t*>(out), bits_as<std::int16_t>(both));
  } else {
    store_half(out, x[0]);
    store_half(out + vector_size<float>, x[1]);
  }
}

/// This many elements stay in the second-level cache between their two passes.
inline constexpr index_t half_chunk = 65536;

/// The elements that each turn of these loops takes.
inline constexpr index_t half_group = 4 * vector_size<float>;

template <HalfBits Half>
NDVIEW_INLINE void load_group(Vec<float> (&x)[4], const Half* in) {
  load_pair(x, in);
  load_pair(x + 2, in + half_group / 2);
}

/// Measures a row up to its last whole group, and returns how many elements that was.
template <HalfBits Half>
index_t measure_half_row(LaneTotal& total, const Half* in, index_t length,
                         const ExpScale<float>& exp_scale) {
  const ExpScale<float> scale = exp_scale;
  const index_t whole = length / half_group * half_group;
  Vec<float> x[4];
  for (index_t start = 0; start < whole; start += half_chunk) {
    const index_t end = smaller(start + half_chunk, whole);
    Vec<float> top = lowest_finite<float>();
    for (index_t i = start; i < end; i += half_group) {
      load_group(x, in + i);
      top = maximum(maximum(maximum(x[0], x[1]), maximum(x[2], x[3])), top);
    }
    top = maximum_across(top);

    Vec<float> sum = splat(0.0F);
    Vec<float> excess = sum;
    for (index_t i = start; i < end;) {
      Vec<float> recent = splat(0.0F);
      for (const index_t stop = smaller(i + 4 * half_group, end); i < stop; i += half_group) {
        prefetch(in + i, half_chunk);
        prefetch(in + i, half_chunk + half_group / 2);
        load_group(x, in + i);
        finish_each<SoftmaxForm::probabilities>(vectors<4>, x, top, splat(1.0F), scale);
        recent = recent + ((x[0] + x[1]) + (x[2] + x[3]));
      }
      add_compensated(sum, excess, recent);
    }
    total.add(first_element(top), first_element(sum_across(sum)), scale.inverse_temperature);
  }
  return whole;
}

/// Finishes a measured row whose sum is positive, up to its last whole group, and returns how many
/// elements that was.
template <SoftmaxForm Form, HalfBits Half>
index_t finish_half_row(Half* out, const Half* in, index_t length, float maximum, float sum,
                        const SoftmaxSettings<float>& settings) {
  const ExpScale<float> scale = settings.scale;
  const Vec<float> by = normaliser<Form>(splat(sum), settings);
  index_t i = 0;
  for (Vec<float> x[4]; i + half_group <= length; i += half_group) {
    load_group(x, in + i);
    finish_each<Form>(vectors<4>, x, splat(maximum), by, scale);
    store_pair(out + i, x);
    store_pair(out + i + half_group / 2, x + 2);
  }
  return i;
}
