// matmul and dot of dense tensors.
#pragma once

#include "ndview/ops/arrange/views.hpp"
#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/ops/linalg/eigen_matrix.hpp"
#include "ndview/ops/linalg/product_shape.hpp"
#include "ndview/ops/reduce/vecdot.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A factor as Eigen maps it: in rows, or else as the transpose of one that is.
template <class T>
struct MappedFactor {
  explicit MappedFactor(const TensorView<const T>& x)
      : is_transposed(!is_in_rows(x) && is_in_rows(x.swap_axes(-1, -2))),
        rows(in_rows(is_transposed ? x.swap_axes(-1, -2) : x)) {}

  /// Calls `use(matrix)` with the one that is `offset` elements in.
  template <class Use>
  void visit(index_t offset, const Use& use) const {
    is_transposed ? use(matrix_at(rows, offset).transpose()) : use(matrix_at(rows, offset));
  }

  bool is_transposed;
  Tensor<const EigenNumber<T>> rows;
};

template <class T>
void multiply_with_eigen(const char* operation, const TensorView<T>& out,
                         const TensorView<const T>& a, const TensorView<const T>& b) {
  using N = EigenNumber<T>;
  const MappedFactor<T> left(a);
  const MappedFactor<T> right(b);
  write_in_rows(operation, out, [&](const TensorView<N>& product) {
    const auto batch_of = [](const auto& x) { return axes_between(layout_of(x), 0, x.rank() - 2); };
    const Layout batch = batch_of(product);
    const auto spread = [&](const MappedFactor<T>& factor) {
      return broadcast(operation, batch_of(factor.rows), batch.shape, bytes_of<N>).layout;
    };
    loops_over(batch, spread(left), spread(right)).for_each([&](Offsets<3> at) {
      left.visit(at.of[1], [&](const auto& x) {
        right.visit(at.of[2],
                    [&](const auto& y) { matrix_at(product, at.of[0]).noalias() = x * y; });
      });
    });
  });
}

/// Whether vecdot's kernel should take the product of `rows` by `depth` and `depth` by `columns`.
/// It uses the CPU's widest vectors, where Eigen has only those of the compiler's flags. Eigen
/// starts sooner on tiny matrices, and can share large ones among OpenMP's threads.
constexpr bool is_thin(index_t rows, index_t depth, index_t columns) {
  return smaller(rows, columns) <= 128 && larger(rows, columns) * depth >= 128;
}

/// The three have at least two axes, and `out` shares no memory with the others.
template <class T>
void multiply_matrices(const char* operation, const TensorView<T>& out,
                       const TensorView<const T>& a, const TensorView<const T>& b) {
  if (a.empty() || b.empty()) return fill(out, T{});
  if constexpr (HasDotKernel<T>) {
    if (is_thin(a.extent(-2), a.extent(-1), b.extent(-1)) && out.rank() < max_rank) {
      const auto write = [&](const TensorView<dot_t<T>>& sums) {
        const int axis = out.rank();
        write_dot_products<T>(
            sums.unsqueeze(axis), a.unsqueeze(-2), b.swap_axes(-1, -2).unsqueeze(-3),
            with_entry(sums.unsqueeze(axis).shape(), axis, a.extent(-1)), axis, {});
      };
      if constexpr (Floating<T>) {
        return write(out);
      } else {
        const auto sums = allocate<dot_t<T>>(operation, out.shape());
        write(sums);
        return cast_into(out, sums);
      }
    }
  }
  if (is_in_rows(out)) return multiply_with_eigen(operation, out, a, b);
  multiply_with_eigen(operation, out.swap_axes(-1, -2), b.swap_axes(-1, -2), a.swap_axes(-1, -2));
}

template <class T, class Out>
auto matrix_product(const char* operation, const Out& out, const TensorView<const T>& a,
                    const TensorView<const T>& b) {
  const auto write = [&](const TensorView<T>& target) {
    multiply_matrices<T>(operation, as_matrices(target, a.rank(), b.rank()),
                         a.rank() == 1 ? a.unsqueeze(0) : a, b.rank() == 1 ? b.unsqueeze(1) : b);
  };
  return produce<T>(operation, out, product_shape(operation, a.shape(), b.shape()),
                    {footprint_of(a), footprint_of(b)}, write);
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

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The products of the matrices in the last two axes; the other axes broadcast. A vector counts as
/// a row on the left and as a column on the right. Integers wrap. An error unless `a` has as many
/// columns as `b` has rows.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> matmul(const A& a, const B& b) {
  detail::require_factors<detail::value_t<A>, detail::value_t<B>>();
  return detail::matrix_product<detail::value_t<A>>("matmul", detail::NewTensor(),
                                                    detail::as_view(a), detail::as_view(b));
}

/// `matmul`, written to `out`. It may copy an operand that is contiguous along neither of its last
/// two axes, or whose elements have fewer than 32 bits, and Eigen allocates its own work space.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void matmul_into(const Out& out, const A& a, const B& b) {
  detail::require_factors<detail::value_t<A>, detail::value_t<B>>();
  detail::matrix_product<detail::value_t<A>>("matmul_into", out, detail::as_view(a),
                                             detail::as_view(b));
}

/// `matmul` for vectors and matrices, and `multiply` at rank 0. Beyond rank 2, as in NumPy, each
/// row of `a` meets each column of every matrix in `b`.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::value_t<A>> dot(const A& a, const B& b) {
  detail::require_factors<detail::value_t<A>, detail::value_t<B>>();
  return detail::dot_product<detail::value_t<A>>("dot", detail::NewTensor(), detail::as_view(a),
                                                 detail::as_view(b));
}

/// `dot`, written to `out`. It allocates as `matmul_into` does; and if `b` has over two axes, a
/// copy of it and the result.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void dot_into(const Out& out, const A& a, const B& b) {
  detail::require_factors<detail::value_t<A>, detail::value_t<B>>();
  detail::dot_product<detail::value_t<A>>("dot_into", out, detail::as_view(a), detail::as_view(b));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
