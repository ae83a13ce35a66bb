// Between a float and its bits. Under -ffast-math an optimiser may assume that no value is infinite
// or NaN, and delete code that makes or tests one, so it is not shown which bits are which float.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <std::floating_point F>
using FloatBits = std::conditional_t<sizeof(F) == 4, std::uint32_t, std::uint64_t>;

// Clang has no macro for assuming away infinities but not NaN.
#if defined(__clang__) || (defined(__GNUC__) && __FINITE_MATH_ONLY__)
template <std::unsigned_integral Bits>
NDVIEW_INLINE Bits hidden_from_optimiser(Bits bits) {
  __asm__("" : "+r"(bits));
  return bits;
}
#else
template <std::unsigned_integral Bits>
NDVIEW_INLINE Bits hidden_from_optimiser(Bits bits) {
  return bits;
}
#endif

template <std::floating_point F>
NDVIEW_INLINE constexpr FloatBits<F> float_to_bits(F value) {
  const auto bits = bit_cast<FloatBits<F>>(value);
  return std::is_constant_evaluated() ? bits : hidden_from_optimiser(bits);
}

template <std::floating_point F>
NDVIEW_INLINE constexpr F float_from_bits(FloatBits<F> bits) {
  return bit_cast<F>(std::is_constant_evaluated() ? bits : hidden_from_optimiser(bits));
}

template <std::floating_point F>
inline constexpr FloatBits<F> infinity_bits =
    static_cast<FloatBits<F>>(sizeof(F) == 4 ? 0x7F800000 : 0x7FF0000000000000);

template <std::floating_point F>
NDVIEW_INLINE F infinity_of() {
  return float_from_bits<F>(infinity_bits<F>);
}

template <std::floating_point F>
NDVIEW_INLINE F nan_of() {
  return float_from_bits<F>(infinity_bits<F> | infinity_bits<F> >> 1);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
