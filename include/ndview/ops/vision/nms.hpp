// box_iou, nms and batched_nms: how boxes overlap.
#pragma once

#include <cmath>
#include <cstdint>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/sort/sort.hpp"
#include "ndview/ops/vision/iou_job.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/vision/iou_engine.hpp"
#endif

namespace ndv {

/// The options of `nms` and `batched_nms`.
struct NmsOptions {
  /// Stops once this many boxes are kept, of all classes together.
  Index max_count = INT64_MAX;
};

namespace detail::inline NDVIEW_COMPILED {

/// `out` is contiguous.
template <class F>
void run_box_iou(F* out, const BoxList<F>& rows, const BoxList<F>& columns);

/// Returns how many boxes are kept.
template <class F>
index_t run_nms(const NmsCall<F>& call);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// Boxes of shape [n, 4] in the type that they are computed in. Only narrow floats are copied.
template <Dense X>
Tensor<const compute_t<value_t<X>>> checked_boxes(const char* operation, const X& boxes) {
  require_elements<Takes::floats, value_t<X>>();
  if (boxes.rank() != 2 || boxes.extent(1) != 4) {
    fail(ErrorKind::shape, operation,
         {"boxes have shape ", boxes.shape(),
          ", but must have [n, 4]; pick one image, and transpose or narrow its output"});
  }
  return asarray<compute_t<value_t<X>>>(boxes);
}

template <class F>
BoxList<F> box_list(const Tensor<const F>& boxes) {
  return {boxes.data(), boxes.extent(0), boxes.stride(0), boxes.stride(1)};
}

template <class Out, Dense A, Dense B>
auto pairwise_iou(const char* operation, const Out& out, const A& a, const B& b) {
  using T = value_t<A>;
  static_assert(std::same_as<T, value_t<B>>,
                "the boxes have different element types: convert one set with cast<T>(x)");
  const auto rows = checked_boxes(operation, a);
  const auto columns = checked_boxes(operation, b);
  const Shape shape{rows.extent(0), columns.extent(0)};
  const auto write = [&](compute_t<T>* data) {
    run_box_iou(data, box_list(rows), box_list(columns));
  };
  if constexpr (std::same_as<T, compute_t<T>>) {
    return produce_contiguous<T>(operation, out, shape, {footprint_of(rows)}, write);
  } else {
    return deliver(operation, out,
                   in_type<T>(produce_contiguous<float>(operation, NewTensor(), shape, {}, write)));
  }
}

/// `classes` is a view, or `nullptr` if all the boxes are of one.
template <Dense Boxes, Dense Scores, class Classes>
Tensor<index_t> kept_boxes(const char* operation, const Boxes& given, const Scores& scores,
                           const Classes& classes, double iou, const NmsOptions& options) {
  using F = compute_t<value_t<Boxes>>;
  const auto boxes = checked_boxes(operation, given);
  const index_t count = boxes.extent(0);
  check_shape(operation, "scores", scores.shape(), {count});
  if (is_nan(iou) || iou < 0 || iou > 1)
    fail(ErrorKind::argument, operation, {"iou = ", iou, " is not between 0 and 1"});
  if (options.max_count < 0) {
    fail(ErrorKind::argument, operation,
         {"max_count = ", index_t{options.max_count}, " is negative; leave it out to keep all"});
  }
  Tensor<index_t> labels;
  if constexpr (Dense<Classes>) {
    static_assert(Integer<value_t<Classes>>, "classes are integers: use cast<std::int64_t>");
    check_shape(operation, "classes", classes.shape(), {count});
    labels = cast<index_t>(classes);
  }

  // Rounded down, it parts the overlaps exactly as `iou` does.
  const auto nearest = static_cast<F>(iou);
  const F threshold = nearest > iou ? std::nextafter(nearest, F{0}) : nearest;
  const Tensor<index_t> order = argsort(scores, {.descending = true});
  const index_t kept =
      run_nms<F>({box_list(boxes), order.data(), labels.data(), threshold, options.max_count});
  return clone(order.view().narrow(0, 0, kept));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The intersection over union of each of `a`, of shape [n, 4], with each of `b`, of [m, 4], as
/// [n, m]. Boxes are xyxy. One of no area, or inside out, gives 0; one that is not finite, NaN.
/// The sum of two areas must fit the type.
template <detail::Dense A, detail::Dense B>
[[nodiscard]] Tensor<detail::value_t<A>> box_iou(const A& a, const B& b) {
  return detail::pairwise_iou("box_iou", detail::NewTensor(), detail::as_view(a),
                              detail::as_view(b));
}

/// `box_iou`, written to `out`. It allocates a copy of `b`, a result if `out` is not contiguous,
/// and float32 copies of narrow floats.
template <detail::Dense Out, detail::Dense A, detail::Dense B>
void box_iou_into(const Out& out, const A& a, const B& b) {
  detail::pairwise_iou("box_iou_into", out, detail::as_view(a), detail::as_view(b));
}

/// Non-maximum suppression: the indices of the xyxy `boxes`, of shape [n, 4], that no better kept
/// box overlaps by more than `iou`. They come best first. Equal `scores` go to the lowest index,
/// and NaN ranks highest. A box that has no area, or is not finite, is kept and suppresses nothing.
/// An error unless `iou` is from 0 to 1.
///
/// ```cpp
/// #include <ndview/vision.hpp>
/// auto boxes = ndv::tensor<float>({{0, 0, 9, 9}, {1, 0, 9, 9}, {20, 20, 29, 29}});
/// std::cout << ndv::nms(boxes, ndv::tensor({0.8F, 0.9F, 0.4F}), 0.5) << '\n';
/// ```
/// ```text
/// [1 2]
/// ```
template <detail::Dense Boxes, detail::ArrayLike Scores>
[[nodiscard]] Tensor<index_t> nms(const Boxes& boxes, const Scores& scores, double iou,
                                  const NmsOptions& options = {}) {
  return detail::kept_boxes("nms", detail::as_view(boxes), detail::as_view(scores), nullptr, iou,
                            options);
}

/// `nms`, where boxes of different `classes`, which are any integers, do not suppress each other.
template <detail::Dense Boxes, detail::ArrayLike Scores, detail::ArrayLike Classes>
[[nodiscard]] Tensor<index_t> batched_nms(const Boxes& boxes, const Scores& scores,
                                          const Classes& classes, double iou,
                                          const NmsOptions& options = {}) {
  return detail::kept_boxes("batched_nms", detail::as_view(boxes), detail::as_view(scores),
                            detail::as_view(classes), iou, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
