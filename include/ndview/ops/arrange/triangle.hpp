// tril and triu: the matrices in the last two axes, with zeros on one side of a diagonal.
#pragma once

#include "ndview/core/view/copy.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <bool Lower, class Out, Dense X>
auto triangle(const char* operation, const Out& out, const X& x, index_t offset) {
  using T = value_t<X>;
  if (x.rank() < 2) fail(ErrorKind::shape, operation, {"shape ", x.shape(), " is not of matrices"});
  const index_t rows = x.extent(-2);
  const index_t columns = x.extent(-1);
  const index_t shift = larger(-rows - 1, smaller(offset, columns)) + (Lower ? 1 : 0);
  const auto write = [&](const TensorView<T>& target) {
    if (target.empty()) return;
    copy_into(target, x);
    for (index_t row = 0; const TensorView<T, 1>& lane : target.lanes(-1)) {
      const index_t cut = larger(0, smaller(row + shift, columns));
      T* const data = lane.data();
      const index_t step = lane.stride(0);
      for (index_t i = Lower ? cut : 0; i < (Lower ? columns : cut); ++i) data[i * step] = T{};
      if (++row == rows) row = 0;
    }
  };
  return produce<T>(operation, out, x.shape(), {footprint_of(x)}, write, InPlace::allowed);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A copy of `x` with zeros above the diagonal that is `offset` above the main one. An error below
/// rank 2.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> tril(const X& x, Index offset = 0) {
  return detail::triangle<true>("tril", detail::NewTensor(), detail::as_view(x), offset);
}

/// `tril`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void tril_into(const Out& out, const X& x, Index offset = 0) {
  detail::triangle<true>("tril_into", out, detail::as_view(x), offset);
}

/// A copy of `x` with zeros below the diagonal that is `offset` above the main one. An error below
/// rank 2.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> triu(const X& x, Index offset = 0) {
  return detail::triangle<false>("triu", detail::NewTensor(), detail::as_view(x), offset);
}

/// `triu`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void triu_into(const Out& out, const X& x, Index offset = 0) {
  detail::triangle<false>("triu_into", out, detail::as_view(x), offset);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
