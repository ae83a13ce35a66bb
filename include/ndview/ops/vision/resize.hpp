// resize: resampling one or two axes, as PyTorch's `interpolate` does.
#pragma once

#include <cstdint>

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/ops/vision/nearest.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/vision/resize_engine.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

template <class T>
void run_resize(const ResizeCall& call);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

template <class T>
concept Interpolable = OneOf<T, std::uint8_t, float, double, float16, bfloat16>;

/// The checked arguments of a resampling.
struct Resampling {
  Resampling(const char* operation, const Shape& from, const Shape& size,
             const ResizeOptions& options)
      : shape(from) {
    if (size.rank() != options.axes.rank() || size.rank() < 1 || size.rank() > 2) {
      fail(ErrorKind::argument, operation,
           {"size ", size, " and axes ", options.axes, " must both have one entry, or both two"});
    }
    if (options.mode == Interpolation::nearest && (options.align_corners || options.antialias)) {
      fail(ErrorKind::argument, operation,
           {"align_corners and antialias are for linear and cubic, not nearest"});
    }
    for (int i = 0; i < size.rank(); ++i) {
      const int axis = checked_axis(operation, from, options.axes[i]);
      if (i > 0 && axis == axes[0]) {
        fail(ErrorKind::axis, operation,
             {"axes ", options.axes, " repeat one axis of shape ", from});
      }
      if (size[i] < 1 || from[axis] < 1) {
        fail(ErrorKind::shape, operation,
             {"axes ", options.axes, " of shape ", from, " cannot become ", size,
              ": both need at least one pixel"});
      }
      axes.push_back(axis);
      shape[axis] = size[i];
    }
  }

  /// That of the result.
  Shape shape;
  /// As positions.
  Shape axes;
};

template <class Out, Dense X>
auto resized(const char* operation, const Out& out, const X& x, const Shape& size,
             const ResizeOptions& options) {
  using T = value_t<X>;
  static_assert(Real<T>, "resize takes real numbers: use cast<float> first");
  const Resampling resampling(operation, x.shape(), size, options);
  if (!Interpolable<T> && options.mode != Interpolation::nearest) {
    fail(ErrorKind::dtype, operation,
         {"the ", dtype_name(dtype_of<T>), " elements of shape ", x.shape(),
          " cannot be blended; for labels use Interpolation::nearest, or else cast<float>"});
  }
  return produce<T>(
      operation, out, resampling.shape, {footprint_of(x)}, [&](const TensorView<T>& result) {
        if (result.empty() || result.shape() == x.shape())
          return copy_elements<T>(result.data(), layout_of(result), x.data(), layout_of(x));
        const ResizeCall call{erased(x), erased(result), resampling.axes, options};
        if (options.mode == Interpolation::nearest) return resize_nearest<bytes_of<T>>(call);
        if constexpr (Interpolable<T>) run_resize<T>(call);
      });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `x` with `options.axes`, by default the last two, resampled to `size`. It blends uint8 and
/// floats of 16 bits or more; `nearest` takes any real type. To match a model that was trained on
/// Pillow's or torchvision's images, set `antialias`. NaN and infinity spread to every output near
/// them. An error if either size has no pixel.
///
/// ```cpp
/// #include <ndview/vision.hpp>
/// auto image = ndv::zeros<std::uint8_t>({480, 640, 3});
/// std::cout << ndv::resize(image, {224, 224}, {.axes = {0, 1}}).shape() << '\n';
/// ```
/// ```text
/// [224, 224, 3]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> resize(const X& x, const Shape& size,
                                                const ResizeOptions& options = {}) {
  return detail::resized("resize", detail::NewTensor(), detail::as_view(x), size, options);
}

/// `resize`, written to `out`. It allocates its filters and a few rows.
template <detail::Dense Out, detail::ArrayLike X, std::convertible_to<Shape> Size = Shape>
void resize_into(const Out& out, const X& x, const Size& size, const ResizeOptions& options = {}) {
  detail::resized("resize_into", out, detail::as_view(x), size, options);
}

/// `resize_into`, to the size of `out`.
template <detail::Dense Out, detail::ArrayLike X>
void resize_into(const Out& out, const X& x, const ResizeOptions& options = {}) {
  Shape size;
  for (const index_t axis : options.axes)
    size.push_back(out.extent(detail::checked_axis("resize_into", out.shape(), axis)));
  resize_into(out, x, size, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
