// The dense matrices, arrays and vectors of Eigen 3.4 and 5.
#pragma once

#include <Eigen/Core>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// `To`, const if `From` is.
template <class From, class To>
using ConstLike = std::conditional_t<std::is_const_v<From>, const To, To>;

// Each library has its own 16-bit floats, with the same bits.
template <class Scalar>
using FromEigenScalar =
    std::conditional_t<std::same_as<Scalar, Eigen::half>, float16,
                       std::conditional_t<std::same_as<Scalar, Eigen::bfloat16>, bfloat16, Scalar>>;

template <class T>
using ToEigenScalar =
    std::conditional_t<std::same_as<T, float16>, Eigen::half,
                       std::conditional_t<std::same_as<T, bfloat16>, Eigen::bfloat16, T>>;

// A block derives from the DenseBase of its own type, but a VectorBlock from that of a Block.
template <class E>
concept EigenDense = requires(const E& e) { []<class D>(const Eigen::DenseBase<D>&) {}(e); };

/// A Matrix or Array, which owns its elements.
template <class E>
concept EigenPlain = std::derived_from<E, Eigen::PlainObjectBase<E>>;

template <class E>
inline constexpr bool is_eigen_transpose = false;
template <class E>
inline constexpr bool is_eigen_transpose<Eigen::Transpose<E>> = true;

/// What `array()` or `matrix()` gives.
template <class E>
inline constexpr bool is_eigen_wrapper = false;
template <class E>
inline constexpr bool is_eigen_wrapper<Eigen::ArrayWrapper<E>> = true;
template <class E>
inline constexpr bool is_eigen_wrapper<Eigen::MatrixWrapper<E>> = true;

/// Eigen 5 reports wrong strides for some slices with steps, such as `m(1, seq(0, 4, 2))`, and its
/// `coeffRef` does not compile for const ones. So they are worked out from what was sliced.
template <class E>
Shape eigen_strides(const E& source) {
  if constexpr (requires { source.rowIncrement(); }) {
    const Shape whole = eigen_strides(source.nestedExpression());
    return {whole[0] * source.rowIncrement(), whole[1] * source.colIncrement()};
  } else if constexpr (is_eigen_transpose<E>) {
    const Shape whole = eigen_strides(source.nestedExpression());
    return {whole[1], whole[0]};
  } else if constexpr (is_eigen_wrapper<E>) {
    return eigen_strides(source.nestedExpression());
  } else {
    return {source.rowStride(), source.colStride()};
  }
}

template <class E>
auto eigen_view(E& source) {
  static_assert((E::Flags & Eigen::DirectAccessBit) != 0,
                "this Eigen expression has no elements in memory: pass its eval()");
  // The mutable data() of Eigen 5's slice of a const matrix does not compile.
  using Viewed = std::conditional_t<(E::Flags & Eigen::LvalueBit) != 0, E, const E>;
  auto* const scalars = static_cast<Viewed&>(source).data();
  using Scalar = std::remove_pointer_t<decltype(scalars)>;
  using T = ConstLike<Scalar, FromEigenScalar<std::remove_const_t<Scalar>>>;
  auto* const data = reinterpret_cast<T*>(scalars);
  const Shape shape{source.rows(), source.cols()};
  const Shape strides = eigen_strides(source);
  if constexpr (E::IsVectorAtCompileTime) {
    return foreign_view<T, 1>("from_eigen", data, {source.size()},
                              {strides[E::RowsAtCompileTime == 1 ? 1 : 0]});
  } else {
    return foreign_view<T, 2>("from_eigen", data, shape, strides);
  }
}

/// The rows and columns of a view as a `Plain`. One axis is a column, unless `Plain` is a row.
template <EigenPlain Plain>
Layout eigen_layout(const Layout& of_view) {
  if (of_view.rank() != 1 && of_view.rank() != 2) {
    fail(ErrorKind::shape, "to_eigen",
         {"shape ", of_view.shape, " does not have rank 1 or 2; index or reshape it first"});
  }
  const bool is_row = of_view.rank() == 1 && Plain::RowsAtCompileTime == 1;
  Layout layout;
  if (is_row) layout.append(1, 0);
  for (int axis = 0; axis < of_view.rank(); ++axis) layout.append_from(of_view, axis);
  if (layout.rank() == 1) layout.append(1, 0);

  const Shape fixed{Plain::RowsAtCompileTime, Plain::ColsAtCompileTime};
  const Shape most{Plain::MaxRowsAtCompileTime, Plain::MaxColsAtCompileTime};
  for (int axis = 0; axis < 2; ++axis) {
    if ((fixed[axis] != Eigen::Dynamic && layout.extent(axis) != fixed[axis]) ||
        (most[axis] != Eigen::Dynamic && layout.extent(axis) > most[axis])) {
      fail(ErrorKind::shape, "to_eigen",
           {"shape ", of_view.shape, " does not fit the Eigen type's ", most, " (-1 is any)"});
    }
  }
  return layout;
}

