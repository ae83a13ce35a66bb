// The formulas whose kernels are xsimd's functions, at the width of the baseline target.
#pragma once

#include <cmath>
#include <tuple>

#include "ndview/ops/elementwise/formula.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

namespace formula {

/// xsimd gets the operands whose size is from `least` to `most`, and the C library the others.
template <int Arity, Kernels Which, std::int64_t Most = 1'000'000'000'000'000'000>
struct Transcendental : Formula<Arity, Takes::floats, Which> {
  static constexpr double least = 0;
  static constexpr double most = Most;
  static constexpr bool takes_negatives = true;
};

// A plain number finds the function of <cmath>, and a vector that of xsimd. For float64, xsimd's
// sin, cos, tan and erf lose digits, and its cosh is slower than the C library's.
using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt,
    std::cos, std::cosh, std::erf, std::sin, std::sinh, std::tan;

struct Sin : Transcendental<1, Kernels::float32, 62> {
  NDVIEW_INLINE static auto apply(auto x) { return sin(x); }
};

struct Cos : Transcendental<1, Kernels::float32, 62> {
  NDVIEW_INLINE static auto apply(auto x) { return cos(x); }
};

struct Tan : Transcendental<1, Kernels::float32, 62> {
  NDVIEW_INLINE static auto apply(auto x) { return tan(x); }
};

struct Asin : Transcendental<1, Kernels::floats, 1> {
  NDVIEW_INLINE static auto apply(auto x) { return asin(x); }
};

struct Acos : Transcendental<1, Kernels::floats, 1> {
  NDVIEW_INLINE static auto apply(auto x) { return acos(x); }
};

struct Atan : Transcendental<1, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return atan(x); }
};

struct Sinh : Transcendental<1, Kernels::floats, 80> {
  NDVIEW_INLINE static auto apply(auto x) { return sinh(x); }
};

struct Cosh : Transcendental<1, Kernels::float32, 80> {
  NDVIEW_INLINE static auto apply(auto x) { return cosh(x); }
};

struct Asinh : Transcendental<1, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return asinh(x); }
};

struct Acosh : Transcendental<1, Kernels::floats> {
  static constexpr bool takes_negatives = false;
  NDVIEW_INLINE static auto apply(auto x) { return acosh(x); }
};

struct Atanh : Transcendental<1, Kernels::floats, 1> {
  NDVIEW_INLINE static auto apply(auto x) { return atanh(x); }
};

struct Cbrt : Transcendental<1, Kernels::floats> {
  static constexpr double least = 1e-30;
  NDVIEW_INLINE static auto apply(auto x) { return cbrt(x); }
};

struct Erf : Transcendental<1, Kernels::float32> {
  NDVIEW_INLINE static auto apply(auto x) { return erf(x); }
};

struct Atan2 : Transcendental<2, Kernels::floats> {
  static constexpr double least = 1e-18;

  NDVIEW_INLINE static auto apply(auto a, auto b) { return atan2(a, b); }
};

/// A kernel is found by the place of its formula in this list.
using Transcendentals =
    std::tuple<Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Asinh, Acosh, Atanh, Cbrt, Erf, Atan2>;

}  // namespace formula

template <class F, class... First, class... Second>
constexpr std::size_t find_place(std::tuple<First...>* /*first*/,
                                 std::tuple<Second...>* /*second*/) {
  static_assert(OneOf<F, First..., Second...>,
                "a formula that has kernels must be in one of the two lists");
  constexpr bool matches[] = {std::same_as<F, First>..., std::same_as<F, Second>...};
  std::size_t place = 0;
  while (!matches[place]) ++place;
  return place;
}

/// The place of a formula in `Formulas`, followed by `Transcendentals`. Unlike its type, that is
/// the same on every target and under any flags.
template <class F>
inline constexpr std::size_t place_of = find_place<F>(
    static_cast<formula::Formulas*>(nullptr), static_cast<formula::Transcendentals*>(nullptr));

}  // namespace ndv::detail::inline NDVIEW_BUILD
