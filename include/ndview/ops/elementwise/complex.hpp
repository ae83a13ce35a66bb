// Between complex numbers and their two parts. The views of a tensor share its buffer.
#pragma once

#include <complex>

#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

struct Conjugate {
  template <class T>
  T operator()(T z) const {
    static_assert(ComplexNumber<T>, "conj takes complex numbers; a real one is its own conjugate");
    return std::conj(z);
  }
};

struct FromParts {
  template <class T>
  std::complex<T> operator()(T real, T imag) const {
    static_assert(OneOf<T, float, double>,
                  "complex numbers have float or double parts: cast first");
    return {real, imag};
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of complex numbers as (real, imaginary) pairs, along a new last axis.
template <detail::Dense X>
[[nodiscard]] auto view_as_real(const X& x) {
  static_assert(detail::ComplexNumber<detail::value_t<X>>, "the elements are not complex numbers");
  return x.unsqueeze(-1).template reinterpret<typename detail::value_t<X>::value_type>();
}

/// A view of the (real, imaginary) pairs along the last axis as complex numbers. Each pair must
/// lie side by side; `make_complex` takes any strides.
template <detail::Dense X>
[[nodiscard]] auto view_as_complex(const X& x) {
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
[[nodiscard]] auto real(const X& x) {
  return view_as_real(x).select(-1, 0);
}

/// A view of the imaginary parts.
template <detail::Dense X>
[[nodiscard]] auto imag(const X& x) {
  return view_as_real(x).select(-1, 1);
}

/// The complex numbers with real parts `a` and imaginary parts `b`.
NDVIEW_BINARY(make_complex, detail::FromParts)
/// The complex conjugate.
NDVIEW_UNARY(conj, detail::Conjugate)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
