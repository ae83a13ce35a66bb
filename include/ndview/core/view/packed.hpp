// Single elements of the dtypes that have no C++ type: the 4-bit and 2-bit ones, and E8M0.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "ndview/core/view/any_view.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline AnyPointer pointer_of(const AnyView& view) {
  return {static_cast<std::byte*>(const_cast<void*>(view.data())), view.dtype(), view.bit_offset(),
          view.is_read_only()};
}

/// The 4-bit and 2-bit integers.
constexpr bool is_packed_integer(DType dtype) {
  return dtype_bits(dtype) < 8 && dtype != DType::float4_e2m1;
}

/// The bits of an element that takes a byte or less.
inline unsigned load_code(const AnyPointer& at) {
  return std::to_integer<unsigned>(*at.byte) >> at.bit & ((1U << dtype_bits(at.dtype)) - 1);
}

/// Writes the bits of such an element, and leaves its neighbours alone.
inline void store_code(const AnyPointer& at, unsigned code) {
  const unsigned field = ((1U << dtype_bits(at.dtype)) - 1) << at.bit;
  *at.byte =
      static_cast<std::byte>((std::to_integer<unsigned>(*at.byte) & ~field) | code << at.bit);
}

/// The value of an element whose dtype has no C++ type. All of them are exact in a float.
inline float load_value(const AnyPointer& at) {
  const unsigned code = load_code(at);
  const unsigned sign = 1U << (dtype_bits(at.dtype) - 1);
  switch (at.dtype) {
    case DType::int4:
    case DType::int2:
      return static_cast<float>(static_cast<int>(code ^ sign) - static_cast<int>(sign));
    case DType::float4_e2m1: {
      constexpr float sizes[] = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6};
      return code < sign ? sizes[code] : -sizes[code - sign];
    }
    case DType::float8_e8m0: {
      // 2^-127 is a subnormal float, and the last code is NaN: both set the top mantissa bit.
      const std::uint32_t top_bit = code == 0 || code == 255 ? 1U << 22 : 0;
      return float_from_bits<float>(code << 23 | top_bit);
    }
    default:
      return static_cast<float>(code);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
