// What operations ask of an element type. Each refusal says what to write instead.
#pragma once

#include "ndview/core/dtype/dtype.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The element types that an operation takes.
enum class Takes {
  anything,
  floats,
  real_numbers,
  numbers,
  ordered,
  comparable,
  truth_values,
  bits,
  indices
};

template <Takes Kind, class T>
inline constexpr bool accepts =
    Kind == Takes::floats         ? Floating<T>
    : Kind == Takes::real_numbers ? Floating<T> || Integer<T>
    : Kind == Takes::numbers      ? Floating<T> || Integer<T> || ComplexNumber<T>
    : Kind == Takes::ordered      ? Real<T>
    : Kind == Takes::comparable   ? !ComplexNumber<T>
    : Kind == Takes::truth_values ? Real<T> || ComplexNumber<T>
    : Kind == Takes::bits         ? std::integral<T>
                                  : Kind != Takes::indices || Integer<T>;

template <Takes Kind, class T>
constexpr void require_elements() {
  constexpr Takes unmet = accepts<Kind, T> ? Takes::anything : Kind;
  static_assert(unmet != Takes::floats,
                "this operation takes floating-point elements: use cast<float> first");
  static_assert(unmet != Takes::real_numbers,
                "this operation takes integers or floats: cast first");
  static_assert(unmet != Takes::numbers,
                "arithmetic takes numbers: cast first, or for bool use the logical functions");
  static_assert(unmet != Takes::ordered,
                "complex numbers and strings have no order: use real elements");
  static_assert(unmet != Takes::comparable,
                "complex numbers have no order: compare abs(x) or real(x)");
  static_assert(unmet != Takes::truth_values, "strings are neither true nor false: use equal");
  static_assert(unmet != Takes::bits,
                "& | ^ and ~ take integers or bool: put each comparison in parentheses, as in (x > "
                "0) & (x < 1)");
  static_assert(unmet != Takes::indices,
                "indices are integers: use cast<std::int64_t>, or compress to pick by a mask");
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
