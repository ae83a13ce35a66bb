// Vector conversions between float32 or int32 and the narrow types.
#pragma once

#include <cstring>

#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The 16-bit floats, as kernels know them.
enum class Float16Bits : std::uint16_t {};
enum class Bfloat16Bits : std::uint16_t {};

template <class T>
concept HalfBits = std::same_as<T, Float16Bits> || std::same_as<T, Bfloat16Bits>;

template <class T>
concept ByteInteger = std::same_as<T, std::int8_t> || std::same_as<T, std::uint8_t>;

template <class T>
concept ShortInteger =
    ByteInteger<T> || std::same_as<T, std::int16_t> || std::same_as<T, std::uint16_t>;

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/simd/convert.inl"
#include "ndview/simd/for_each_target.inl"
