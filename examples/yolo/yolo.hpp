// Detections from the output of YOLOv8 and its successors.
#pragma once

#include <ndview/ndview.hpp>
#include <ndview/vision.hpp>

namespace examples {

/// Best first.
struct Detections {
  ndv::Tensor<float> boxes;           ///< [n, 4]: left, top, right, bottom, in the image's pixels
  ndv::Tensor<float> scores;          ///< [n]
  ndv::Tensor<ndv::index_t> classes;  ///< [n]
};

/// The objects that score above `threshold`, in an image that `fit` made the model's input of.
/// `output` is [4 + classes, anchors], and is read as it lies, with no transposed copy. Its first
/// four rows are each box's centre and size.
inline Detections decode_yolo(ndv::TensorView<const float> output, const ndv::Letterbox& fit,
                              float threshold = 0.25F, double iou = 0.7) {
  using namespace ndv::operators;
  const auto [all_scores, all_classes] = ndv::max_with_index(output.slice("4:"), 0);
  const auto likely = ndv::flatnonzero(all_scores > threshold);

  const auto boxes = ndv::box_convert(ndv::take(output.slice(":4").transpose(), likely, 0),
                                      ndv::BoxFormat::cxcywh, ndv::BoxFormat::xyxy);
  const auto scores = ndv::take(all_scores, likely);
  const auto classes = ndv::take(all_classes, likely);

  const auto kept = ndv::batched_nms(boxes, scores, classes, iou);
  return {fit.to_image(ndv::take(boxes, kept, 0)), ndv::take(scores, kept),
          ndv::take(classes, kept)};
}

}  // namespace examples
