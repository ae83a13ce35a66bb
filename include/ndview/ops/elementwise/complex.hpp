// Between complex numbers and their two parts. The views of a tensor share its buffer.
#pragma once

#include <complex>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

namespace formula {

struct Conj : Formula<1, Takes::anything, Kernels::none> {
  template <class T>
  static T apply(T z) {
    static_assert(ComplexNumber<T>, "conj takes complex numbers; a real one is its own conjugate");
    return std::conj(z);
  }
};

struct MakeComplex : Formula<2, Takes::floats, Kernels::none> {
  template <class T>
  using Result = std::complex<compute_t<T>>;

  static auto apply(auto real, auto imag) { return std::complex(real, imag); }
};

}  // namespace formula
}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

// NOLINTBEGIN(performance-unnecessary-value-param): Clang follows a lifetime only through a value

/// A view of complex numbers as (real, imaginary) pairs, along a new last axis.
template <detail::Dense X>
[[nodiscard]] auto view_as_real(X x NDVIEW_LIFETIMEBOUND) {
  static_assert(detail::ComplexNumber<detail::value_t<X>>, "the elements are not complex numbers");
  return x.unsqueeze(-1).template reinterpret<typename detail::value_t<X>::value_type>();
}

/// A view of the (real, imaginary) pairs along the last axis as complex numbers. Each pair must
/// lie side by side; `make_complex` takes any strides.
template <detail::Dense X>
[[nodiscard]] auto view_as_complex(X x NDVIEW_LIFETIMEBOUND) {
  using T = detail::value_t<X>;
  static_assert(detail::OneOf<T, float, double>,
                "complex numbers have float or double parts: cast first");
  if (x.rank() == 0 || x.extent(-1) != 2) {
    detail::fail(ErrorKind::shape, "view_as_complex",
                 {"the last axis of shape ", x.shape(), " does not hold pairs"});
  }
  for (int axis = 0; axis < x.rank() && !x.empty(); ++axis) {
    const index_t stride = x.stride(axis);
    if (axis == x.rank() - 1 ? stride == 1 : stride % 2 == 0 || x.extent(axis) == 1) continue;
    detail::fail(ErrorKind::layout, "view_as_complex",
                 {"the pairs of shape ", x.shape(), " with strides ", x.strides(),
                  " do not lie as complex numbers do; clone it first, or use make_complex"});
  }
  return x.template reinterpret<std::complex<T>>().squeeze(-1);
}

/// A view of the real parts.
template <detail::Dense X>
[[nodiscard]] auto real(X x NDVIEW_LIFETIMEBOUND) {
  return view_as_real(x).select(-1, 0);
}

/// A view of the imaginary parts.
template <detail::Dense X>
[[nodiscard]] auto imag(X x NDVIEW_LIFETIMEBOUND) {
  return view_as_real(x).select(-1, 1);
}

// NOLINTEND(performance-unnecessary-value-param)

/// The complex numbers with real parts `a` and imaginary parts `b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto make_complex(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::MakeComplex>("make_complex", options, a, b);
}
/// `make_complex`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void make_complex_into(const Out& out, const A& a, const B& b,
                       const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::MakeComplex>("make_complex_into", out, options, a, b);
}

/// The complex conjugate.
[[nodiscard]] auto conj(const detail::ArrayLike auto& x, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Conj>("conj", options, x);
}
/// `conj`, written to `out`.
void conj_into(const detail::Dense auto& out, const detail::ArrayLike auto& x,
               const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Conj>("conj_into", out, options, x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
