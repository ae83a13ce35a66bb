// dot, matmul and inverse. Needs Eigen 3.4, which does the arithmetic.
#pragma once

#include <Eigen/Core>
#include <Eigen/LU>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/arrange/views.hpp"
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

/// Whether Eigen can take the matrices of `x` as they lie: side by side, in rows that follow one
/// another.
template <Dense X>
bool is_in_rows(const X& x) {
  return x.stride(-1) == 1 && x.stride(-2) >= x.extent(-1);
}

/// `x` as elements of type `U`, borrowed if Eigen can take it as it is.
template <class U, Dense X>
Tensor<const U> in_rows(const X& x) {
  if constexpr (std::same_as<U, value_t<X>>) {
    if (is_in_rows(x)) return {x, nullptr};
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

/// `product` has the broadcast batch of the others, and shares no memory with them.
template <class N>
void multiply_matrices(const char* operation, const Tensor<N>& product, const Tensor<const N>& left,
                       const Tensor<const N>& right) {
  if (left.empty() || right.empty()) return fill(product, 0);
  const Layout batch = batch_of(layout_of(product));
  const auto spread = [&](const Tensor<const N>& factor) {
    return broadcast(operation, batch_of(layout_of(factor)), batch.shape, bytes_of<N>).layout;
  };
  loops_over(batch, spread(left), spread(right)).for_each([&](Offsets<3> at) {
    matrix_at(product, at.of[0]).noalias() = matrix_at(left, at.of[1]) * matrix_at(right, at.of[2]);
  });
}

template <class T, class Out>
auto matrix_product(const char* operation, const Out& out, const TensorView<const T>& a,
                    const TensorView<const T>& b) {
  using N = EigenNumber<T>;
  check_multipliable(operation, a.shape(), b.shape());
  const Tensor<const N> left = in_rows<N>(a.rank() == 1 ? a.unsqueeze(0) : a);
  const Tensor<const N> right = in_rows<N>(b.rank() == 1 ? b.unsqueeze(1) : b);
  const Shape left_batch = batch_of(layout_of(left)).shape;
  const Shape right_batch = batch_of(layout_of(right)).shape;
  Shape shape = common_shape(operation, {&left_batch, &right_batch});
  if (a.rank() > 1) shape.push_back(left.extent(-2));
  if (b.rank() > 1) shape.push_back(right.extent(-1));
  return produce<T>(operation, out, shape, {footprint_of(a), footprint_of(b)},
                    [&](TensorView<T> target) {
                      if (b.rank() == 1) target = target.unsqueeze(-1);
                      if (a.rank() == 1) target = target.unsqueeze(-2);
                      if constexpr (std::same_as<T, N>) {
                        if (is_in_rows(target))
                          return multiply_matrices<N>(operation, {target, nullptr}, left, right);
                      }
                      const Tensor<N> product = allocate<N>(operation, target.shape());
                      multiply_matrices(operation, product, left, right);
                      copy_into(target, in_type<T>(product));
                    });
}

template <class T, class Out>
auto dot_product(const char* operation, const Out& out, const TensorView<const T>& a,
                 const TensorView<const T>& b) {
  if (a.rank() == 0 || b.rank() == 0)
    return map_operands(operation, out, formula::Multiply(), {}, a, b);
  if (b.rank() <= 2) return matrix_product<T>(operation, out, a, b);
  check_multipliable(operation, a.shape(), b.shape());
  Shape shape = without_axis(a.shape(), a.rank() - 1);
  for (const index_t extent : without_axis(b.shape(), b.rank() - 2)) shape.push_back(extent);
  const Tensor<T> columns = clone(moveaxis(b, -2, 0));
  const Tensor<T> product = matrix_product<T>(
      operation, NewTensor(), a, columns.reshape({b.extent(-2), columns.size_from(1)}));
  return deliver(operation, out, product.reshape(shape));
}

template <ArrayLike A, ArrayLike B>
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

/// The products of the matrices in the last two axes; the other axes broadcast. A vector counts as
/// a row on the left and as a column on the right. Integers wrap.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> matmul(const A& a, const B& b) {
  detail::require_factors<A, B>();
  return detail::matrix_product<detail::value_t<A>>("matmul", detail::NewTensor(),
                                                    detail::as_view(a), detail::as_view(b));
}

/// `matmul`, written to `out`. It may allocate copies, and Eigen its own work space.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void matmul_into(const Out& out, const A& a, const B& b) {
  detail::require_factors<A, B>();
  detail::matrix_product<detail::value_t<A>>("matmul_into", out, detail::as_view(a),
                                             detail::as_view(b));
}

/// `matmul` for vectors and matrices, and `multiply` at rank 0. Beyond rank 2, as in NumPy, each
/// row of `a` meets each column of every matrix in `b`.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> dot(const A& a, const B& b) {
  detail::require_factors<A, B>();
  return detail::dot_product<detail::value_t<A>>("dot", detail::NewTensor(), detail::as_view(a),
                                                 detail::as_view(b));
}

/// `dot`, written to `out`. It allocates as `matmul_into` does.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void dot_into(const Out& out, const A& a, const B& b) {
  detail::require_factors<A, B>();
  detail::dot_product<detail::value_t<A>>("dot_into", out, detail::as_view(a), detail::as_view(b));
}

/// The inverse of each matrix in the last two axes. A singular one is an error.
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
