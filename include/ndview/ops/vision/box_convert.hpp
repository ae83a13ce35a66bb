// box_convert: the three ways to write a box.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/unaliased.hpp"

namespace ndv {

/// What the four numbers of a box are.
enum class BoxFormat {
  xyxy,    ///< left, top, right, bottom
  xywh,    ///< left, top, width, height
  cxcywh,  ///< the centre's x and y, width, height
};

namespace detail::inline NDVIEW_BUILD {

/// A box's two numbers for x, or for y.
template <class F>
struct Interval {
  F first;
  F second;
};

/// Writes `change(interval, 0)` for the x of each box, and `change(interval, 1)` for its y.
template <class Out, Dense X, class Change>
auto map_boxes(const char* operation, const Out& out, const X& boxes, const Change& change) {
  using T = value_t<X>;
  using F = compute_t<T>;
  require_elements<Takes::floats, T>();
  const Layout& from = layout_of(boxes);
  const int last = from.rank() - 1;
  if (last < 0 || from.extent(last) != 4) {
    fail(ErrorKind::shape, operation,
         {"boxes of shape ", from.shape,
          " do not end in an axis of 4; take those columns with narrow, or transpose"});
  }
  const auto write = [&](const TensorView<T>& result) {
    const index_t in_step = from.stride(last);
    const index_t out_step = result.stride(last);
    const auto map_run = [&](Offsets<2> at, Loop<2> run) {
      for (index_t i = 0; i < run.extent; ++i) {
        T* const to = result.data() + at.of[0] + i * run.stride.of[0];
        const T* const in = boxes.data() + at.of[1] + i * run.stride.of[1];
        for (int xy = 0; xy < 2; ++xy) {
          const Interval<F> changed = change(
              Interval<F>{convert<F>(in[xy * in_step]), convert<F>(in[(xy + 2) * in_step])}, xy);
          to[xy * out_step] = round_result<T>(changed.first);
          to[(xy + 2) * out_step] = round_result<T>(changed.second);
        }
      }
    };
    for_each_run(map_run, without_axis(layout_of(result), last), without_axis(from, last));
  };
  return produce<T>(operation, out, from.shape, {footprint_of(boxes)}, write, InPlace::allowed);
}

template <class Out, Dense X>
auto convert_boxes(const char* operation, const Out& out, const X& boxes, BoxFormat from,
                   BoxFormat to) {
  // By way of the corners, as in torchvision.
  return map_boxes(operation, out, boxes, [=]<class F>(Interval<F> given, int /*xy*/) {
    if (from == to) return given;
    const auto [a, b] = given;
    const F low = from == BoxFormat::cxcywh ? a - b / 2 : a;
    const F high = from == BoxFormat::xyxy ? b : from == BoxFormat::xywh ? a + b : a + b / 2;
    return Interval<F>{to == BoxFormat::cxcywh ? (low + high) / 2 : low,
                       to == BoxFormat::xyxy ? high : high - low};
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Floating-point `boxes` of shape [..., 4], in another format. Any other shape is an error.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> box_convert(const X& boxes, BoxFormat from, BoxFormat to) {
  return detail::convert_boxes("box_convert", detail::NewTensor(), detail::as_view(boxes), from,
                               to);
}

/// `box_convert`, written to `out`, which may be `boxes`.
template <detail::Dense Out, detail::ArrayLike X>
void box_convert_into(const Out& out, const X& boxes, BoxFormat from, BoxFormat to) {
  detail::convert_boxes("box_convert_into", out, detail::as_view(boxes), from, to);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
