// What the engine of resampling is asked to do.
#pragma once

#include "ndview/engine/axis_call.hpp"

namespace ndv {

/// How a value between samples is found.
enum class Interpolation {
  nearest,  ///< the sample at or before it, as in PyTorch and OpenCV
  linear,   ///< from two samples along each axis
  cubic,    ///< from four, with a = -0.75; or with antialiasing -0.5, as in Pillow
};

/// The options of `resize` and `resize_argmax`, as for PyTorch's `interpolate`.
struct ResizeOptions {
  /// How a value between samples is found.
  Interpolation mode = Interpolation::linear;
  /// Aligns the centres of the corner pixels instead of their outer edges. Not for `nearest`.
  bool align_corners = false;
  /// Widens the filter where it shrinks, so that every pixel counts. Not for `nearest`.
  bool antialias = false;
  /// The one or two axes that change: `{0, 1}` for an image of [height, width, channels].
  Shape axes = {-2, -1};
};

namespace detail {

/// Neither view is empty, and they share no memory.
struct ResizeCall {
  ErasedView in;
  ErasedView out;
  /// `options.axes`, as positions.
  const Shape& axes;
  const ResizeOptions& options;
  /// For `resize_argmax`, the axis to search, along which `out` has extent 1, and the search.
  int class_axis = -1;
  void (*argmax)(const AxisCall&, bool select_last) = nullptr;
};

}  // namespace detail
}  // namespace ndv
