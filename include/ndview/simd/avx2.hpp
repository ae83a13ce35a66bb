// The vector layer on AVX2 with FMA and F16C. vector.hpp says what each operation means.
#pragma once

#include <cstring>

#include "ndview/simd/x86_intrinsics.hpp"

#if NDVIEW_X86_64 && NDVIEW_LOWEST_TARGET <= 1
NDVIEW_BEGIN_AVX2
namespace ndv::detail::inline NDVIEW_BUILD::avx2 {

inline constexpr int vector_bytes = 32;
inline constexpr bool scales_by_powers = false;
template <VectorFloat F>
inline constexpr int lookup_bits = is_f32<F> ? 3 : 0;

template <VectorElement T>
struct Vec {
  __m256i raw;
};
template <>
struct Vec<float> {
  __m256 raw;
};
template <>
struct Vec<double> {
  __m256d raw;
};

/// All ones in the elements that are true.
template <VectorElement T>
struct Mask {
  decltype(Vec<T>::raw) raw;
};

#define NDVIEW_MM(name) _mm256_##name
#define NDVIEW_SI(name) _mm256_##name##_si256
#define NDVIEW_FROM_SI(type) _mm256_castsi256_##type
#include "ndview/simd/x86_common.inl"

template <VectorElement T>
NDVIEW_INLINE Vec<T> splat(T value) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_set1, , value);
  if constexpr (VectorInteger<T>) {
    const auto bits = static_cast<BitsOf<T>>(value);
    if constexpr (sizeof(T) == 1) return {_mm256_set1_epi8(bits)};
    if constexpr (sizeof(T) == 2) return {_mm256_set1_epi16(bits)};
    if constexpr (sizeof(T) == 4) return {_mm256_set1_epi32(bits)};
    if constexpr (sizeof(T) == 8) return {_mm256_set1_epi64x(bits)};
  }
}

template <VectorInteger T>
  requires(sizeof(T) == 8)
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  const Vec<T> crossed = Vec<T>{_mm256_mul_epu32(shift_right<32>(a).raw, b.raw)} +
                         Vec<T>{_mm256_mul_epu32(a.raw, shift_right<32>(b).raw)};
  return Vec<T>{_mm256_mul_epu32(a.raw, b.raw)} + shift_left<32>(crossed);
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator&&(Mask<T> a, Mask<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_and, , a.raw, b.raw);
  if constexpr (VectorInteger<T>) return {_mm256_and_si256(a.raw, b.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator||(Mask<T> a, Mask<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_or, , a.raw, b.raw);
  if constexpr (VectorInteger<T>) return {_mm256_or_si256(a.raw, b.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator!(Mask<T> mask) {
  return {bits_as<T>(bits_as<std::int32_t>(Vec<T>{mask.raw}) ^ splat(-1)).raw};
}

template <SignedElement T>
NDVIEW_INLINE Mask<T> operator>(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_cmp, , a.raw, b.raw, _CMP_GT_OQ);
  NDVIEW_RETURN_FOR_INTEGERS(_mm256_cmpgt, , a.raw, b.raw);
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> equal(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_cmp, , a.raw, b.raw, _CMP_EQ_OQ);
  NDVIEW_RETURN_FOR_INTEGERS(_mm256_cmpeq, , a.raw, b.raw);
}

template <VectorFloat T>
NDVIEW_INLINE Mask<T> both_numbers(Mask<T> so_far, Vec<T> a, Vec<T> b) {
  if constexpr (is_f32<T>) return so_far && Mask<T>{_mm256_cmp_ps(a.raw, b.raw, _CMP_ORD_Q)};
  if constexpr (is_f64<T>) return so_far && Mask<T>{_mm256_cmp_pd(a.raw, b.raw, _CMP_ORD_Q)};
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> select(Mask<T> mask, Vec<T> yes, Vec<T> no) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_blendv, , no.raw, yes.raw, mask.raw);
  // Not blendv_epi8, which GCC 12 gets wrong where `char` is unsigned.
  if constexpr (VectorInteger<T>) return no ^ ((yes ^ no) & Vec<T>{mask.raw});
}

template <VectorElement T>
NDVIEW_INLINE std::uint64_t to_bits(Mask<T> mask) {
  const Vec<T> v{mask.raw};
  int bits = 0;
  if constexpr (sizeof(T) == 1) bits = _mm256_movemask_epi8(v.raw);
  if constexpr (sizeof(T) == 2) {
    bits = _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(v.raw), _mm256_extracti128_si256(v.raw, 1)));
  }
  if constexpr (sizeof(T) == 4) bits = _mm256_movemask_ps(bits_as<float>(v).raw);
  if constexpr (sizeof(T) == 8) bits = _mm256_movemask_pd(bits_as<double>(v).raw);
  return static_cast<std::uint32_t>(bits);
}

template <SignedElement T>
NDVIEW_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  NDVIEW_RETURN_FOR_FLOATS(_mm256_max, , a.raw, b.raw);
  if constexpr (std::same_as<T, std::int8_t>) return {_mm256_max_epi8(a.raw, b.raw)};
  if constexpr (std::same_as<T, std::int16_t>) return {_mm256_max_epi16(a.raw, b.raw)};
  if constexpr (std::same_as<T, std::int32_t>) return {_mm256_max_epi32(a.raw, b.raw)};
  if constexpr (std::same_as<T, std::int64_t>) return select(a > b, a, b);
}

