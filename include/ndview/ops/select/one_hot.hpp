// one_hot and sequence_mask: tensors that follow from labels or lengths.
#pragma once

#include "ndview/ops/select/scatter.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// A copy of `x`, of shape [batch, time, ...], with `value` from time `lengths[b]` on in each
/// `x[b]`.
template <detail::Dense X, detail::Dense Lengths, detail::Scalar Value = detail::value_t<X>>
[[nodiscard]] Tensor<detail::value_t<X>> sequence_mask(const X& x, const Lengths& lengths,
                                                       const Value& value = {}) {
  using T = detail::value_t<X>;
  const index_t time = x.extent(detail::checked_axis("sequence_mask", x.shape(), 1));
  detail::check_shape("sequence_mask", "lengths", lengths.shape(), {x.extent(0)});
  const T padding = detail::scalar_as<T>("sequence_mask", value);
  Tensor<T> result = clone(x);
  for (index_t b = 0; b < x.extent(0); ++b) {
    const index_t length = Index(lengths(b));
    if (length < 0 || length > time) {
      detail::fail(ErrorKind::index, "sequence_mask",
                   {"length ", length, " is out of range for axis 1 of shape ", x.shape()});
    }
    fill(result[b].narrow(0, length, time - length), padding);
  }
  return result;
}

/// Zeros, with a 1 at each of `indices` along a new axis of extent `depth`.
template <Element T = float, detail::Dense Indices>
[[nodiscard]] Tensor<T> one_hot(const Indices& indices, Index depth, Index axis = -1) {
  const auto lanes = indices.unsqueeze(axis);
  const int along = detail::checked_axis("one_hot", lanes.shape(), axis);
  Tensor<T> result =
      detail::filled<T>("one_hot", detail::with_entry(lanes.shape(), along, depth), 0);
  detail::put_in_lanes("one_hot", result, lanes, 1, along);
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
