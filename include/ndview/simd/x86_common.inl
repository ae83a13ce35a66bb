// The operations that AVX2 and AVX-512 spell alike but for their width. The including file defines
// NDVIEW_MM(name) as the intrinsic's full name and NDVIEW_SI(name) as its whole-register form, and
// has declared Vec, Mask and vector_bytes.

// One more expansion, so that NDVIEW_MM is replaced before a suffix is pasted on.
#define NDVIEW_FLOATS(name, ...) NDVIEW_RETURN_FOR_FLOATS(name, , __VA_ARGS__)
#define NDVIEW_ELEMENTS(name, ...) NDVIEW_RETURN_FOR_ELEMENTS(name, __VA_ARGS__)

inline constexpr bool has_fma = true;
inline constexpr bool converts_float16 = true;

using IntegerRegister = decltype(Vec<std::int32_t>::raw);

template <VectorElement To, VectorElement From>
NDVIEW_INLINE Vec<To> bits_as(Vec<From> v) {
  if constexpr (is_f32<From>) {
    return bits_as<To>(Vec<std::int32_t>{NDVIEW_SI(castps)(v.raw)});
  } else if constexpr (is_f64<From>) {
    return bits_as<To>(Vec<std::int32_t>{NDVIEW_SI(castpd)(v.raw)});
  } else if constexpr (is_f32<To>) {
    return {NDVIEW_FROM_SI(ps)(v.raw)};
  } else if constexpr (is_f64<To>) {
    return {NDVIEW_FROM_SI(pd)(v.raw)};
  } else {
    return {v.raw};
  }
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load(const T* from) {
  NDVIEW_FLOATS(NDVIEW_MM(loadu), from);
  if constexpr (VectorInteger<T>) {
    return {NDVIEW_SI(loadu)(reinterpret_cast<const IntegerRegister*>(from))};
  }
}

template <VectorElement T>
NDVIEW_INLINE void store(T* to, Vec<T> v) {
  if constexpr (is_f32<T>) NDVIEW_MM(storeu_ps)(to, v.raw);
  if constexpr (is_f64<T>) NDVIEW_MM(storeu_pd)(to, v.raw);
  if constexpr (VectorInteger<T>) NDVIEW_SI(storeu)(reinterpret_cast<IntegerRegister*>(to), v.raw);
}

template <VectorFloat T>
NDVIEW_INLINE void stream(T* to, Vec<T> v) {
  NDVIEW_MM(stream_ps)(reinterpret_cast<float*>(to), bits_as<float>(v).raw);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> operator+(Vec<T> a, Vec<T> b) {
  NDVIEW_ELEMENTS(NDVIEW_MM(add), a.raw, b.raw);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> operator-(Vec<T> a, Vec<T> b) {
  NDVIEW_ELEMENTS(NDVIEW_MM(sub), a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  NDVIEW_FLOATS(NDVIEW_MM(mul), a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> operator/(Vec<T> a, Vec<T> b) {
#if defined(__GNUC__) || defined(__clang__)
  // -ffast-math would turn the intrinsic into an estimate of the reciprocal.
  if constexpr (is_f32<T>) {
    Vec<T> quotient;
    __asm__("vdivps {%2, %1, %0|%0, %1, %2}" : "=v"(quotient.raw) : "v"(a.raw), "v"(b.raw));
    return quotient;
  }
#endif
  NDVIEW_FLOATS(NDVIEW_MM(div), a.raw, b.raw);
}

template <VectorInteger T>
  requires(sizeof(T) == 2 || sizeof(T) == 4)
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 2) return {NDVIEW_MM(mullo_epi16)(a.raw, b.raw)};
  if constexpr (sizeof(T) == 4) return {NDVIEW_MM(mullo_epi32)(a.raw, b.raw)};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> square_root(Vec<T> v) {
#if defined(__GNUC__) || defined(__clang__)
  // -ffast-math would turn the intrinsic into an estimate.
  if constexpr (is_f32<T>) {
    __asm__("vsqrtps %0, %0" : "+v"(v.raw));
    return v;
  }
#endif
  NDVIEW_FLOATS(NDVIEW_MM(sqrt), v.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> multiply_add(Vec<T> a, Vec<T> b, Vec<T> c) {
  NDVIEW_FLOATS(NDVIEW_MM(fmadd), a.raw, b.raw, c.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> multiply_subtract(Vec<T> a, Vec<T> b, Vec<T> c) {
  NDVIEW_FLOATS(NDVIEW_MM(fmsub), a.raw, b.raw, c.raw);
}

template <VectorInteger T>
NDVIEW_INLINE Vec<T> operator&(Vec<T> a, Vec<T> b) {
  return {NDVIEW_SI(and)(a.raw, b.raw)};
}

template <VectorInteger T>
NDVIEW_INLINE Vec<T> operator^(Vec<T> a, Vec<T> b) {
  return {NDVIEW_SI(xor)(a.raw, b.raw)};
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_left(Vec<T> v) {
  if constexpr (sizeof(T) == 4) return {NDVIEW_MM(slli_epi32)(v.raw, Count)};
  if constexpr (sizeof(T) == 8) return {NDVIEW_MM(slli_epi64)(v.raw, Count)};
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_right(Vec<T> v) {
  if constexpr (sizeof(T) == 4) return {NDVIEW_MM(srli_epi32)(v.raw, Count)};
  if constexpr (sizeof(T) == 8) return {NDVIEW_MM(srli_epi64)(v.raw, Count)};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_low(Vec<T> a, Vec<T> b) {
  NDVIEW_FLOATS(NDVIEW_MM(unpacklo), a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_high(Vec<T> a, Vec<T> b) {
  NDVIEW_FLOATS(NDVIEW_MM(unpackhi), a.raw, b.raw);
}

NDVIEW_INLINE Vec<float> to_float(Vec<std::int32_t> v) { return {NDVIEW_MM(cvtepi32_ps)(v.raw)}; }
NDVIEW_INLINE Vec<std::int32_t> truncate(Vec<float> v) { return {NDVIEW_MM(cvttps_epi32)(v.raw)}; }

/// The narrowest register that holds `Bytes` bytes, loaded with just those.
template <std::size_t Bytes>
NDVIEW_INLINE auto load_register(const void* from) {
  if constexpr (Bytes == 32) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
  } else if constexpr (Bytes == 16) {
    return _mm_loadu_si128(static_cast<const __m128i*>(from));
  } else {
    long long word = 0;
    std::memcpy(&word, from, Bytes);
    return _mm_cvtsi64_si128(word);
  }
}

template <VectorInteger To, std::integral From>
NDVIEW_INLINE Vec<To> load_widened(const From* from) {
  const auto narrow = load_register<vector_bytes / sizeof(To) * sizeof(From)>(from);
  if constexpr (sizeof(To) == 8) {
    static_assert(std::is_unsigned_v<From>);
    if constexpr (sizeof(From) == 1) return {NDVIEW_MM(cvtepu8_epi64)(narrow)};
    if constexpr (sizeof(From) == 2) return {NDVIEW_MM(cvtepu16_epi64)(narrow)};
    if constexpr (sizeof(From) == 4) return {NDVIEW_MM(cvtepu32_epi64)(narrow)};
  } else if constexpr (sizeof(To) == 2) {
    if constexpr (std::is_signed_v<From>) return {NDVIEW_MM(cvtepi8_epi16)(narrow)};
    if constexpr (std::is_unsigned_v<From>) return {NDVIEW_MM(cvtepu8_epi16)(narrow)};
  } else {
    if constexpr (std::same_as<From, std::int8_t>) return {NDVIEW_MM(cvtepi8_epi32)(narrow)};
    if constexpr (std::same_as<From, std::uint8_t>) return {NDVIEW_MM(cvtepu8_epi32)(narrow)};
    if constexpr (std::same_as<From, std::int16_t>) return {NDVIEW_MM(cvtepi16_epi32)(narrow)};
    if constexpr (std::same_as<From, std::uint16_t>) return {NDVIEW_MM(cvtepu16_epi32)(narrow)};
  }
}

/// Element i of each segment takes the bytes that `First + i * Step` lists. One over 127 gives 0.
template <std::uint32_t First, std::uint32_t Step>
NDVIEW_INLINE IntegerRegister picked_bytes(Vec<std::uint8_t> v) {
  constexpr std::uint32_t a = First;
  constexpr std::uint32_t b = a + Step;
  constexpr std::uint32_t c = b + Step;
  constexpr std::uint32_t d = c + Step;
  static constexpr std::uint32_t picks[] = {a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d};
  return NDVIEW_MM(shuffle_epi8)(v.raw, load(picks).raw);
}

// A template whose result is of a fixed type names that type: nvcc drops bare braces there.
template <int Byte, int Step>
NDVIEW_INLINE Vec<std::int32_t> widen_segments(Vec<std::uint8_t> v) {
  return Vec<std::int32_t>{picked_bytes<0x80808000 + Byte, Step>(v)};
}

template <int Byte, int Apart>
NDVIEW_INLINE Vec<std::int16_t> zip_segments(Vec<std::uint8_t> v) {
  return Vec<std::int16_t>{picked_bytes<0x80008000 + Byte + ((Byte + Apart) << 16), 0x10001>(v)};
}

NDVIEW_INLINE Vec<std::int32_t> dot_pairs(Vec<std::int16_t> a, Vec<std::int16_t> b) {
  return {NDVIEW_MM(madd_epi16)(a.raw, b.raw)};
}

/// Saturates to bytes. Each segment of the result has that segment of each argument in turn.
NDVIEW_INLINE IntegerRegister packed_by_segment(Vec<std::int32_t> a, Vec<std::int32_t> b,
                                                Vec<std::int32_t> c, Vec<std::int32_t> d) {
  return NDVIEW_MM(packus_epi16)(NDVIEW_MM(packs_epi32)(a.raw, b.raw),
                                 NDVIEW_MM(packs_epi32)(c.raw, d.raw));
}

template <class Bits>
NDVIEW_INLINE Vec<float> load_float16(const Bits* from) {
  return Vec<float>{NDVIEW_MM(cvtph_ps)(load_register<vector_bytes / 2>(from))};
}

#undef NDVIEW_FLOATS
#undef NDVIEW_ELEMENTS
#undef NDVIEW_MM
#undef NDVIEW_SI
#undef NDVIEW_FROM_SI
