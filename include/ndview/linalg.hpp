// dot, matmul and inverse. Needs Eigen 3.4, which does the arithmetic.
#pragma once

#include <Eigen/Core>
#include <Eigen/LU>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// What Eigen computes in: integers without a sign, so that they wrap, and narrow floats widened.
template <class T>
using EigenNumber =
    std::conditional_t<Integer<T>, std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>,
                       compute_t<T>>;

template <class N>
using RowMajorMatrix = Eigen::Matrix<N, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// `x` as elements of type `U`. It is borrowed if it has them already, side by side in rows that
/// follow one another.
template <class U, Dense X>
Tensor<const U> in_rows(const X& x) {
  if constexpr (std::same_as<U, value_t<X>>) {
    if (x.stride(-1) == 1 && x.stride(-2) >= x.extent(-1)) return {x, nullptr};
  }
  return cast<U>(x);
}

/// The matrix in the last two axes of `x`, `offset` elements in.
template <class N>
auto matrix_at(const Tensor<N>& x, index_t offset) {
  using Matrix = RowMajorMatrix<std::remove_const_t<N>>;
  using Mapped = std::conditional_t<std::is_const_v<N>, const Matrix, Matrix>;
  return Eigen::Map<Mapped, Eigen::Unaligned, Eigen::OuterStride<>>(
      x.data() + offset, static_cast<Eigen::Index>(x.extent(-2)),
      static_cast<Eigen::Index>(x.extent(-1)),
      Eigen::OuterStride<>(static_cast<Eigen::Index>(x.stride(-2))));
}

/// The axes before the last two.
inline Layout batch_of(const Layout& layout) { return axes_between(layout, 0, layout.rank() - 2); }

/// Refuses operands unless the rows of `a` are as long as the columns of `b`.
inline void check_multipliable(const char* operation, const Shape& a, const Shape& b) {
  if (a.empty() || b.empty() || a[-1] != b[b.rank() == 1 ? 0 : -2]) {
    fail(ErrorKind::shape, operation, {"shapes ", a, " and ", b, " do not multiply as matrices"});
  }
}

template <class T>
Tensor<T> matrix_product(const char* operation, const TensorView<const T>& a,
                         const TensorView<const T>& b) {
  using N = EigenNumber<T>;
  check_multipliable(operation, a.shape(), b.shape());
  const Tensor<const N> left = in_rows<N>(a.rank() == 1 ? a.unsqueeze(0) : a);
  const Tensor<const N> right = in_rows<N>(b.rank() == 1 ? b.unsqueeze(1) : b);
  const Layout left_batch = batch_of(layout_of(left));
  const Layout right_batch = batch_of(layout_of(right));
  Shape shape = common_shape(operation, {&left_batch.shape, &right_batch.shape});
  shape.push_back(left.extent(-2));
  shape.push_back(right.extent(-1));
  Tensor<N> product = allocate<N>(operation, shape);
  if (left.empty() || right.empty()) {
    fill(product, 0);
  } else {
    const Layout batch = batch_of(layout_of(product));
    const auto spread = [&](const Layout& own) {
      return broadcast(operation, own, batch.shape, bytes_of<N>).layout;
    };
    loops_over(batch, spread(left_batch), spread(right_batch)).for_each([&](Offsets<3> at) {
      matrix_at(product, at.of[0]).noalias() =
          matrix_at(left, at.of[1]) * matrix_at(right, at.of[2]);
    });
  }
  if (a.rank() == 1) product = product.squeeze(-2);
  if (b.rank() == 1) product = product.squeeze(-1);
  return in_type<T>(product);
}

template <Dense A, Dense B>
constexpr void require_factors() {
  static_assert(std::same_as<value_t<A>, value_t<B>>,
                "the element types differ: cast one operand to the type of the other");
  static_assert(Integer<value_t<A>> || Floating<value_t<A>> || ComplexNumber<value_t<A>>,
                "only numbers multiply: cast the elements first");
}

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

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The products of the matrices in the last two axes; the other axes broadcast. A vector counts as
/// a row on the left and as a column on the right. Integers wrap.
template <detail::Dense A, detail::Dense B>
[[nodiscard]] Tensor<detail::value_t<A>> matmul(const A& a, const B& b) {
  detail::require_factors<A, B>();
  return detail::matrix_product<detail::value_t<A>>("matmul", a, b);
}

/// `matmul` for vectors and matrices, and `multiply` at rank 0. Beyond rank 2, as in NumPy, each
/// row of `a` meets each column of every matrix in `b`.
template <detail::Dense A, detail::Dense B>
[[nodiscard]] Tensor<detail::value_t<A>> dot(const A& a, const B& b) {
  using T = detail::value_t<A>;
  detail::require_factors<A, B>();
  if (a.rank() == 0 || b.rank() == 0) return multiply(a, b);
  if (b.rank() <= 2) return detail::matrix_product<T>("dot", a, b);
  detail::check_multipliable("dot", a.shape(), b.shape());
  Shape shape = detail::without_axis(a.shape(), a.rank() - 1);
  Shape rows_first{-2};
  for (int axis = 0; axis < b.rank(); ++axis) {
    if (axis == b.rank() - 2) continue;
    shape.push_back(b.extent(axis));
    rows_first.push_back(axis);
  }
  const Tensor<T> columns = clone(b.permute(rows_first));
  return detail::matrix_product<T>("dot", a, columns.reshape({b.extent(-2), columns.size_from(1)}))
      .reshape(shape);
}

/// The inverse of each matrix in the last two axes. A singular one is an error.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> inverse(const X& x) {
  using T = detail::value_t<X>;
  using N = detail::EigenNumber<T>;
  static_assert(detail::Floating<T> || detail::ComplexNumber<T>,
                "inverse takes floats or complex numbers: cast<double>(x) first");
  if (x.rank() < 2 || x.extent(-1) != x.extent(-2)) {
    detail::fail(ErrorKind::shape, "inverse", {"shape ", x.shape(), " is not of square matrices"});
  }
  const Tensor<N> result = cast<N>(x);
  const index_t matrix_size = x.size_from(-2);
  Eigen::PartialPivLU<detail::RowMajorMatrix<N>> factors;
  for (index_t offset = 0; offset < x.size(); offset += matrix_size) {
    factors.compute(detail::matrix_at(result, offset));
    if (detail::has_lost_pivot(factors.matrixLU())) {
      detail::fail(ErrorKind::argument, "inverse",
                   {"matrix ", offset / matrix_size, " of shape ", x.shape(), " is singular"});
    }
    detail::matrix_at(result, offset) = factors.inverse();
  }
  return detail::in_type<T>(result);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
