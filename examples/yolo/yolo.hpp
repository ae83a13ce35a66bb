// Detection candidates from the output of YOLOv8 and its successors.
#pragma once

#include <ndview/ndview.hpp>

namespace examples {

/// What non-maximum suppression starts from, in the order of the anchors.
struct Candidates {
  ndv::Tensor<float> boxes;           ///< [n, 4]: left, top, right, bottom
  ndv::Tensor<float> scores;          ///< [n]
  ndv::Tensor<ndv::index_t> classes;  ///< [n]
};

/// The anchors whose best class scores above `threshold`. `output` is [4 + classes, anchors], and
/// is read as it lies, with no transpose. Its first four rows are each box's centre and size.
inline Candidates decode_yolo(ndv::TensorView<const float> output, float threshold) {
  using namespace ndv::operators;
  const auto [scores, classes] = ndv::max_with_index(output.slice("4:"), 0);
  const auto kept = ndv::flatnonzero(scores > threshold);

  const auto centre = ndv::take(output.slice("0:2"), kept, 1);
  const auto half = ndv::take(output.slice("2:4"), kept, 1) / 2;
  const auto corners = ndv::concatenate({centre - half, centre + half});
  return {corners.transpose(), ndv::take(scores, kept), ndv::take(classes, kept)};
}

}  // namespace examples
