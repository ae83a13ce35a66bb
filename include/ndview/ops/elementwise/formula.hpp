// Formula: the base of every element-wise function, and the formulas for plain numbers.
#pragma once

#include <complex>
#include <numbers>
#include <tuple>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/tensor_view.hpp"
#include "ndview/simd/element_types.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The element types for which a formula has vector kernels. The others take a plain loop.
enum class Kernels {
  all,
  ignoring_sign,  ///< all, and signed and unsigned integers share one
  bits,           ///< all, and the types of one size share one
  floats,
  float32,
  none,
};

/// A formula also has `apply`, which takes `Arity` numbers or vectors. It may have
/// `check_values(operation, views...)`, to refuse values before anything is written.
template <int Arity, Takes Elements, Kernels Which = Kernels::all>
struct Formula {
  static constexpr int arity = Arity;
  static constexpr Takes takes = Elements;
  static constexpr Kernels kernels = Which;

  /// The types of the result and of each operand, for arrays of `T`.
  template <class T>
  using Result = T;
  template <class T, int Position>
  using Operand = T;
};

template <int Arity, Takes Elements, Kernels Which>
struct Predicate : Formula<Arity, Elements, Which> {
  template <class T>
  using Result = bool;
};

template <int Arity>
using Logical = Predicate<Arity, Takes::truth_values, Kernels::ignoring_sign>;

template <Takes Elements, Kernels Which = Kernels::all>
struct Comparison : Predicate<2, Elements, Which> {
  static constexpr bool compares = true;
};

struct RefusesZeroDivisor {
  template <Integer T>
  static void check_values(const char* operation, const TensorView<const T>& /*dividend*/,
                           const TensorView<const T>& divisor) {
    index_t position = 0;
    for (const T value : divisor.flat()) {
      if (value == 0) {
        fail(ErrorKind::argument, operation,
             {"integer division by zero: element ", position, " of the divisor, of shape ",
              divisor.shape(), ", is 0"});
      }
      ++position;
    }
  }
};

template <class F, class T>
constexpr auto find_kernel_type() {
  constexpr Kernels which = F::kernels;
  if constexpr (!Real<T> || !accepts<F::takes, T> || which == Kernels::none ||
                (which == Kernels::floats && !Floating<T>) ||
                (which == Kernels::float32 && !is_f32<T>)) {
    return std::type_identity<void>();
  } else if constexpr (which == Kernels::bits ||
                       (which == Kernels::ignoring_sign && std::integral<T>)) {
    return std::type_identity<BitsOf<T>>();
  } else {
    return std::type_identity<canonical_t<T>>();
  }
}

/// The type of the vectors in which a formula is computed for `T`, or `void` if it has no kernel.
template <class F, class T>
using kernel_t = typename decltype(find_kernel_type<F, T>())::type;

/// The type in which plain C++ computes what the kernels do for a `T`: integers wrap.
template <class T>
using wrapping_t = std::conditional_t<Integer<T>, std::uint64_t, compute_t<T>>;

template <class T>
struct RealPart : std::type_identity<T> {};
template <class T>
struct RealPart<std::complex<T>> : std::type_identity<T> {};

enum class Rounding { up, down, towards_zero, nearest };
enum class Base { e, two, ten };

using std::numbers::pi;

namespace formula {

// What the formulas call, for the types that have no kernel: complex numbers, strings, and for a
// few formulas integers.

template <class T>
T select(bool condition, const T& yes, const T& no) {
  return condition ? yes : no;
}

template <class T>
bool equal(const T& a, const T& b) {
  return a == b;
}

template <class T>
bool is_true(const T& x) {
  return static_cast<compute_t<T>>(x) != compute_t<T>{};
}

using detail::is_finite, detail::is_nan;

bool is_infinite(Real auto x) { return !is_finite(x) && !is_nan(x); }
bool is_infinite(ComplexNumber auto z) { return is_infinite(z.real()) || is_infinite(z.imag()); }
auto absolute(ComplexNumber auto z) { return std::abs(z); }

template <Rounding, Integer T>
T rounded(T x) {
  return x;
}

template <class T>
T quotient(T a, T b) {
  if constexpr (std::signed_integral<T>) {
    // The lowest value over -1 would overflow.
    if (b == -1) return static_cast<T>(0 - static_cast<std::uint64_t>(a));
  }
  return static_cast<T>(a / b);
}

#include "ndview/ops/elementwise/formulas.inl"

}  // namespace formula

}  // namespace ndv::detail::inline NDVIEW_BUILD
