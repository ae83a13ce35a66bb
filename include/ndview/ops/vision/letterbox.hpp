// Letterbox: fitting an image into a detector's input without distorting it, and the way back.
#pragma once

#include <array>
#include <cmath>

#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/vision/box_convert.hpp"
#include "ndview/ops/vision/resize.hpp"

namespace ndv {

/// The options of `Letterbox::apply_into`. The defaults are those with which YOLO is trained.
struct LetterboxOptions {
  /// The value of the borders. For floats between 0 and 1, divide it by 255.
  double fill = 114;
  /// How the image is resampled.
  Interpolation mode = Interpolation::linear;
  /// As in `ResizeOptions`.
  bool antialias = false;
};

/// The largest copy of an image that fits a target with its aspect ratio kept, in the middle of it.
/// It rounds as Ultralytics' YOLO does.
class Letterbox {
 public:
  /// Both are {height, width}, and positive.
  NDVIEW_PER_BUILD Letterbox(const Shape& image, const Shape& target)
      : image_(checked(image)), target_(checked(target)) {
    const double by_height = static_cast<double>(target_[0]) / static_cast<double>(image_[0]);
    const double by_width = static_cast<double>(target_[1]) / static_cast<double>(image_[1]);
    scale_ = by_height < by_width ? by_height : by_width;
    for (std::size_t i = 0; i < 2; ++i) {
      const auto rounded =
          detail::convert<index_t>(std::nearbyint(static_cast<double>(image_[i]) * scale_));
      size_[i] = detail::larger(1, detail::smaller(rounded, target_[i]));
    }
  }

  /// How many pixels of the target one of the image spans.
  [[nodiscard]] NDVIEW_PER_BUILD double scale() const noexcept { return scale_; }

  /// The rows above the image in the target, and the columns to its left.
  [[nodiscard]] NDVIEW_PER_BUILD std::array<index_t, 2> padding() const noexcept {
    return {(target_[0] - size_[0]) / 2, (target_[1] - size_[1]) / 2};
  }

  /// Writes the scaled `image` and its borders to `out`. Both are [..., height, width, channels],
  /// or else both [..., height, width]. It allocates as `resize_into` does.
  template <detail::Dense Out, detail::Dense X>
  NDVIEW_PER_BUILD void apply_into(const Out& out, const X& image,
                                   const LetterboxOptions& options = {}) const {
    using T = detail::value_t<Out>;
    const char* const name = "Letterbox::apply_into";
    const int rows = row_axis(name, out.shape(), image.shape());
    const int columns = rows + 1;
    detail::check_output(name, "the output", detail::layout_of(out),
                         detail::with_entry(detail::with_entry(image.shape(), rows, target_[0]),
                                            columns, target_[1]));
    const T border = detail::scalar_as<T>(name, options.fill);

    const auto [top, left] = padding();
    const auto whole =
        detail::Access::make<TensorView<T>>(detail::layout_of(out), detail::writable_data(out));
    const auto middle = whole.narrow(rows, top, size_[0]);
    detail::resized(
        name, middle.narrow(columns, left, size_[1]), detail::as_view(image), {size_[0], size_[1]},
        {.mode = options.mode, .antialias = options.antialias, .axes = {rows, columns}});
    // The borders come last, because they may overlap the image.
    const auto fill_around = [&](const TensorView<T>& view, int axis, index_t start,
                                 index_t length) {
      fill(view.narrow(axis, 0, start), border);
      fill(view.narrow(axis, start + length, view.extent(axis) - start - length), border);
    };
    fill_around(whole, rows, top, size_[0]);
    fill_around(middle, columns, left, size_[1]);
  }

  /// Takes xyxy `boxes` of shape [..., 4] from the target's pixels to the image's, and clips them
  /// to it. NaN stays NaN.
  template <detail::ArrayLike X>
  [[nodiscard]] NDVIEW_PER_BUILD Tensor<detail::value_t<X>> to_image(const X& boxes) const {
    const auto undo = [this]<class F>(detail::Interval<F> edges, int xy) {
      const std::size_t axis = xy == 0 ? 1 : 0;
      const auto limit = static_cast<F>(image_[axis]);
      const auto in_image = [&](F edge) {
        const auto moved = static_cast<F>((edge - static_cast<double>(padding()[axis])) / scale_);
        return moved < 0 ? 0 : moved > limit ? limit : moved;
      };
      return detail::Interval<F>{in_image(edges.first), in_image(edges.second)};
    };
    return detail::map_boxes("Letterbox::to_image", detail::NewTensor(), detail::as_view(boxes),
                             undo);
  }

 private:
  using Size = std::array<index_t, 2>;

  NDVIEW_PER_BUILD static Size checked(const Shape& size) {
    if (size.rank() != 2 || size[0] < 1 || size[1] < 1) {
      detail::fail(ErrorKind::shape, "Letterbox",
                   {"size ", size, " is not a positive {height, width}"});
    }
    return {size[0], size[1]};
  }

  NDVIEW_PER_BUILD int row_axis(const char* operation, const Shape& out, const Shape& image) const {
    const auto has = [](const Shape& shape, int axis, const Size& size) {
      return axis >= 0 && axis + 1 < shape.rank() && shape[axis] == size[0] &&
             shape[axis + 1] == size[1];
    };
    for (const int axis : {image.rank() - 3, image.rank() - 2}) {
      if (has(image, axis, image_) && has(out, axis, target_)) return axis;
    }
    detail::fail(ErrorKind::shape, operation,
                 {"it fits ", Shape(image_), " into ", Shape(target_), ", but the image has shape ",
                  image, " and the output ", out});
  }

  Size image_;
  Size target_;
  /// That of the scaled image.
  Size size_ = {};
  double scale_;
};

}  // namespace ndv