template <class Plain, class X>
auto* eigen_data(X&& x) {
  static_assert(!TemporaryOwner<X>, "a Map of a temporary Tensor would dangle: name the Tensor");
  using View = std::remove_cvref_t<X>;
  static_assert(std::same_as<ToEigenScalar<value_t<View>>, typename Plain::Scalar>,
                "the element types differ: use cast");
  return reinterpret_cast<ConstLike<typename View::element_type, typename Plain::Scalar>*>(
      x.data());
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of a matrix, array, map or block: of rank 1 if its type is a vector, and otherwise of
/// rank 2. A temporary Matrix or Array is taken over, and gives a Tensor.
template <class E>
  requires detail::EigenDense<std::remove_cvref_t<E>>
[[nodiscard]] auto from_eigen(E&& source) {
  using Source = std::remove_cvref_t<E>;
  if constexpr (detail::EigenPlain<Source> && !std::is_lvalue_reference_v<E>) {
    const auto kept = std::make_shared<Source>(std::forward<E>(source));
    return Tensor(detail::eigen_view(*kept), kept);
  } else {
    return detail::eigen_view(source);
  }
}

/// An `Eigen::Map` with run-time strides that borrows the elements of `x`, which has rank 1 (a
/// column) or 2. An error if `x` is a broadcast.
template <class X>
  requires detail::Dense<std::remove_cvref_t<X>>
[[nodiscard]] auto to_eigen(X&& x) {
  using View = std::remove_cvref_t<X>;
  using Scalar = detail::ToEigenScalar<detail::value_t<View>>;
  using Plain =
      std::conditional_t<View::static_rank == 1, Eigen::Matrix<Scalar, Eigen::Dynamic, 1>,
                         Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;
  using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const detail::Layout layout = detail::eigen_layout<Plain>(detail::layout_of(x));
  const Shape strides = detail::exported_strides(layout);
  // A Map would do, but an Eigen::Ref to it reads a stride of 0 as "contiguous".
  if (strides[0] == 0 || strides[1] == 0) {
    detail::fail_inexpressible("to_eigen", detail::layout_of(x), "repeats elements");
  }
  const auto at = [](index_t value) { return static_cast<Eigen::Index>(value); };
  const index_t inner = strides[Plain::IsRowMajor ? 1 : 0];
  const index_t outer = Plain::IsRowMajor ? strides[0] : inner * layout.extent(0);
  return Eigen::Map<detail::ConstLike<typename View::element_type, Plain>, Eigen::Unaligned,
                    Stride>(detail::eigen_data<Plain>(std::forward<X>(x)), at(layout.extent(0)),
                            at(layout.extent(1)), Stride(at(outer), at(inner)));
}

/// An `Eigen::Map<Plain>`, which Eigen can vectorise. An error unless `x` fits the fixed sizes of
/// `Plain` and is contiguous in its storage order.
template <detail::EigenPlain Plain, class X>
  requires detail::Dense<std::remove_cvref_t<X>>
[[nodiscard]] auto to_eigen(X&& x) {
  const detail::Layout layout = detail::eigen_layout<Plain>(detail::layout_of(x));
  if (!detail::is_row_major(Plain::IsRowMajor ? layout : detail::transposed(layout).layout)) {
    detail::fail(ErrorKind::layout, "to_eigen",
                 {"shape ", x.shape(), " with strides ", x.strides(), " is not contiguous in the ",
                  Plain::IsRowMajor ? "row" : "column",
                  "-major order of the Eigen type; name no type, to get a Map with strides"});
  }
  return Eigen::Map<detail::ConstLike<typename std::remove_cvref_t<X>::element_type, Plain>>(
      detail::eigen_data<Plain>(std::forward<X>(x)), static_cast<Eigen::Index>(layout.extent(0)),
      static_cast<Eigen::Index>(layout.extent(1)));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
