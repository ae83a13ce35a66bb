// one_hot and sequence_mask: tensors that follow from labels or lengths.
#pragma once

#include "ndview/ops/select/scatter.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class Out, Dense X, Dense Lengths, Scalar Value>
auto masked_sequences(const char* operation, const Out& out, const X& x, const Lengths& lengths,
                      const Value& value) {
  using T = value_t<X>;
  const index_t time = x.extent(checked_axis(operation, x.shape(), 1));
  check_shape(operation, "lengths", lengths.shape(), {x.extent(0)});
  const T padding = scalar_as<T>(operation, value);
  for (const Index length : lengths.flat()) {
    if (length >= 0 && length <= time) continue;
    fail(ErrorKind::index, operation,
         {"length ", index_t{length}, " is out of range for axis 1 of shape ", x.shape()});
  }
  const auto write = [&](const TensorView<T>& result) {
    copy_into(result, x);
    for (index_t b = 0; const Index length : lengths.flat())
      fill(result[b++].narrow(0, length, time - length), padding);
  };
  return produce<T>(operation, out, x.shape(), {footprint_of(x), footprint_of(lengths)}, write,
                    InPlace::allowed);
}

template <Element T, class Out, Dense Indices>
auto encoded_one_hot(const char* operation, const Out& out, const Indices& indices, index_t depth,
                     index_t axis) {
  require_elements<Takes::indices, value_t<Indices>>();
  const Layout lanes = unsqueezed(operation, layout_of(indices), axis).layout;
  const int along = checked_axis(operation, lanes.shape, axis);
  const Shape shape = with_entry(lanes.shape, along, depth);
  checked_size(operation, shape, bytes_of<T>);
  check_taken(operation, indices.data(), lanes, shape, along);
  return produce<T>(
      operation, out, shape, {footprint_of(indices)}, [&](const TensorView<T>& result) {
        fill(result, 0);
        const index_t step = result.stride(along);
        for_each_pair(without_axis(layout_of(result), along), layout_of(indices),
                      [&](index_t lane, index_t at) {
                        const index_t index = Index(indices.data()[at]);
                        result.data()[lane + (index < 0 ? index + depth : index) * step] =
                            convert<T>(1);
                      });
      });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A copy of `x`, of shape [batch, time, ...], with `value` from time `lengths[b]` on in each
/// `x[b]`. A length that is negative or past the axis is an error.
template <detail::Dense X, detail::ArrayLike Lengths = detail::BracedIndices,
          detail::Scalar Value = detail::value_t<X>>
[[nodiscard]] Tensor<detail::value_t<X>> sequence_mask(const X& x, const Lengths& lengths,
                                                       const Value& value = {}) {
  return detail::masked_sequences("sequence_mask", detail::NewTensor(), detail::as_view(x),
                                  detail::as_view(lengths), value);
}

/// `sequence_mask`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X, detail::ArrayLike Lengths = detail::BracedIndices,
          detail::Scalar Value = detail::value_t<X>>
void sequence_mask_into(const Out& out, const X& x, const Lengths& lengths,
                        const Value& value = {}) {
  detail::masked_sequences("sequence_mask_into", out, detail::as_view(x), detail::as_view(lengths),
                           value);
}

/// Zeros, with a 1 at each of `indices` along a new axis of extent `depth`. As in ONNX, a negative
/// index counts from the end; one out of range is an error.
template <Element T = float, detail::ArrayLike Indices = detail::BracedIndices>
[[nodiscard]] Tensor<T> one_hot(const Indices& indices, Index depth, Index axis = -1) {
  return detail::encoded_one_hot<T>("one_hot", detail::NewTensor(), detail::as_view(indices), depth,
                                    axis);
}

/// `one_hot`, written to `out`, in its element type.
template <detail::Dense Out, detail::ArrayLike Indices = detail::BracedIndices>
void one_hot_into(const Out& out, const Indices& indices, Index depth, Index axis = -1) {
  detail::encoded_one_hot<detail::value_t<Out>>("one_hot_into", out, detail::as_view(indices),
                                                depth, axis);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
