// The six types that a vector's elements can have, and facts about them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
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
inline constexpr bool is_f32 = std::same_as<T, float>;

template <class T>
inline constexpr bool is_f64 = std::same_as<T, double>;

template <class T>
concept VectorFloat = is_f32<T> || is_f64<T>;

template <class T>
concept VectorInteger = std::same_as<T, BitsOf<T>>;

template <class T>
concept VectorElement = VectorFloat<T> || VectorInteger<T>;

/// A element of 4 or 8 bytes. Only these can be loaded in part, or transposed.
template <class T>
concept WideElement = VectorElement<T> && sizeof(T) >= 4;

template <VectorFloat F>
inline constexpr int mantissa_bits = is_f32<F> ? 23 : 52;

template <VectorFloat F>
inline constexpr int exponent_bias = is_f32<F> ? 127 : 1023;

inline constexpr int cache_line_bytes = 64;

}  // namespace ndv::detail::inline NDVIEW_BUILD