template <WideElement T>
NDVIEW_INLINE Vec<T> load_first(const T* from, index_t count, Vec<T> rest) {
  const auto words = static_cast<int>(count * bytes_of<T> / 4);
  const Vec<std::int32_t> mask{
      (splat(words) > Vec<std::int32_t>{_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)}).raw};
  const Vec<float> loaded{_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask.raw)};
  // What was not loaded is 0. A blend would take three operations on Intel's CPUs.
  return bits_as<T>(Vec<float>{_mm256_or_ps(
      loaded.raw, _mm256_andnot_ps(bits_as<float>(mask).raw, bits_as<float>(rest).raw))});
}

/// In pieces: a masked store is microcoded on AMD.
template <VectorFloat T>
NDVIEW_INLINE void store_first(T* to, Vec<T> v, index_t count) {
  const index_t bytes = count * bytes_of<T>;
  auto* target = reinterpret_cast<std::byte*>(to);
  const __m256i whole = bits_as<std::int32_t>(v).raw;
  __m128i piece = _mm256_castsi256_si128(whole);
  if ((bytes & 16) != 0) {
    std::memcpy(target, &piece, 16);
    piece = _mm256_extracti128_si256(whole, 1);
    target += 16;
  }
  if ((bytes & 8) != 0) {
    std::memcpy(target, &piece, 8);
    piece = _mm_unpackhi_epi64(piece, piece);
    target += 8;
  }
  if ((bytes & 4) != 0) std::memcpy(target, &piece, 4);
}

NDVIEW_INLINE Vec<float> lookup(const float* table, Vec<std::int32_t> index) {
  return {_mm256_permutevar8x32_ps(load(table).raw, index.raw)};
}

NDVIEW_INLINE Vec<std::int8_t> flags_from(std::uint64_t bits) {
  constexpr long long ones = 0x0101010101010101;
  const __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(bits)),
                                             _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
  const __m256i own_bit = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201));
  return {_mm256_min_epu8(_mm256_and_si256(spread, own_bit), _mm256_set1_epi8(1))};
}

template <int Bytes, VectorElement T>
NDVIEW_INLINE Vec<T> swap_neighbours(Vec<T> v) {
  const __m256i words = bits_as<std::int32_t>(v).raw;
  __m256i swapped;
  if constexpr (Bytes == 16) swapped = _mm256_permute2x128_si256(words, words, 1);
  if constexpr (Bytes == 8) swapped = _mm256_shuffle_epi32(words, 0x4E);
  if constexpr (Bytes == 4) swapped = _mm256_shuffle_epi32(words, 0xB1);
  if constexpr (Bytes == 2) {
    swapped = _mm256_or_si256(_mm256_slli_epi32(words, 16), _mm256_srli_epi32(words, 16));
  }
  if constexpr (Bytes == 1) {
    swapped = _mm256_or_si256(_mm256_slli_epi16(words, 8), _mm256_srli_epi16(words, 8));
  }
  return bits_as<T>(Vec<std::int32_t>{swapped});
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load_segments(const T* const* rows, index_t offset) {
  const __m256i low = _mm256_castsi128_si256(load_register<16>(rows[0] + offset));
  return bits_as<T>(
      Vec<std::int32_t>{_mm256_inserti128_si256(low, load_register<16>(rows[1] + offset), 1)});
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> load_segments(const T* from, index_t step) {
  const T* const rows[] = {from, from + step};
  return load_segments(rows, 0);
}

NDVIEW_INLINE Vec<float> pack_triples(Vec<float> v) {
  return {_mm256_permutevar8x32_ps(v.raw, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7))};
}

NDVIEW_INLINE void store_saturated(std::uint8_t* to, Vec<std::int32_t> a, Vec<std::int32_t> b,
                                   Vec<std::int32_t> c, Vec<std::int32_t> d) {
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  store(to, Vec<std::uint8_t>{_mm256_permutevar8x32_epi32(packed_by_segment(a, b, c, d), order)});
}

template <int Segment, VectorFloat T>
NDVIEW_INLINE void store_segment(T* to, Vec<T> v) {
  _mm_storeu_ps(reinterpret_cast<float*>(to),
                _mm256_extractf128_ps(bits_as<float>(v).raw, Segment));
}

template <std::integral To>
NDVIEW_INLINE void store_narrowed(To* to, Vec<std::int32_t> v) {
  const __m256i low_bits = (v & splat<std::int32_t>(sizeof(To) == 1 ? 0xFF : 0xFFFF)).raw;
  __m128i packed =
      _mm_packus_epi32(_mm256_castsi256_si128(low_bits), _mm256_extracti128_si256(low_bits, 1));
  if constexpr (sizeof(To) == 1) packed = _mm_packus_epi16(packed, packed);
  std::memcpy(to, &packed, 8 * sizeof(To));
}

template <class Bits>
NDVIEW_INLINE void store_float16(Bits* to, Vec<float> v) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                   _mm256_cvtps_ph(v.raw, _MM_FROUND_TO_NEAREST_INT));
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> opaque(Vec<T> v) {
#if defined(__GNUC__) || defined(__clang__)
  __asm__("" : "+x"(v.raw));
#endif
  return v;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::avx2
NDVIEW_END_TARGET
#endif
