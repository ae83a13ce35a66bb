// The rules that dense and sparse matrix products share.
#pragma once

#include <concepts>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class A, class B>
constexpr void require_factors() {
  static_assert(std::same_as<A, B>,
                "the element types differ: cast one operand to the type of the other");
  static_assert(Integer<A> || Floating<A> || ComplexNumber<A>,
                "only numbers multiply: cast the elements first");
}

/// Refuses operands unless the rows of `a` are as long as the columns of `b`.
inline void check_multipliable(const char* operation, const Shape& a, const Shape& b) {
  if (a.empty() || b.empty() || a[-1] != b[b.rank() == 1 ? 0 : -2]) {
    fail(ErrorKind::shape, operation, {"shapes ", a, " and ", b, " do not multiply as matrices"});
  }
}

/// The extents before the last two.
inline Shape batch_shape(const Shape& shape) {
  Shape batch;
  for (int axis = 0; axis < shape.rank() - 2; ++axis) batch.push_back(shape[axis]);
  return batch;
}

/// The shape of `matmul` of these, or an error.
inline Shape product_shape(const char* operation, const Shape& a, const Shape& b) {
  check_multipliable(operation, a, b);
  const Shape left = batch_shape(a);
  const Shape right = batch_shape(b);
  Shape shape = common_shape(operation, {&left, &right});
  if (a.rank() > 1) shape.push_back(a[-2]);
  if (b.rank() > 1) shape.push_back(b[-1]);
  return shape;
}

/// The product of factors of these ranks, with the axes that vectors leave out of it.
template <class T>
TensorView<T> as_matrices(TensorView<T> product, int left_rank, int right_rank) {
  if (right_rank == 1) product = product.unsqueeze(-1);
  return left_rank == 1 ? product.unsqueeze(-2) : product;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
