// The vector layer on the 16-byte vectors that every CPU of the build's architecture has, through
// xsimd. An intrinsic appears only where xsimd 8 lacks the operation, or where its releases differ.
// vector.hpp says what each operation means.
#pragma once

#include <cstring>

#include "ndview/simd/element_types.hpp"
#include "ndview/simd/targets.hpp"

#if NDVIEW_LOWEST_TARGET == 0 && !NDVIEW_SCALAR
#include "ndview/simd/xsimd.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::baseline {

inline constexpr int vector_bytes = 16;
inline constexpr bool has_fma = NDVIEW_NEON != 0;
inline constexpr bool converts_float16 = false;
inline constexpr bool scales_by_powers = false;
template <VectorFloat F>
inline constexpr int lookup_bits = 0;

template <VectorElement T>
struct Vec {
  Batch<T> raw;
};

template <VectorElement T>
struct Mask {
  xsimd::batch_bool<T, Arch> raw;
};

template <class To, class From>
NDVIEW_INLINE To same_bytes(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <VectorElement To, VectorElement From>
NDVIEW_INLINE Vec<To> bits_as(Vec<From> v) {
  return same_bytes<Vec<To>>(v);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> splat(T value) {
  return {Batch<T>(value)};
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load(const T* from) {
  return {Batch<T>::load_unaligned(from)};
}

template <VectorElement T>
NDVIEW_INLINE void store(T* to, Vec<T> v) {
  v.raw.store_unaligned(to);
}

template <VectorFloat T>
NDVIEW_INLINE void stream(T* to, Vec<T> v) {
#if NDVIEW_SSE2
  _mm_stream_ps(reinterpret_cast<float*>(to), bits_as<float>(v).raw);
#else
  store(to, v);
#endif
}

template <WideElement T>
NDVIEW_INLINE Vec<T> load_first(const T* from, index_t count, Vec<T> rest) {
  T others[16 / sizeof(T)];
  store(others, rest);
  if constexpr (sizeof(T) == 8) {
    return {Batch<T>{from[0], others[1]}};
  } else {
    return {Batch<T>{from[0], count > 1 ? from[1] : others[1], count > 2 ? from[2] : others[2],
                     others[3]}};
  }
}

template <VectorFloat T>
NDVIEW_INLINE void store_first(T* to, Vec<T> v, index_t count) {
  T values[16 / sizeof(T)];
  store(values, v);
  to[0] = values[0];
  if constexpr (sizeof(T) == 4) {
    if (count > 1) to[1] = values[1];
    if (count > 2) to[2] = values[2];
  }
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> operator+(Vec<T> a, Vec<T> b) {
  return {a.raw + b.raw};
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> operator-(Vec<T> a, Vec<T> b) {
  return {a.raw - b.raw};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  return {a.raw * b.raw};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> operator/(Vec<T> a, Vec<T> b) {
#if NDVIEW_NEON
  // xsimd 8 multiplies by an estimate of the reciprocal instead.
  if constexpr (is_f32<T>) return {vdivq_f32(a.raw, b.raw)};
#elif (defined(__GNUC__) || defined(__clang__)) && NDVIEW_SSE2
  // -ffast-math would turn the operator into an estimate of the reciprocal.
  if constexpr (is_f32<T>) {
#if defined(__AVX__)
    __asm__("vdivps {%1, %0, %0|%0, %0, %1}" : "+x"(a.raw.data) : "x"(b.raw.data));
#else
    __asm__("divps {%1, %0|%0, %1}" : "+x"(a.raw.data) : "x"(b.raw.data));
#endif
    return a;
  }
#endif
  return {a.raw / b.raw};
}

/// Without a sign, so that it wraps where xsimd falls back on a loop.
template <VectorInteger T>
  requires(sizeof(T) > 1)
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  using Unsigned = Batch<std::make_unsigned_t<T>>;
#if NDVIEW_SSE2
  if constexpr (sizeof(T) == 2) return {_mm_mullo_epi16(a.raw, b.raw)};
#endif
  return same_bytes<Vec<T>>(same_bytes<Unsigned>(a) * same_bytes<Unsigned>(b));
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> square_root(Vec<T> v) {
#if NDVIEW_NEON
  // xsimd 8 refines an estimate instead.
  if constexpr (is_f32<T>) return {vsqrtq_f32(v.raw)};
#elif (defined(__GNUC__) || defined(__clang__)) && NDVIEW_SSE2
  // -ffast-math would turn the intrinsic into an estimate.
  if constexpr (is_f32<T>) {
#if defined(__AVX__)
    __asm__("vsqrtps %0, %0" : "+x"(v.raw.data));
#else
    __asm__("sqrtps %0, %0" : "+x"(v.raw.data));
#endif
    return v;
  }
#endif
  return {xsimd::sqrt(v.raw)};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator&&(Mask<T> a, Mask<T> b) {
  return {a.raw & b.raw};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator||(Mask<T> a, Mask<T> b) {
  return {a.raw | b.raw};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator!(Mask<T> mask) {
  return same_bytes<Mask<T>>(~same_bytes<Batch<std::int32_t>>(mask));
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> multiply_add(Vec<T> a, Vec<T> b, Vec<T> c) {
#if NDVIEW_NEON
  if constexpr (is_f32<T>) return {vfmaq_f32(c.raw, a.raw, b.raw)};
  if constexpr (is_f64<T>) return {vfmaq_f64(c.raw, a.raw, b.raw)};
#else
  return a * b + c;
#endif
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> multiply_subtract(Vec<T> a, Vec<T> b, Vec<T> c) {
  return multiply_add(a, b, Vec<T>{-c.raw});
}

template <VectorInteger T>
NDVIEW_INLINE Vec<T> operator&(Vec<T> a, Vec<T> b) {
  return {a.raw & b.raw};
}

template <VectorInteger T>
NDVIEW_INLINE Vec<T> operator^(Vec<T> a, Vec<T> b) {
  return {a.raw ^ b.raw};
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_left(Vec<T> v) {
  return {v.raw << Count};
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_right(Vec<T> v) {
  return same_bytes<Vec<T>>(same_bytes<Batch<std::make_unsigned_t<T>>>(v) >> Count);
}

template <SignedElement T>
NDVIEW_INLINE Mask<T> operator>(Vec<T> a, Vec<T> b) {
  return {a.raw > b.raw};
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> equal(Vec<T> a, Vec<T> b) {
  return {a.raw == b.raw};
}

template <VectorFloat T>
NDVIEW_INLINE Mask<T> both_numbers(Mask<T> so_far, Vec<T> a, Vec<T> b) {
  return so_far && equal(a, a) && equal(b, b);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> select(Mask<T> mask, Vec<T> yes, Vec<T> no) {
  return {xsimd::select(mask.raw, yes.raw, no.raw)};
}

template <SignedElement T>
NDVIEW_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  if constexpr (VectorInteger<T>) {
    return {(xsimd::max)(a.raw, b.raw)};
  } else {
#if NDVIEW_SSE2
    if constexpr (is_f32<T>) return {_mm_max_ps(a.raw, b.raw)};
    if constexpr (is_f64<T>) return {_mm_max_pd(a.raw, b.raw)};
#elif NDVIEW_WASM
    if constexpr (is_f32<T>) return {wasm_f32x4_pmax(b.raw, a.raw)};
    if constexpr (is_f64<T>) return {wasm_f64x2_pmax(b.raw, a.raw)};
#else
    return select(a > b, a, b);
#endif
  }
}

template <VectorElement T>
NDVIEW_INLINE std::uint64_t to_bits(Mask<T> mask) {
#if NDVIEW_SSE2
  const auto v = same_bytes<Vec<std::int32_t>>(mask);
  int bits = 0;
  if constexpr (sizeof(T) == 1) bits = _mm_movemask_epi8(v.raw);
  if constexpr (sizeof(T) == 2) {
    bits = _mm_movemask_epi8(_mm_packs_epi16(v.raw, _mm_setzero_si128()));
  }
  if constexpr (sizeof(T) == 4) bits = _mm_movemask_ps(_mm_castsi128_ps(v.raw));
  if constexpr (sizeof(T) == 8) bits = _mm_movemask_pd(_mm_castsi128_pd(v.raw));
  return static_cast<std::uint32_t>(bits);
#elif NDVIEW_WASM
  if constexpr (sizeof(T) == 1) return wasm_i8x16_bitmask(mask.raw);
  if constexpr (sizeof(T) == 2) return wasm_i16x8_bitmask(mask.raw);
  if constexpr (sizeof(T) == 4) return wasm_i32x4_bitmask(mask.raw);
  if constexpr (sizeof(T) == 8) return wasm_i64x2_bitmask(mask.raw);
#else
  // Each element keeps its own bit, and a sum across the vector gathers them.
  if constexpr (sizeof(T) == 1) {
    const uint8x16_t bits =
        vandq_u8(mask.raw, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
    return vaddv_u8(vget_low_u8(bits)) | std::uint64_t{vaddv_u8(vget_high_u8(bits))} << 8;
  } else {
    static constexpr std::make_unsigned_t<BitsOf<T>> weights[] = {1, 2, 4, 8, 16, 32, 64, 128};
    if constexpr (sizeof(T) == 2) return vaddvq_u16(vandq_u16(mask.raw, vld1q_u16(weights)));
    if constexpr (sizeof(T) == 4) return vaddvq_u32(vandq_u32(mask.raw, vld1q_u32(weights)));
    if constexpr (sizeof(T) == 8) return vaddvq_u64(vandq_u64(mask.raw, vld1q_u64(weights)));
  }
#endif
}

template <int Bytes, VectorElement T>
NDVIEW_INLINE Vec<T> swap_neighbours(Vec<T> v) {
  if constexpr (Bytes == 8) {
    const Batch<double> halves = bits_as<double>(v).raw;
    return same_bytes<Vec<T>>(xsimd::zip_lo(xsimd::zip_hi(halves, halves), halves));
  } else {
    const auto pairs =
        same_bytes<Batch<std::make_unsigned_t<SignedOfSize<std::size_t{2} * Bytes>>>>(v);
    return same_bytes<Vec<T>>(pairs << 8 * Bytes | pairs >> 8 * Bytes);
  }
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_low(Vec<T> a, Vec<T> b) {
  return {xsimd::zip_lo(a.raw, b.raw)};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_high(Vec<T> a, Vec<T> b) {
  return {xsimd::zip_hi(a.raw, b.raw)};
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> load_segments(const T* from, index_t /*step*/) {
  Vec<T> v;
  std::memcpy(static_cast<void*>(&v), from, sizeof v);
  return v;
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load_segments(const T* const* rows, index_t offset) {
  return load(rows[0] + offset);
}

template <int Byte, int Step>
NDVIEW_INLINE Vec<std::int32_t> widen_segments(Vec<std::uint8_t> v) {
#if NDVIEW_SSE2
  // SSE2 has no shuffle of bytes, only shifts and interleaving.
  const __m128i first = _mm_srli_si128(v.raw, Byte);
  if constexpr (Step == 1) {
    return {_mm_unpacklo_epi16(_mm_unpacklo_epi8(first, _mm_setzero_si128()), _mm_setzero_si128())};
  } else {
    const __m128i pairs = _mm_unpacklo_epi32(first, _mm_srli_si128(first, Step));
    const __m128i later =
        _mm_unpacklo_epi32(_mm_srli_si128(first, 2 * Step), _mm_srli_si128(first, 3 * Step));
    return {_mm_and_si128(_mm_unpacklo_epi64(pairs, later), _mm_set1_epi32(255))};
  }
#else
  // An index past the end picks 0.
  constexpr int a = -256 + Byte;
  const Batch<std::int32_t> picks{a, a + Step, a + 2 * Step, a + 3 * Step};
#if NDVIEW_NEON
  return {vreinterpretq_s32_u8(vqtbl1q_u8(v.raw, vreinterpretq_u8_s32(picks)))};
#else
  return {wasm_i8x16_swizzle(v.raw, picks)};
#endif
#endif
}

template <int Byte, int Apart>
NDVIEW_INLINE Vec<std::int16_t> zip_segments(Vec<std::uint8_t> v) {
#if NDVIEW_SSE2
  const __m128i pairs =
      _mm_unpacklo_epi8(_mm_srli_si128(v.raw, Byte), _mm_srli_si128(v.raw, Byte + Apart));
  return {_mm_unpacklo_epi8(pairs, _mm_setzero_si128())};
#else
  return bits_as<std::int16_t>(widen_segments<Byte, 1>(v) ^
                               shift_left<16>(widen_segments<Byte + Apart, 1>(v)));
#endif
}

NDVIEW_INLINE Vec<std::int32_t> dot_pairs(Vec<std::int16_t> a, Vec<std::int16_t> b) {
#if NDVIEW_SSE2
  return {_mm_madd_epi16(a.raw, b.raw)};
#elif NDVIEW_NEON
  return {vpaddq_s32(vmull_s16(vget_low_s16(a.raw), vget_low_s16(b.raw)),
                     vmull_high_s16(a.raw, b.raw))};
#else
  return {wasm_i32x4_dot_i16x8(a.raw, b.raw)};
#endif
}

NDVIEW_INLINE Vec<float> pack_triples(Vec<float> v) { return v; }

NDVIEW_INLINE void store_saturated(std::uint8_t* to, Vec<std::int32_t> a, Vec<std::int32_t> b,
                                   Vec<std::int32_t> c, Vec<std::int32_t> d) {
#if NDVIEW_SSE2
  const __m128i bytes =
      _mm_packus_epi16(_mm_packs_epi32(a.raw, b.raw), _mm_packs_epi32(c.raw, d.raw));
#elif NDVIEW_NEON
  const uint8x16_t bytes = vqmovn_high_u16(vqmovn_u16(vqmovun_high_s32(vqmovun_s32(a.raw), b.raw)),
                                           vqmovun_high_s32(vqmovun_s32(c.raw), d.raw));
#else
  const v128_t bytes = wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(a.raw, b.raw),
                                               wasm_i16x8_narrow_i32x4(c.raw, d.raw));
#endif
  std::memcpy(to, &bytes, sizeof bytes);
}

template <int Segment, VectorFloat T>
NDVIEW_INLINE void store_segment(T* to, Vec<T> v) {
  std::memcpy(to, &v, sizeof v);
}

template <VectorInteger To, std::integral From>
NDVIEW_INLINE Vec<To> load_widened(const From* from) {
  if constexpr (sizeof(To) == 8) {
    return {Batch<To>{To{from[0]}, To{from[1]}}};
  } else if constexpr (sizeof(To) == 2) {
#if NDVIEW_SSE2
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
    if constexpr (std::is_signed_v<From>)
      return {_mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8)};
    return {_mm_unpacklo_epi8(bytes, _mm_setzero_si128())};
#elif NDVIEW_NEON
    if constexpr (std::is_signed_v<From>) return same_bytes<Vec<To>>(vmovl_s8(vld1_s8(from)));
    if constexpr (std::is_unsigned_v<From>) return same_bytes<Vec<To>>(vmovl_u8(vld1_u8(from)));
#else
    return {std::is_signed_v<From> ? wasm_i16x8_load8x8(from) : wasm_u16x8_load8x8(from)};
#endif
  } else {
    return {Batch<To>{To{from[0]}, To{from[1]}, To{from[2]}, To{from[3]}}};
  }
}

template <std::integral To>
NDVIEW_INLINE void store_narrowed(To* to, Vec<std::int32_t> v) {
  std::int32_t values[4];
  store(values, v);
  for (int element = 0; element < 4; ++element) to[element] = static_cast<To>(values[element]);
}

NDVIEW_INLINE Vec<float> to_float(Vec<std::int32_t> v) { return {xsimd::to_float(v.raw)}; }

NDVIEW_INLINE Vec<std::int32_t> truncate(Vec<float> v) {
#if NDVIEW_WASM
  return {wasm_i32x4_trunc_sat_f32x4(v.raw)};
#else
  return {xsimd::to_int(v.raw)};
#endif
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> opaque(Vec<T> v) {
#if (defined(__GNUC__) || defined(__clang__)) && NDVIEW_SSE2
  __asm__("" : "+x"(v.raw.data));
#elif NDVIEW_WASM
  __asm__("" : "+r"(v.raw.data));
#elif defined(__GNUC__) || defined(__clang__)
  __asm__("" : "+w"(v.raw.data));
#endif
  return v;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::baseline
#endif
