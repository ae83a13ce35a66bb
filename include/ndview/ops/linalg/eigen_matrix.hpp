// Views as the matrices that Eigen computes with.
#pragma once

#include <Eigen/Core>

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/cast/cast.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class T>
struct EigenNumberOf {
  using type = compute_t<T>;
};
template <Integer T>
struct EigenNumberOf<T> {
  using type = std::make_unsigned_t<std::conditional_t<(sizeof(T) < 4), std::int32_t, T>>;
};

/// What Eigen computes in: integers without a sign, so that they wrap, and narrow floats widened.
template <class T>
using EigenNumber = typename EigenNumberOf<T>::type;

/// Whether the memory of `T`s can be read as Eigen's numbers.
template <class T>
inline constexpr bool is_eigen_number = sizeof(T) == sizeof(EigenNumber<T>);

template <class T>
auto as_eigen_numbers(const TensorView<T>& x) {
  using N = EigenNumber<std::remove_const_t<T>>;
  using Element = std::conditional_t<std::is_const_v<T>, const N, N>;
  return Access::make<TensorView<Element>>(layout_of(x), reinterpret_cast<Element*>(x.data()));
}

template <class N>
using RowMajorMatrix = Eigen::Matrix<N, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Whether the matrices in the last two axes have contiguous rows that follow one another.
template <Dense X>
bool is_in_rows(const X& x) {
  return (x.extent(-1) == 1 || x.stride(-1) == 1) &&
         (x.extent(-2) == 1 || x.stride(-2) >= x.extent(-1));
}

/// `x` as Eigen's numbers: borrowed if it `is_in_rows`, and otherwise a copy that is.
template <class T>
Tensor<const EigenNumber<T>> in_rows(const TensorView<const T>& x) {
  if constexpr (is_eigen_number<T>) {
    if (is_in_rows(x)) return {as_eigen_numbers(x), nullptr};
  }
  return cast<EigenNumber<T>>(x);
}

/// The matrix in the last two axes of `x`, which `is_in_rows`, `offset` elements in.
template <Dense X>
auto matrix_at(const X& x, index_t offset) {
  using Matrix = RowMajorMatrix<value_t<X>>;
  using Mapped = std::conditional_t<std::is_const_v<element_t<X>>, const Matrix, Matrix>;
  const index_t pitch = x.extent(-2) == 1 ? x.extent(-1) : x.stride(-2);
  return Eigen::Map<Mapped, Eigen::Unaligned, Eigen::OuterStride<>>(
      x.data() + offset, static_cast<Eigen::Index>(x.extent(-2)),
      static_cast<Eigen::Index>(x.extent(-1)),
      Eigen::OuterStride<>(static_cast<Eigen::Index>(pitch)));
}

/// Calls `write(view)` with `out` as Eigen's numbers if it `is_in_rows`, and otherwise with a
/// buffer that is, which it then copies to `out`.
template <class T, std::invocable<const TensorView<EigenNumber<T>>&> Write>
void write_in_rows(const char* operation, const TensorView<T>& out, const Write& write) {
  if constexpr (is_eigen_number<T>) {
    if (is_in_rows(out)) return write(as_eigen_numbers(out));
  }
  const auto buffer = allocate<EigenNumber<T>>(operation, out.shape());
  write(buffer.view());
  copy_into(out, in_type<T>(buffer));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
