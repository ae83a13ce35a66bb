// Questions with a yes or no for an answer. A number is true unless it is 0, so NaN is true.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <type_traits>

#include "ndview/ops/elementwise/compare.hpp"
#include "ndview/ops/reduce/reduce.hpp"

namespace ndv {

/// The options of `isclose` and `allclose`, with NumPy's defaults.
struct CloseOptions {
  double rtol = 1e-5;
  double atol = 1e-8;
  /// Makes NaN close to NaN.
  bool equal_nan = false;
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

template <class T>
bool is_true(const T& x) {
  static_assert(Real<T> || ComplexNumber<T>, "strings are neither true nor false: use equal");
  return static_cast<compute_t<T>>(x) != compute_t<T>{};
}

struct IsNan {
  template <class T>
  bool operator()(T x) const {
    if constexpr (ComplexNumber<T>) {
      return is_nan(x.real()) || is_nan(x.imag());
    } else {
      return is_nan(x);
    }
  }
};

struct IsInf {
  template <class T>
  bool operator()(T x) const {
    if constexpr (ComplexNumber<T>) {
      return (*this)(x.real()) || (*this)(x.imag());
    } else {
      return !is_nan(x) && !is_finite(convert<double>(x));
    }
  }
};

struct IsFinite {
  template <class T>
  bool operator()(T x) const {
    return !IsNan()(x) && !IsInf()(x);
  }
};

struct LogicalNot {
  template <class T>
  bool operator()(T x) const {
    return !is_true(x);
  }
};

/// True where the number of true operands is in a range.
template <int Fewest, int Most>
struct TrueOperands {
  template <class T>
  bool operator()(T a, T b) const {
    const int count = int{is_true(a)} + int{is_true(b)};
    return count >= Fewest && count <= Most;
  }
};

using LogicalAnd = TrueOperands<2, 2>;
using LogicalOr = TrueOperands<1, 2>;
using LogicalXor = TrueOperands<1, 1>;

struct IsClose {
  static constexpr bool compares = true;

  template <class T>
  bool operator()(T a, T b) const {
    using Wide = std::conditional_t<ComplexNumber<T>, std::complex<double>, double>;
    if (IsNan()(a) || IsNan()(b)) return options.equal_nan && IsNan()(a) && IsNan()(b);
    if (IsInf()(a) || IsInf()(b)) return a == b;
    const Wide wanted = convert<Wide>(b);
    return a == b ||
           std::abs(convert<Wide>(a) - wanted) <= options.atol + options.rtol * std::abs(wanted);
  }

  const CloseOptions& options;
};

template <class T, bool Every>
struct Quantifier {
  using Total = bool;
  using Result = bool;
  static bool lift(T element) { return is_true(element); }
  static bool merge(bool a, bool b) { return Every ? a && b : a || b; }
  static bool finish(bool total, index_t /*count*/) { return total; }
  static bool of_nothing() { return Every; }
};

template <class T>
using All = Quantifier<T, true>;
template <class T>
using Any = Quantifier<T, false>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Where `x` is NaN. Like `isinf` and `isfinite` it reads the bits, so it holds under -ffast-math.
NDVIEW_UNARY(isnan, detail::IsNan)
/// Where `x` is +inf or -inf.
NDVIEW_UNARY(isinf, detail::IsInf)
/// Where `x` is neither NaN nor infinite.
NDVIEW_UNARY(isfinite, detail::IsFinite)
/// Where `x` is false.
NDVIEW_UNARY(logical_not, detail::LogicalNot)
/// Where both are true.
NDVIEW_BINARY(logical_and, detail::LogicalAnd)
/// Where either is true.
NDVIEW_BINARY(logical_or, detail::LogicalOr)
/// Where exactly one is true.
NDVIEW_BINARY(logical_xor, detail::LogicalXor)

/// Whether every element is true; of none, yes.
NDVIEW_REDUCTION(all, detail::All)
/// Whether some element is true; of none, no.
NDVIEW_REDUCTION(any, detail::Any)

/// Where |a - b| <= atol + rtol * |b|. An infinity is close only to itself.
template <detail::ArrayOrScalar A, detail::ArrayOrScalar B>
  requires(detail::Dense<A> || detail::Dense<B>)
[[nodiscard]] Tensor<bool> isclose(const A& a, const B& b, const CloseOptions& options = {}) {
  return detail::map_operands("isclose", detail::IsClose{options}, {options.executor}, a, b);
}

/// Whether `isclose` holds everywhere.
template <detail::ArrayOrScalar A, detail::ArrayOrScalar B>
  requires(detail::Dense<A> || detail::Dense<B>)
[[nodiscard]] bool allclose(const A& a, const B& b, const CloseOptions& options = {}) {
  return all(detail::map_operands("allclose", detail::IsClose{options}, {options.executor}, a, b));
}

/// Whether the shapes and all the elements are equal. NaN equals nothing.
template <detail::Dense A, detail::Dense B>
[[nodiscard]] bool array_equal(const A& a, const B& b) {
  return a.shape() == b.shape() && all(equal(a, b));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
