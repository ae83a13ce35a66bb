// Element-wise signs, powers, remainders, extremes and rounding: what integers have too. Integers
// wrap, as in NumPy.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T>
constexpr bool is_negative(T x) {
  if constexpr (std::is_unsigned_v<T>) {
    return false;
  } else {
    return x < 0;
  }
}

using Times = Arithmetic<Formula::multiply>;

struct RefusesZeroDivisor {
  template <Integer T>
  static void check_values(const char* operation, const TensorView<const T>& dividend,
                           const TensorView<const T>& divisor) {
    Arithmetic<Formula::divide>().check_values(operation, dividend, divisor);
  }
};

template <class T>
constexpr void require_real_numbers() {
  static_assert(Integer<T> || Floating<T>, "this operation takes integers or floats: cast first");
}

struct Negative {
  template <class T>
  T operator()(T x) const {
    static_assert(!std::same_as<T, bool>, "bool has no negative: use logical_not");
    if constexpr (Integer<T>) {
      return static_cast<T>(0 - static_cast<std::uint64_t>(x));
    } else {
      return -x;
    }
  }
};

struct Abs {
  template <class T>
  auto operator()(T x) const {
    if constexpr (Integer<T>) {
      return is_negative(x) ? Negative()(x) : x;
    } else {
      static_assert(Floating<T> || ComplexNumber<T>, "abs takes numbers: cast first");
      return std::abs(x);
    }
  }
};

struct Sign {
  template <class T>
  T operator()(T x) const {
    require_real_numbers<T>();
    return is_nan(x) ? x : static_cast<T>(int{x > 0} - int{is_negative(x)});
  }
};

struct Square {
  template <class T>
  T operator()(T x) const {
    return Times()(x, x);
  }
};

struct Power {
  template <class T>
  T operator()(T base, T exponent) const {
    if constexpr (Integer<T>) {
      return exponent > 0 ? by_squaring(base, exponent) : T{1};
    } else if constexpr (ComplexNumber<T>) {
      // The C library goes through a logarithm, which makes 0^0 NaN and i^2 inexact.
      const auto times = std::fabs(exponent.real());
      if (exponent.imag() != 0 || is_nan(times) || times > 100 || times != std::floor(times)) {
        return base == T() && exponent.real() > 0 ? T() : std::pow(base, exponent);
      }
      if (times == 0) return 1;
      const T result = by_squaring(base, static_cast<int>(times));
      return exponent.real() < 0 ? T(1) / result : result;
    } else {
      static_assert(Floating<T>, "power takes numbers: cast first");
      return std::pow(base, exponent);
    }
  }

  /// For a positive `exponent`.
  template <class T, Integer N>
  static T by_squaring(T base, N exponent) {
    for (; exponent % 2 == 0; exponent = static_cast<N>(exponent / 2)) base = Square()(base);
    T result = base;
    while ((exponent = static_cast<N>(exponent / 2)) > 0) {
      base = Square()(base);
      if (exponent % 2 != 0) result = Times()(result, base);
    }
    return result;
  }

  template <std::signed_integral T>
  static void check_values(const char* operation, const TensorView<const T>& /*bases*/,
                           const TensorView<const T>& exponents) {
    for (const T exponent : exponents.flat()) {
      if (exponent >= 0) continue;
      fail(ErrorKind::argument, operation,
           {"integers have no negative power, but the exponents, of shape ", exponents.shape(),
            ", hold ", exponent, "; cast to a float first"});
    }
  }
};

/// The remainder with the sign of the dividend.
struct Fmod : RefusesZeroDivisor {
  template <class T>
  T operator()(T a, T b) const {
    require_real_numbers<T>();
    if constexpr (Integer<T>) {
      // The lowest integer % -1 would overflow.
      return is_negative(b) && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
    } else {
      return std::fmod(a, b);
    }
  }
};

/// The remainder with the sign of the divisor.
struct Mod : RefusesZeroDivisor {
  template <class T>
  T operator()(T a, T b) const {
    const T rest = Fmod()(a, b);
    if constexpr (Floating<T>) {
      if (rest == 0) return std::copysign(rest, b);
    }
    return rest != 0 && is_negative(rest) != is_negative(b) ? static_cast<T>(rest + b) : rest;
  }
};

template <bool Larger>
struct ExtremeOfTwo {
  template <class T>
  T operator()(T a, T b) const {
    require_order<T>();
    const T beyond = (Larger ? a > b : a < b) ? a : b;
    return is_nan(a) ? a : beyond;
  }
};

enum class Towards { up, down, zero, nearest };

template <Towards Way>
struct Rounded {
  template <class T>
  T operator()(T x) const {
    require_real_numbers<T>();
    if constexpr (Integer<T>) {
      return x;
    } else if constexpr (Way == Towards::nearest) {
      return std::rint(x);
    } else {
      return Way == Towards::up     ? std::ceil(x)
             : Way == Towards::down ? std::floor(x)
                                    : std::trunc(x);
    }
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// |x|. Complex numbers give real ones, and the lowest integer gives itself.
NDVIEW_UNARY(abs, detail::Abs)
/// -x.
NDVIEW_UNARY(negative, detail::Negative)
/// -1, 0 or 1; NaN stays NaN.
NDVIEW_UNARY(sign, detail::Sign)
/// x * x.
NDVIEW_UNARY(square, detail::Square)
/// `a` to the power `b`. For integers, a negative `b` is an error.
NDVIEW_ARITHMETIC(power, detail::Power)
/// The remainder with the sign of `b`, as Python's `%`. For integers, `b == 0` is an error.
NDVIEW_ARITHMETIC(mod, detail::Mod)
/// The remainder with the sign of `a`, as C++'s `%`. For integers, `b == 0` is an error.
NDVIEW_ARITHMETIC(fmod, detail::Fmod)
/// The larger of `a` and `b`; NaN if either is.
NDVIEW_BINARY(maximum, detail::ExtremeOfTwo<true>)
/// The smaller of `a` and `b`; NaN if either is.
NDVIEW_BINARY(minimum, detail::ExtremeOfTwo<false>)
/// Rounds up.
NDVIEW_UNARY(ceil, detail::Rounded<detail::Towards::up>)
/// Rounds down.
NDVIEW_UNARY(floor, detail::Rounded<detail::Towards::down>)
/// Rounds towards 0.
NDVIEW_UNARY(trunc, detail::Rounded<detail::Towards::zero>)
/// Rounds to the nearest whole number, and halves to the even one.
NDVIEW_UNARY(round, detail::Rounded<detail::Towards::nearest>)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
