// The vector layer as plain loops over 16 bytes, for a CPU that has no target of its own.
// vector.hpp says what each operation means.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <utility>

#include "ndview/simd/element_types.hpp"
#include "ndview/simd/targets.hpp"

#if NDVIEW_SCALAR
namespace ndv::detail::inline NDVIEW_BUILD::baseline {

inline constexpr int vector_bytes = 16;
inline constexpr bool has_fma = false;
inline constexpr bool converts_float16 = false;
inline constexpr bool scales_by_powers = false;
template <VectorFloat F>
inline constexpr int lookup_bits = 0;

template <VectorElement T>
struct Vec {
  static constexpr int size = vector_bytes / sizeof(T);
  T at[size];
};

template <VectorElement T>
struct Mask {
  bool at[Vec<T>::size];
};

template <class Result, class ElementValue, int... Each>
NDVIEW_INLINE Result unrolled(const ElementValue& value,
                              std::integer_sequence<int, Each...> /*elements*/) {
  using Entry = std::remove_extent_t<decltype(Result::at)>;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number
  return {{static_cast<Entry>(value(Each))...}};
}

// Without a loop, so that each element can live in a register of its own.
template <VectorElement T, std::invocable<int> ElementValue>
NDVIEW_INLINE Vec<T> vector_of(const ElementValue& value) {
  return unrolled<Vec<T>>(value, std::make_integer_sequence<int, Vec<T>::size>());
}

template <VectorElement T, std::predicate<int> Holds>
NDVIEW_INLINE Mask<T> mask_of(const Holds& holds) {
  return unrolled<Mask<T>>(holds, std::make_integer_sequence<int, Vec<T>::size>());
}

/// An integer as unsigned, so that it wraps.
template <VectorElement T>
NDVIEW_INLINE auto wrapping(T value) {
  if constexpr (VectorFloat<T>) {
    return value;
  } else {
    return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
  }
}

template <VectorElement To, VectorElement From>
NDVIEW_INLINE Vec<To> bits_as(Vec<From> v) {
  return bit_cast<Vec<To>>(v);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> splat(T value) {
  return vector_of<T>([=](int /*i*/) { return value; });
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load_first(const T* from, index_t count, Vec<T> rest) {
  std::memcpy(&rest, from, static_cast<std::size_t>(count) * sizeof(T));
  return rest;
}

template <VectorElement T>
NDVIEW_INLINE void store_first(T* to, Vec<T> v, index_t count) {
  std::memcpy(to, &v, static_cast<std::size_t>(count) * sizeof(T));
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load(const T* from) {
  return vector_of<T>([=](int i) {
    T element;
    std::memcpy(&element, from + i, sizeof element);
    return element;
  });
}

template <VectorElement T>
NDVIEW_INLINE void store(T* to, Vec<T> v) {
  store_first(to, v, Vec<T>::size);
}

template <VectorFloat T>
NDVIEW_INLINE void stream(T* to, Vec<T> v) {
  store(to, v);
}

#define NDVIEW_ELEMENTWISE(op)                                                          \
  template <VectorElement T>                                                            \
  NDVIEW_INLINE Vec<T> operator op(Vec<T> a, Vec<T> b) {                                \
    return vector_of<T>([&](int i) { return wrapping(a.at[i]) op wrapping(b.at[i]); }); \
  }
NDVIEW_ELEMENTWISE(+)
NDVIEW_ELEMENTWISE(-)
NDVIEW_ELEMENTWISE(*)
NDVIEW_ELEMENTWISE(/)
NDVIEW_ELEMENTWISE(&)
NDVIEW_ELEMENTWISE(^)
#undef NDVIEW_ELEMENTWISE

template <VectorFloat T>
NDVIEW_INLINE Vec<T> square_root(Vec<T> v) {
  return vector_of<T>([&](int i) { return std::sqrt(v.at[i]); });
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator&&(Mask<T> a, Mask<T> b) {
  return mask_of<T>([&](int i) { return a.at[i] && b.at[i]; });
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator||(Mask<T> a, Mask<T> b) {
  return mask_of<T>([&](int i) { return a.at[i] || b.at[i]; });
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator!(Mask<T> mask) {
  return mask_of<T>([&](int i) { return !mask.at[i]; });
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> multiply_add(Vec<T> a, Vec<T> b, Vec<T> c) {
  return a * b + c;
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_left(Vec<T> v) {
  return vector_of<T>([&](int i) { return wrapping(v.at[i]) << Count; });
}

template <int Count, WideElement T>
NDVIEW_INLINE Vec<T> shift_right(Vec<T> v) {
  return vector_of<T>([&](int i) { return wrapping(v.at[i]) >> Count; });
}

template <SignedElement T>
NDVIEW_INLINE Mask<T> operator>(Vec<T> a, Vec<T> b) {
  return mask_of<T>([&](int i) { return a.at[i] > b.at[i]; });
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> equal(Vec<T> a, Vec<T> b) {
  return mask_of<T>([&](int i) { return a.at[i] == b.at[i]; });
}

template <VectorFloat T>
NDVIEW_INLINE Mask<T> both_numbers(Mask<T> so_far, Vec<T> a, Vec<T> b) {
  // NOLINTNEXTLINE(misc-redundant-expression): NaN is not equal to itself
  return mask_of<T>(
      [&](int i) { return so_far.at[i] && a.at[i] == a.at[i] && b.at[i] == b.at[i]; });
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> select(Mask<T> mask, Vec<T> yes, Vec<T> no) {
  return vector_of<T>([&](int i) { return mask.at[i] ? yes.at[i] : no.at[i]; });
}

template <SignedElement T>
NDVIEW_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  return vector_of<T>([&](int i) { return a.at[i] > b.at[i] ? a.at[i] : b.at[i]; });
}

template <VectorElement T>
NDVIEW_INLINE std::uint64_t to_bits(Mask<T> mask) {
  return [&]<int... Each>(std::integer_sequence<int, Each...>) {
    return (... | (std::uint64_t{mask.at[Each]} << Each));
  }(std::make_integer_sequence<int, Vec<T>::size>());
}

template <int Bytes, VectorElement T>
NDVIEW_INLINE Vec<T> swap_neighbours(Vec<T> v) {
  return vector_of<T>([&](int i) { return v.at[i ^ Bytes / bytes_of<T>]; });
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_low(Vec<T> a, Vec<T> b) {
  return vector_of<T>([&](int i) { return (i % 2 == 0 ? a : b).at[i / 2]; });
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> zip_high(Vec<T> a, Vec<T> b) {
  return zip_low(swap_neighbours<8>(a), swap_neighbours<8>(b));
}

template <VectorFloat T>
NDVIEW_INLINE Vec<T> load_segments(const T* from, index_t /*step*/) {
  return load(from);
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> load_segments(const T* const* rows, index_t offset) {
  return load(rows[0] + offset);
}

template <int Byte, int Step>
NDVIEW_INLINE Vec<std::int32_t> widen_segments(Vec<std::uint8_t> v) {
  return vector_of<std::int32_t>([&](int i) { return v.at[Byte + i * Step]; });
}

template <int Byte, int Apart>
NDVIEW_INLINE Vec<std::int16_t> zip_segments(Vec<std::uint8_t> v) {
  return vector_of<std::int16_t>([&](int i) { return v.at[Byte + i / 2 + i % 2 * Apart]; });
}

NDVIEW_INLINE Vec<std::int32_t> dot_pairs(Vec<std::int16_t> a, Vec<std::int16_t> b) {
  const auto product = [&](int i) { return wrapping(a.at[i] * b.at[i]); };
  return vector_of<std::int32_t>([&](int i) { return product(2 * i) + product(2 * i + 1); });
}

NDVIEW_INLINE Vec<float> pack_triples(Vec<float> v) { return v; }

NDVIEW_INLINE void store_saturated(std::uint8_t* to, Vec<std::int32_t> a, Vec<std::int32_t> b,
                                   Vec<std::int32_t> c, Vec<std::int32_t> d) {
  const Vec<std::int32_t> all[] = {a, b, c, d};
  for (int i = 0; i < 16; ++i)
    to[i] = static_cast<std::uint8_t>(larger(0, smaller(all[i / 4].at[i % 4], 255)));
}

template <int Segment, VectorFloat T>
NDVIEW_INLINE void store_segment(T* to, Vec<T> v) {
  store(to, v);
}

template <VectorInteger To, std::integral From>
NDVIEW_INLINE Vec<To> load_widened(const From* from) {
  return vector_of<To>([=](int i) { return from[i]; });
}

template <std::integral To>
NDVIEW_INLINE void store_narrowed(To* to, Vec<std::int32_t> v) {
  for (const std::int32_t element : v.at) *to++ = static_cast<To>(element);
}

NDVIEW_INLINE Vec<float> to_float(Vec<std::int32_t> v) {
  return vector_of<float>([&](int i) { return v.at[i]; });
}
NDVIEW_INLINE Vec<std::int32_t> truncate(Vec<float> v) {
  return vector_of<std::int32_t>([&](int i) { return v.at[i]; });
}

/// Going through memory also drops the x87's extra precision. GCC says when neither is needed.
template <VectorElement T>
NDVIEW_INLINE Vec<T> opaque(Vec<T> v) {
#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__) && \
    !defined(__ASSOCIATIVE_MATH__) && FLT_EVAL_METHOD == 0
  return v;
#else
  return vector_of<T>([&](int i) -> T {
    const volatile T stored = v.at[i];
    return stored;
  });
#endif
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::baseline
#endif
