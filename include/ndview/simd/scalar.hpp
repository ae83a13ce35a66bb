// The vector layer as plain loops over 16 bytes, for a CPU that has no target of its own.
// vector.hpp says what each operation means.
#pragma once

#include <bit>
#include <cstring>

#include "ndview/simd/lane_types.hpp"
#include "ndview/simd/targets.hpp"

#if NDVIEW_SCALAR
namespace ndv::detail::inline NDVIEW_BUILD::baseline {

inline constexpr int vector_bytes = 16;
inline constexpr bool has_fma = false;
inline constexpr bool converts_float16 = false;
inline constexpr bool scales_by_powers = false;

template <Lane T>
struct Vec {
  static constexpr int size = vector_bytes / sizeof(T);
  T at[size];
};

template <Lane T>
struct Mask {
  std::uint64_t bits;
};

template <Lane T, std::invocable<int> LaneValue>
Vec<T> lanewise(LaneValue value) {
  Vec<T> v;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number
  for (int i = 0; i < Vec<T>::size; ++i) v.at[i] = static_cast<T>(value(i));
  return v;
}

template <Lane T, std::predicate<int> Holds>
Mask<T> where(Holds holds) {
  std::uint64_t bits = 0;
  for (int i = 0; i < Vec<T>::size; ++i) bits |= std::uint64_t{holds(i)} << i;
  return {bits};
}

/// An integer as unsigned, so that it wraps.
template <Lane T>
auto wrapping(T value) {
  if constexpr (FloatLane<T>) {
    return value;
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

template <Lane To, Lane From>
Vec<To> bits_as(Vec<From> v) {
  return std::bit_cast<Vec<To>>(v);
}

template <Lane T>
Vec<T> splat(T value) {
  return lanewise<T>([=](int /*i*/) { return value; });
}

template <Lane T>
Vec<T> load_first(const T* from, index_t count, Vec<T> rest) {
  std::memcpy(&rest, from, static_cast<std::size_t>(count) * sizeof(T));
  return rest;
}

template <Lane T>
void store_first(T* to, Vec<T> v, index_t count) {
  std::memcpy(to, &v, static_cast<std::size_t>(count) * sizeof(T));
}

template <Lane T>
Vec<T> load(const T* from) {
  return load_first(from, Vec<T>::size, Vec<T>());
}

template <Lane T>
void store(T* to, Vec<T> v) {
  store_first(to, v, Vec<T>::size);
}

template <FloatLane T>
void stream(T* to, Vec<T> v) {
  store(to, v);
}

template <Lane T>
T first_lane(Vec<T> v) {
  return v.at[0];
}

#define NDVIEW_LANEWISE(op)                                                            \
  template <Lane T>                                                                    \
  Vec<T> operator op(Vec<T> a, Vec<T> b) {                                             \
    return lanewise<T>([&](int i) { return wrapping(a.at[i]) op wrapping(b.at[i]); }); \
  }
NDVIEW_LANEWISE(+)
NDVIEW_LANEWISE(-)
NDVIEW_LANEWISE(*)
NDVIEW_LANEWISE(/)
NDVIEW_LANEWISE(&)
NDVIEW_LANEWISE(^)
#undef NDVIEW_LANEWISE

template <FloatLane T>
Vec<T> multiply_add(Vec<T> a, Vec<T> b, Vec<T> c) {
  return a * b + c;
}

template <int Count, WideLane T>
Vec<T> shift_left(Vec<T> v) {
  return lanewise<T>([&](int i) { return wrapping(v.at[i]) << Count; });
}

template <int Count, WideLane T>
Vec<T> shift_right(Vec<T> v) {
  return lanewise<T>([&](int i) { return wrapping(v.at[i]) >> Count; });
}

template <Lane T>
Mask<T> operator>(Vec<T> a, Vec<T> b) {
  return where<T>([&](int i) { return a.at[i] > b.at[i]; });
}

template <Lane T>
Mask<T> equal(Vec<T> a, Vec<T> b) {
  return where<T>([&](int i) { return a.at[i] == b.at[i]; });
}

template <FloatLane T>
Mask<T> both_numbers(Mask<T> so_far, Vec<T> a, Vec<T> b) {
  return {so_far.bits & equal(a, a).bits & equal(b, b).bits};
}

template <Lane T>
Vec<T> select(Mask<T> mask, Vec<T> yes, Vec<T> no) {
  return lanewise<T>([&](int i) { return (mask.bits >> i & 1) != 0 ? yes.at[i] : no.at[i]; });
}

template <Lane T>
Vec<T> maximum(Vec<T> a, Vec<T> b) {
  return select(a > b, a, b);
}

template <Lane T>
std::uint64_t to_bits(Mask<T> mask) {
  return mask.bits;
}

template <int Bytes, Lane T>
Vec<T> swap_neighbours(Vec<T> v) {
  return lanewise<T>([&](int i) { return v.at[i ^ Bytes / bytes_of<T>]; });
}

template <FloatLane T>
Vec<T> zip_low(Vec<T> a, Vec<T> b) {
  return lanewise<T>([&](int i) { return (i % 2 == 0 ? a : b).at[i / 2]; });
}

template <FloatLane T>
Vec<T> zip_high(Vec<T> a, Vec<T> b) {
  return zip_low(swap_neighbours<8>(a), swap_neighbours<8>(b));
}

template <FloatLane T>
Vec<T> load_segments(const T* from, index_t /*step*/) {
  return load(from);
}

template <int Segment, FloatLane T>
void store_segment(T* to, Vec<T> v) {
  store(to, v);
}

template <WideLane To, std::integral From>
Vec<To> load_widened(const From* from) {
  return lanewise<To>([=](int i) { return from[i]; });
}

template <std::integral To>
void store_narrowed(To* to, Vec<std::int32_t> v) {
  for (const std::int32_t lane : v.at) *to++ = static_cast<To>(lane);
}

inline Vec<float> to_float(Vec<std::int32_t> v) {
  return lanewise<float>([&](int i) { return v.at[i]; });
}
inline Vec<std::int32_t> truncate(Vec<float> v) {
  return lanewise<std::int32_t>([&](int i) { return v.at[i]; });
}

/// Going through memory also drops the x87's extra precision.
template <FloatLane T>
Vec<T> opaque(Vec<T> v) {
  return lanewise<T>([&](int i) -> T {
    const volatile T stored = v.at[i];
    return stored;
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::baseline
#endif
