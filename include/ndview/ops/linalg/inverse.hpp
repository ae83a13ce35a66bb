// inverse.
#pragma once

#include <Eigen/LU>

#include <cmath>

#include "ndview/ops/linalg/eigen_matrix.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Whether a pivot is no larger than the rounding of the terms that were subtracted to get it.
/// Unlike a condition number, this lets a well-posed matrix be badly scaled.
template <class N>
bool has_lost_pivot(const RowMajorMatrix<N>& lu) {
  using Magnitude = typename Eigen::NumTraits<N>::Real;
  for (Eigen::Index i = 0; i < lu.rows(); ++i) {
    Magnitude subtracted = 0;
    for (Eigen::Index k = 0; k < i; ++k) subtracted += std::abs(lu(i, k) * lu(k, i));
    if (std::abs(lu(i, i)) <= Eigen::NumTraits<Magnitude>::epsilon() * subtracted) return true;
  }
  return false;
}

template <Dense X>
Tensor<value_t<X>> inverted(const char* operation, const X& x) {
  using T = value_t<X>;
  using N = EigenNumber<T>;
  static_assert(Floating<T> || ComplexNumber<T>,
                "inverse takes floats or complex numbers: cast<double>(x) first");
  if (x.rank() < 2 || x.extent(-1) != x.extent(-2)) {
    fail(ErrorKind::shape, operation, {"shape ", x.shape(), " is not of square matrices"});
  }
  const Tensor<N> result = cast<N>(x);
  const index_t matrix_size = x.size_from(-2);
  Eigen::PartialPivLU<RowMajorMatrix<N>> factors;
  for (index_t offset = 0; offset < x.size(); offset += matrix_size) {
    factors.compute(matrix_at(result, offset));
    if (has_lost_pivot(factors.matrixLU())) {
      fail(ErrorKind::argument, operation,
           {"matrix ", offset / matrix_size, " of shape ", x.shape(), " is singular"});
    }
    matrix_at(result, offset) = factors.inverse();
  }
  return in_type<T>(result);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The inverse of each matrix in the last two axes. An error if it is not square, or if a pivot is
/// within rounding of 0. Rounding can hide that a matrix is singular, and then gives huge numbers.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> inverse(const X& x) {
  return detail::inverted("inverse", detail::as_view(x));
}

/// `inverse`, written to `out`. It allocates the result first, since any matrix may be singular.
template <detail::Dense Out, detail::Dense X>
void inverse_into(const Out& out, const X& x) {
  detail::deliver("inverse_into", out, detail::inverted("inverse_into", detail::as_view(x)));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
