// resize_argmax: a label image from a segmentation model's small logits.
#pragma once

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/vision/resize.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Integer Int, class Out, Dense X>
auto resized_labels(const char* operation, const Out& out, const X& logits, const Shape& size,
                    index_t axis, const ResizeOptions& options) {
  using T = value_t<X>;
  static_assert(Interpolable<T>,
                "resize_argmax takes uint8, or floats of 16 bits or more: use cast<float> first");
  const Resampling resampling(operation, logits.shape(), size, options);
  const int along = checked_axis(operation, logits.shape(), axis);
  if (along == resampling.axes[0] || along == resampling.axes[-1]) {
    fail(ErrorKind::axis, operation,
         {"axis ", axis, " of shape ", logits.shape(),
          " holds the classes, so it cannot be one of the resized axes ", options.axes});
  }
  if (logits.extent(along) == 0)
    fail(ErrorKind::shape, operation, {"axis ", axis, " of shape ", logits.shape(), " is empty"});
  check_holds_indices<Int>(operation, logits.extent(along));
  const auto write = [&](const TensorView<Int>& labels) {
    if (labels.empty()) return;
    const TensorView<Int> with_classes = labels.unsqueeze(along);
    run_resize<T>({erased(logits), erased(with_classes), resampling.axes, options, along,
                   run_argmax<T, true>});
  };
  return produce<Int>(operation, out, without_axis(resampling.shape, along), {footprint_of(logits)},
                      write);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `argmax<Int>(resize(logits, size, options), axis)`, but it holds only a few rows of the resized
/// logits at a time. Mask a class with a large negative number: -inf would blend to NaN, and win.
template <detail::Integer Int = index_t, detail::Dense X>
[[nodiscard]] Tensor<Int> resize_argmax(const X& logits, const Shape& size, Index axis,
                                        const ResizeOptions& options = {}) {
  return detail::resized_labels<Int>("resize_argmax", detail::NewTensor(), detail::as_view(logits),
                                     size, axis, options);
}

/// `resize_argmax`, written to integers that can hold every class. It allocates as `resize_into`
/// does.
template <detail::Dense Out, detail::Dense X>
void resize_argmax_into(const Out& out, const X& logits, const Shape& size, Index axis,
                        const ResizeOptions& options = {}) {
  static_assert(detail::Integer<detail::value_t<Out>>,
                "labels go to a view of integers, such as std::uint8_t");
  detail::resized_labels<detail::value_t<Out>>("resize_argmax_into", out, detail::as_view(logits),
                                               size, axis, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
