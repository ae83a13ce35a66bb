// The arithmetic operators, powers and remainders. Integers wrap, as in NumPy.
#pragma once

#include <cmath>
#include <complex>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

namespace formula {

// No target has instructions for these three.

struct Power : Formula<2, Takes::numbers, Kernels::none> {
  template <class T>
  static T apply(T base, T exponent) {
    if constexpr (Integer<T>) {
      return exponent > 0 ? static_cast<T>(by_squaring(static_cast<std::uint64_t>(base), exponent))
                          : T{1};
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
      return std::pow(base, exponent);
    }
  }

  /// For a positive `exponent`.
  template <class T, Integer N>
  static T by_squaring(T base, N exponent) {
    for (; exponent % 2 == 0; exponent = static_cast<N>(exponent / 2)) base *= base;
    T result = base;
    while ((exponent = static_cast<N>(exponent / 2)) > 0) {
      base *= base;
      if (exponent % 2 != 0) result *= base;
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

struct Fmod : Formula<2, Takes::real_numbers, Kernels::none>, RefusesZeroDivisor {
  template <class T>
  static T apply(T a, T b) {
    if constexpr (Integer<T>) {
      // The lowest integer % -1 would overflow.
      return std::is_signed_v<T> && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
    } else {
      return std::fmod(a, b);
    }
  }
};

struct Mod : Fmod {
  template <class T>
  static T apply(T a, T b) {
    const T rest = Fmod::apply(a, b);
    if constexpr (Floating<T>) {
      if (is_nan(rest)) return rest;  // -ffast-math would find it equal to 0
      if (rest == 0) return std::copysign(rest, b);
    }
    return rest != 0 && (rest > 0) != (b > 0) ? static_cast<T>(rest + b) : rest;
  }
};

}  // namespace formula

template <class X>
concept IntegerArray = ArrayLike<X> && Integer<typename X::value_type>;

/// An integer array and a floating-point scalar, in either order.
template <class B, class A>
concept TruncatedWith =
    PairedWith<B, A> && ((IntegerArray<A> && Floating<B>) || (Floating<A> && IntegerArray<B>));

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `a + b`. Integers wrap.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto add(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Add>("add", options, a, b);
}
/// `add`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void add_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Add>("add_into", out, options, a, b);
}

/// `a - b`. Integers wrap.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto subtract(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Subtract>("subtract", options, a, b);
}
/// `subtract`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void subtract_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Subtract>("subtract_into", out, options, a, b);
}

/// `a * b`. Integers wrap.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto multiply(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Multiply>("multiply", options, a, b);
}
/// `multiply`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void multiply_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Multiply>("multiply_into", out, options, a, b);
}

/// `a / b`. Integers stay integers and truncate, as in C++ and ONNX; dividing them by 0 is an
/// error.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto divide(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Divide>("divide", options, a, b);
}
/// `divide`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void divide_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Divide>("divide_into", out, options, a, b);
}

/// `a` to the power `b`. For integers, a negative `b` is an error.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto power(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Power>("power", options, a, b);
}
/// `power`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void power_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Power>("power_into", out, options, a, b);
}

/// The remainder with the sign of `b`, as Python's `%`. For integers, `b == 0` is an error.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto mod(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Mod>("mod", options, a, b);
}
/// `mod`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void mod_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Mod>("mod_into", out, options, a, b);
}

/// The remainder with the sign of `a`, as C++'s `%`. For integers, `b == 0` is an error.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto fmod(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Fmod>("fmod", options, a, b);
}
/// `fmod`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void fmod_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Fmod>("fmod_into", out, options, a, b);
}

/// -x.
[[nodiscard]] auto negative(const detail::ArrayLike auto& x,
                            const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Negative>("negative", options, x);
}
/// `negative`, written to `out`.
void negative_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                   const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Negative>("negative_into", out, options, x);
}

/// x * x.
[[nodiscard]] auto square(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Square>("square", options, x);
}
/// `square`, written to `out`.
void square_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
                 const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Square>("square_into", out, options, x);
}

// The same functions again, to warn where a floating-point scalar suggests a result of floats.
#define NDVIEW_GIVES_INTEGERS                                                                     \
  [[deprecated(                                                                                   \
      "an integer array and a floating-point scalar give integers: use cast<float>(x) first, or " \
      "an integer scalar")]]

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto add(const A& a, const B& b,
                                             const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Add>("add", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void add_into(const Out& out, const A& a, const B& b,
                                    const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Add>("add_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto subtract(const A& a, const B& b,
                                                  const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Subtract>("subtract", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void subtract_into(const Out& out, const A& a, const B& b,
                                         const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Subtract>("subtract_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto multiply(const A& a, const B& b,
                                                  const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Multiply>("multiply", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void multiply_into(const Out& out, const A& a, const B& b,
                                         const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Multiply>("multiply_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto divide(const A& a, const B& b,
                                                const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Divide>("divide", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void divide_into(const Out& out, const A& a, const B& b,
                                       const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Divide>("divide_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto power(const A& a, const B& b,
                                               const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Power>("power", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void power_into(const Out& out, const A& a, const B& b,
                                      const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Power>("power_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto mod(const A& a, const B& b,
                                             const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Mod>("mod", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void mod_into(const Out& out, const A& a, const B& b,
                                    const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Mod>("mod_into", out, options, a, b);
}

template <class A, detail::TruncatedWith<A> B>
[[nodiscard]] NDVIEW_GIVES_INTEGERS auto fmod(const A& a, const B& b,
                                              const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Fmod>("fmod", options, a, b);
}
template <detail::Dense Out, class A, detail::TruncatedWith<A> B>
NDVIEW_GIVES_INTEGERS void fmod_into(const Out& out, const A& a, const B& b,
                                     const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Fmod>("fmod_into", out, options, a, b);
}

#undef NDVIEW_GIVES_INTEGERS

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
