// The ten types that a vector's elements can have, and facts about them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <std::size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

template <std::size_t Bytes>
using FloatOfSize = std::conditional_t<Bytes == 4, float, double>;

/// The signed integer as wide as `T`.
template <class T>
using BitsOf = SignedOfSize<sizeof(T)>;

template <class T>
struct Canonical {
  using type = T;
};
template <std::integral T>
struct Canonical<T> {
  using type = std::conditional_t<std::is_signed_v<T>, BitsOf<T>, std::make_unsigned_t<BitsOf<T>>>;
};

/// The one type that an engine is compiled for, of all with the size and order of `T`.
template <class T>
using canonical_t = typename Canonical<T>::type;

/// What the bits of an integer are xor-ed with to give a signed key that is largest for the best.
template <std::integral T>
constexpr BitsOf<T> integer_flip(bool largest) {
  const BitsOf<T> sign = std::is_signed_v<T> ? 0 : lowest_value<BitsOf<T>>;
  return largest ? sign : static_cast<BitsOf<T>>(~sign);
}

template <class T>
inline constexpr bool is_f32 = std::same_as<T, float>;

template <class T>
inline constexpr bool is_f64 = std::same_as<T, double>;

template <class T>
concept VectorFloat = is_f32<T> || is_f64<T>;

template <class T>
concept VectorInteger =
    std::same_as<T, BitsOf<T>> || std::same_as<T, std::make_unsigned_t<BitsOf<T>>>;

template <class T>
concept VectorElement = VectorFloat<T> || VectorInteger<T>;

/// An element of 4 or 8 bytes. Only these can be transposed.
template <class T>
concept WideElement = VectorElement<T> && sizeof(T) >= 4;

/// A float or a signed integer: what every target can put in order.
template <class T>
concept SignedElement = VectorElement<T> && std::is_signed_v<T>;

template <VectorFloat F>
inline constexpr int mantissa_bits = is_f32<F> ? 23 : 52;

template <VectorFloat F>
inline constexpr int exponent_bias = is_f32<F> ? 127 : 1023;

/// The bits of an element, which may have been written as another type of the same size.
template <VectorElement K>
NDVIEW_INLINE K bits_at(const K* element) {
  K bits;
  std::memcpy(&bits, element, sizeof bits);
  return bits;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
