// Where elements are not zero: flatnonzero and nonzero.
#pragma once

#include "ndview/ops/reduce/count_nonzero.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Dense X>
Tensor<index_t> nonzero_positions(const char* operation, const X& x) {
  const auto flags = nonzero_flags(operation, x);
  auto positions = allocate<index_t>(operation, {run_count_flags(flags.data(), flags.size())});
  run_list_flags(positions.data(), flags.data(), flags.size());
  return positions;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The flat, row-major positions of the elements that are not zero, in order.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<index_t> flatnonzero(const X& x) {
  return detail::nonzero_positions("flatnonzero", detail::as_view(x));
}

/// The indices of the elements that are not zero, in row-major order, with shape [rank, count]:
/// `result[axis]` is what NumPy's tuple holds there.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<index_t> nonzero(const X& x) {
  const Tensor<index_t> flat = detail::nonzero_positions("nonzero", detail::as_view(x));
  const index_t count = flat.size();
  const Shape shape = detail::as_view(x).shape();
  auto result = detail::allocate<index_t>("nonzero", {shape.rank(), count});
  if (result.empty()) return result;
  // Positions ascend, so only the first in each row needs dividing.
  const int last = shape.rank() - 1;
  const index_t length = shape[last];
  index_t* const out = result.data();
  index_t row_start = -length;
  Shape row;
  for (index_t i = 0; i < count; ++i) {
    const index_t position = flat.data()[i];
    if (position - row_start >= length) {
      row = detail::coordinates_of(position, shape);
      row_start = position - row.data()[last];
    }
    for (int axis = 0; axis < last; ++axis) out[axis * count + i] = row.data()[axis];
    out[last * count + i] = position - row_start;
  }
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
