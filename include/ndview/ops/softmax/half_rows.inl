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

/// The largest of `length` elements, a whole number of groups. As integers, the bits of positive
/// floats have their order, and those of negative ones the reverse.
template <HalfBits Half>
NDVIEW_INLINE float half_maximum(const Half* in, index_t length) {
  using Bits = std::int16_t;
  const auto* const bits = reinterpret_cast<const Bits*>(in);
  Vec<Bits> top = load(bits);
  for (index_t i = 0; i < length; i += half_group) {
    top = maximum(maximum(load(bits + i), load(bits + i + half_group / 2)), top);
  }
  top = maximum_across(top);
  if (first_element(top) < 0) {
    const Vec<Bits> ones = splat<Bits>(-1);
    top = top ^ ones;
    for (index_t i = 0; i < length; i += half_group / 2) top = maximum(load(bits + i) ^ ones, top);
    top = maximum_across(top) ^ ones;
  }
  Half copies[vector_size<Bits>];
  std::memcpy(copies, &top, sizeof copies);
  return first_element(maximum(load_half(copies), lowest_finite<float>()));
}

/// Measures a row up to its last whole group, and returns how many elements that was.
template <HalfBits Half>
index_t measure_half_row(LaneTotal& total, const Half* in, index_t length,
                         const ExpScale<float>& scale) {
  const index_t whole = length / half_group * half_group;
  for (index_t start = 0; start < whole; start += half_chunk) {
    const index_t end = smaller(start + half_chunk, whole);
    const float top = half_maximum(in + start, end - start);
    const Finisher<SoftmaxForm::probabilities, float> exponentiate(top, 1, scale);
    Vec<float> sum = splat(0.0F);
    Vec<float> recent = sum;
    for (index_t i = start; i < end; i += half_group) {
      prefetch_vectors<2>(reinterpret_cast<const std::int16_t*>(in + i), half_chunk);
      Vec<float> x[4];
      load_group(x, in + i);
      exponentiate(vectors<4>, x);
      // In two chains, so that most additions fuse with an exponential's last product.
      recent = (recent + x[0] + x[1]) + (x[2] + x[3]);
      if ((i & half_group) != 0) carry(sum, recent);
    }
    total.add(top, first_element(sum_across(sum + opaque(recent))), scale.inverse_temperature);
  }
  return whole;
}

/// Finishes a measured row whose sum is positive, up to its last whole group, and returns how many
/// elements that was.
template <SoftmaxForm Form, HalfBits Half>
index_t finish_half_row(Half* out, const Half* in, index_t length, float maximum, float sum,
                        const SoftmaxSettings<float>& settings) {
  const Finisher<Form, float> finish(maximum, first_element(normaliser<Form>(splat(sum), settings)),
                                     settings.scale);
  index_t i = 0;
  for (Vec<float> x[4]; i + half_group <= length; i += half_group) {
    load_group(x, in + i);
    finish(vectors<4>, x);
    store_pair(out + i, x);
    store_pair(out + i + half_group / 2, x + 2);
  }
  return i;
}
