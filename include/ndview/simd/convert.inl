// Each `convert_vector` converts as many elements as a vector has 32-bit elements. NaN is
// recognised by its bits, and no arithmetic meets a subnormal float32, so no floating-point mode
// matters.

using Words = Vec<std::int32_t>;

NDVIEW_INLINE Words words(std::int32_t value) { return splat(value); }

template <ShortInteger From>
NDVIEW_INLINE void convert_vector(std::int32_t* out, const From* in) {
  store(out, load_widened<std::int32_t>(in));
}

template <ByteInteger From>
NDVIEW_INLINE void convert_vector(float* out, const From* in) {
  store(out, to_float(load_widened<std::int32_t>(in)));
}

template <ByteInteger To>
NDVIEW_INLINE void convert_vector(To* out, const float* in) {
  const Vec<float> given = load(in);
  const Vec<float> highest = splat<float>(highest_value<To>);
  const Vec<float> x =
      maximum(select(is_nan(given), splat(0.0F), given), splat<float>(lowest_value<To>));
  store_narrowed(out, truncate(select(x > highest, highest, x)));
}

template <HalfBits From>
NDVIEW_INLINE Vec<float> load_half(const From* in) {
  if constexpr (std::same_as<From, Float16Bits> && converts_float16) {
    return load_float16(in);
  } else {
    Words bits =
        shift_left<16>(load_widened<std::int32_t>(reinterpret_cast<const std::uint16_t*>(in)));
    if constexpr (std::same_as<From, Float16Bits>) {
      const Words size = shift_right<3>(bits & words(0x7FFFFFFF));
      const Words rebias = words((127 - 15) << 23);
      const Words normal = size + rebias + select(size > words(0x0F7FFFFF), rebias, words(0));
      const Words subnormal = bits_as<std::int32_t>(to_float(size) * splat(0x1p-37F));
      bits = (bits & words(INT32_MIN)) ^ select(size > words(0x007FFFFF), normal, subnormal);
    }
    return bits_as<float>(bits);
  }
}

/// `bits`, with those above the lowest `Dropped` rounded to nearest, ties to even.
template <int Dropped>
NDVIEW_INLINE Words rounded_above(Words bits) {
  const Words odd = shift_right<Dropped>(bits) & words(1);
  return bits + words((1 << (Dropped - 1)) - 1) + odd;
}

/// `bits` rounded to nearest, ties to even, and shifted right by `Dropped`.
template <int Dropped>
NDVIEW_INLINE Words rounded_off(Words bits) {
  return shift_right<Dropped>(rounded_above<Dropped>(bits));
}

template <HalfBits To>
NDVIEW_INLINE void store_half(To* out, Vec<float> v) {
  if constexpr (std::same_as<To, Float16Bits> && converts_float16) {
    store_float16(out, v);
  } else {
    const Words bits = bits_as<std::int32_t>(v);
    Words code;
    if constexpr (std::same_as<To, Bfloat16Bits>) {
      code = select(is_nan(v), words(0x7FC0), rounded_off<16>(bits));
    } else {
      const Words size = bits & words(0x7FFFFFFF);
      // Beside 0.5, a float32 has the spacing of float16's subnormals, so the addition rounds to
      // them.
      const Vec<float> tiny = bits_as<float>(select(size > words(0x30000000), size, words(0)));
      const Words subnormal = bits_as<std::int32_t>(tiny + splat(0.5F)) - words(0x3F000000);
      code = select(size > words(0x387FFFFF), rounded_off<13>(size - words((127 - 15) << 23)),
                    subnormal);
      code = select(is_nan(v), words(0x7E00), select(code > words(0x7C00), words(0x7C00), code));
      code = code ^ shift_right<16>(bits ^ size);
    }
    store_narrowed(reinterpret_cast<std::uint16_t*>(out), code);
  }
}

template <HalfBits From>
NDVIEW_INLINE void convert_vector(float* out, const From* in) {
  store(out, load_half(in));
}

template <HalfBits To>
NDVIEW_INLINE void convert_vector(To* out, const float* in) {
  store_half(out, load(in));
}

/// Converts `count` elements. `out` and `in` do not overlap.
template <class To, class From>
void convert_elements(To* out, const From* in, index_t count) {
  constexpr index_t w = vector_size<float>;
  if (count >= w) {
    index_t i = 0;
    for (; i + 2 * w < count; i += 2 * w) {
      prefetch(in + i, 1024 / bytes_of<From>);
      convert_vector(out + i, in + i);
      convert_vector(out + i + w, in + i + w);
    }
    if (i + w < count) convert_vector(out + i, in + i);
    convert_vector(out + count - w, in + count - w);
    return;
  }
  From few[w] = {};
  To converted[w];
  std::memcpy(few, in, static_cast<std::size_t>(count) * sizeof(From));
  convert_vector(converted, few);
  std::memcpy(out, converted, static_cast<std::size_t>(count) * sizeof(To));
}
