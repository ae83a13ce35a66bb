// matmul of a sparse tensor and a dense one, in either order.
#pragma once

#include "ndview/ops/linalg/product_shape.hpp"
#include "ndview/sparse/formats/base.hpp"
#include "ndview/sparse/formats/footprints.hpp"
#include "ndview/sparse/ops/product.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Where the sparse factor stands.
enum class Side { left, right };

/// Writes the product of `sparse` and `dense` to `out`. The last two have one batch, and contiguous
/// rows. With the sparse factor on the right, they are the transposes of the caller's.
template <class T, class Int, class N>
void multiply_sparse(const TensorView<N>& out, const Stored<const T, Int>& sparse, Side side,
                     const TensorView<const N>& dense) {
  const Shape& shape = sparse.pattern.shape;
  const int rank = shape.rank();
  const int summed = side == Side::left || rank == 1 ? rank - 1 : rank - 2;
  // An axis of the batch is walked by the sparse indices, or else by a loop over whole products.
  Layout out_batch = axes_between(layout_of(out), 0, out.rank() - 2);
  Layout dense_batch = axes_between(layout_of(dense), 0, out.rank() - 2);
  Projection rows;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis >= rank - 2) {
      rows.a.push_back(axis == summed ? 0 : out.stride(-2));
      rows.b.push_back(axis == summed ? dense.stride(-2) : 0);
      continue;
    }
    const int of = axis + out.rank() - rank;
    rows.a.push_back(out.stride(of));
    rows.b.push_back(dense.stride(of));
    if (shape[axis] > 1) out_batch.shape[of] = dense_batch.shape[of] = 1;
  }
  const SparseProduct<T, Int> product(sparse, rows, out.extent(-1));
  fill(out, N{});
  loops_over(out_batch, dense_batch).for_each([&](Offsets<2> at) {
    product.add_to(out.data() + at.of[0], dense.data() + at.of[1]);
  });
}

template <class T, class Int, class Out>
auto sparse_product(const char* operation, const Out& out, const Stored<const T, Int>& sparse,
                    Side side, const TensorView<const T>& dense) {
  const bool is_left = side == Side::left;
  const Shape& left = is_left ? sparse.pattern.shape : dense.shape();
  const Shape& right = is_left ? dense.shape() : sparse.pattern.shape;
  const auto write = [&](const TensorView<T>& target) {
    if (target.empty() || sparse.pattern.count == 0) return fill(target, T{});
    const TensorView<T> product = as_matrices(target, left.rank(), right.rank());
    const auto factor = in_rows(dense.rank() == 1 ? dense.unsqueeze(1)
                                : is_left         ? dense
                                                  : dense.swap_axes(-1, -2));
    write_in_rows(operation, is_left ? product : product.swap_axes(-1, -2), [&](const auto& rows) {
      const Shape shape = with_entry(rows.shape(), rows.rank() - 2, factor.extent(-2));
      multiply_sparse(rows, sparse, side, factor.view().broadcast_to(shape));
    });
  };
  const SparseFootprints in(sparse);
  return produce<T>(operation, out, product_shape(operation, left, right),
                    {in.values(), in.indices(), in.offsets(), footprint_of(dense)}, write);
}

template <class Out, Sparse S, ArrayLike X>
auto write_sparse_product(const char* operation, const Out& out, const S& s, Side side,
                          const X& x) {
  require_factors<typename S::value_type, value_t<X>>();
  return sparse_product<value_t<X>>(operation, out, stored_of(s), side, as_view(x));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `matmul(to_dense(s), x)`, but an unstored element adds nothing, even beside an infinity or NaN.
template <detail::Sparse S, detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> matmul(const S& s, const X& x) {
  return detail::write_sparse_product("matmul", detail::NewTensor(), s, detail::Side::left, x);
}

/// `matmul(x, to_dense(s))`, by the same rule.
template <detail::ArrayLike X, detail::Sparse S>
[[nodiscard]] Tensor<detail::value_t<X>> matmul(const X& x, const S& s) {
  return detail::write_sparse_product("matmul", detail::NewTensor(), s, detail::Side::right, x);
}

/// `matmul`, written to `out`. It allocates a copy of `x` or `out` if its rows are not contiguous,
/// or its numbers are narrower than 32 bits.
template <detail::Dense Out, detail::Sparse S, detail::ArrayLike X>
void matmul_into(const Out& out, const S& s, const X& x) {
  detail::write_sparse_product("matmul_into", out, s, detail::Side::left, x);
}

/// The same with the sparse factor on the right, where it is columns that need no copy.
template <detail::Dense Out, detail::ArrayLike X, detail::Sparse S>
void matmul_into(const Out& out, const X& x, const S& s) {
  detail::write_sparse_product("matmul_into", out, s, detail::Side::right, x);
}

/// Two sparse factors are a misuse.
template <detail::Sparse A, detail::Sparse B>
void matmul(const A& /*a*/, const B& /*b*/) {
  static_assert(detail::never<A>, "only one factor can be sparse: write matmul(a, to_dense(b))");
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
