// The vector layer on AVX-512. vector.hpp says what each operation means.
#pragma once

#include <cstring>

#include "ndview/simd/x86_intrinsics.hpp"

#if NDVIEW_X86_64
NDVIEW_BEGIN_AVX512
namespace ndv::detail::inline NDVIEW_BUILD::avx512 {

inline constexpr int vector_bytes = 64;
inline constexpr bool scales_by_powers = true;
template <VectorFloat F>
inline constexpr int lookup_bits = is_f32<F> ? 5 : 4;

template <VectorElement T>
struct Vec {
  __m512i raw;
};
template <>
struct Vec<float> {
  __m512 raw;
};
template <>
struct Vec<double> {
  __m512d raw;
};

template <VectorElement T>
struct Mask {
  using Bits = std::conditional_t<sizeof(T) == 1, __mmask64,
                                  std::make_unsigned_t<SignedOfSize<8 / sizeof(T)>>>;
  Bits raw;
};

#define NDVIEW_MM(name) _mm512_##name
#define NDVIEW_SI(name) _mm512_##name##_si512
#define NDVIEW_FROM_SI(type) _mm512_castsi512_##type
#include "ndview/simd/x86_common.inl"

template <VectorElement T>
NDVIEW_INLINE Vec<T> splat(T value) {
  NDVIEW_RETURN_FOR_FLOATS(_mm512_set1, , value);
  NDVIEW_RETURN_FOR_INTEGERS(_mm512_set1, , static_cast<BitsOf<T>>(value));
}

template <VectorInteger T>
  requires(sizeof(T) == 8)
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  return {_mm512_mullo_epi64(a.raw, b.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator&&(Mask<T> a, Mask<T> b) {
  return {static_cast<typename Mask<T>::Bits>(a.raw & b.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator||(Mask<T> a, Mask<T> b) {
  return {static_cast<typename Mask<T>::Bits>(a.raw | b.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator!(Mask<T> mask) {
  return {static_cast<typename Mask<T>::Bits>(~mask.raw)};
}

template <WideElement T>
NDVIEW_INLINE Mask<T> mask_of_first(index_t count) {
  return {static_cast<typename Mask<T>::Bits>(_bzhi_u32(~0U, static_cast<unsigned>(count)))};
}

template <WideElement T>
NDVIEW_INLINE Vec<T> load_first(const T* from, index_t count, Vec<T> rest) {
  NDVIEW_RETURN_FOR_ELEMENTS(_mm512_mask_loadu, rest.raw, mask_of_first<T>(count).raw, from);
}

template <VectorFloat T>
NDVIEW_INLINE void store_first(T* to, Vec<T> v, index_t count) {
  if constexpr (is_f32<T>) _mm512_mask_storeu_ps(to, mask_of_first<T>(count).raw, v.raw);
  if constexpr (is_f64<T>) _mm512_mask_storeu_pd(to, mask_of_first<T>(count).raw, v.raw);
}

template <SignedElement T>
NDVIEW_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_ELEMENTS(_mm512_max, a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> times_power_of_two(Vec<T> v, Vec<T> power) {
  NDVIEW_RETURN_FOR_FLOATS(_mm512_scalef, , v.raw, power.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> lookup(const T* table, Vec<BitsOf<T>> index) {
  constexpr int half = vector_bytes / sizeof(T);
  NDVIEW_RETURN_FOR_FLOATS(_mm512_permutex2var, , load(table).raw, index.raw,
                           load(table + half).raw);
}

template <SignedElement T>
NDVIEW_INLINE Mask<T> operator>(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm512_cmp, _mask, a.raw, b.raw, _CMP_GT_OQ);
  NDVIEW_RETURN_FOR_INTEGERS(_mm512_cmpgt, _mask, a.raw, b.raw);
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> equal(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm512_cmp, _mask, a.raw, b.raw, _CMP_EQ_OQ);
  NDVIEW_RETURN_FOR_INTEGERS(_mm512_cmpeq, _mask, a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Mask<T> both_numbers(Mask<T> so_far, Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm512_mask_cmp, _mask, so_far.raw, a.raw, b.raw, _CMP_ORD_Q);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> select(Mask<T> mask, Vec<T> yes, Vec<T> no) {
  NDVIEW_RETURN_FOR_ELEMENTS(_mm512_mask_blend, mask.raw, no.raw, yes.raw);
}

template <VectorElement T>
NDVIEW_INLINE std::uint64_t to_bits(Mask<T> mask) {
  return mask.raw;
}

NDVIEW_INLINE Vec<std::int8_t> flags_from(std::uint64_t bits) {
  return {_mm512_maskz_set1_epi8(bits, 1)};
}

template <int Bytes, VectorElement T>
NDVIEW_INLINE Vec<T> swap_neighbours(Vec<T> v) {
  const __m512i words = bits_as<std::int32_t>(v).raw;
  __m512i swapped;
  if constexpr (Bytes == 32) swapped = _mm512_shuffle_i32x4(words, words, 0x4E);
  if constexpr (Bytes == 16) swapped = _mm512_shuffle_i32x4(words, words, 0xB1);
  if constexpr (Bytes == 8) swapped = _mm512_shuffle_epi32(words, _MM_PERM_BADC);
  if constexpr (Bytes == 4) swapped = _mm512_shuffle_epi32(words, _MM_PERM_CDAB);
  if constexpr (Bytes == 2) swapped = _mm512_rol_epi32(words, 16);
  if constexpr (Bytes == 1) {
    swapped = _mm512_or_si512(_mm512_slli_epi16(words, 8), _mm512_srli_epi16(words, 8));
  }
  return bits_as<T>(Vec<std::int32_t>{swapped});
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load_segments(const T* const* rows, index_t offset) {
  // Masked broadcasts, which unlike inserts leave the one shuffle port free.
  __m512i v = _mm512_castsi128_si512(load_register<16>(rows[0] + offset));
  v = _mm512_mask_broadcast_i32x4(v, 0x00F0, load_register<16>(rows[1] + offset));
  v = _mm512_mask_broadcast_i32x4(v, 0x0F00, load_register<16>(rows[2] + offset));
  v = _mm512_mask_broadcast_i32x4(v, 0xF000, load_register<16>(rows[3] + offset));
  return bits_as<T>(Vec<std::int32_t>{v});
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> load_segments(const T* from, index_t step) {
  const T* const rows[] = {from, from + step, from + 2 * step, from + 3 * step};
  return load_segments(rows, 0);
}

NDVIEW_INLINE Vec<float> pack_triples(Vec<float> v) {
  const __m512i order = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 15, 15, 15, 15);
  return {_mm512_permutexvar_ps(order, v.raw)};
}

NDVIEW_INLINE void store_saturated(std::uint8_t* to, Vec<std::int32_t> a, Vec<std::int32_t> b,
                                   Vec<std::int32_t> c, Vec<std::int32_t> d) {
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  store(to, Vec<std::uint8_t>{_mm512_permutexvar_epi32(order, packed_by_segment(a, b, c, d))});
}

template <int Segment, VectorFloat T>
NDVIEW_INLINE void store_segment(T* to, Vec<T> v) {
  _mm_storeu_ps(reinterpret_cast<float*>(to),
                _mm512_extractf32x4_ps(bits_as<float>(v).raw, Segment));
}

template <std::integral To>
NDVIEW_INLINE void store_narrowed(To* to, Vec<std::int32_t> v) {
  if constexpr (sizeof(To) == 1) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(v.raw));
  } else {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_cvtepi32_epi16(v.raw));
  }
}

template <class Bits>
NDVIEW_INLINE void store_float16(Bits* to, Vec<float> v) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm512_maskz_cvtps_ph(0xFFFF, v.raw, _MM_FROUND_TO_NEAREST_INT));
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> opaque(Vec<T> v) {
#if defined(__GNUC__) || defined(__clang__)
  __asm__("" : "+v"(v.raw));
#endif
  return v;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::avx512
NDVIEW_END_TARGET
#endif
