// A label image from the logits of a semantic segmentation model.
#pragma once

#include <cstdint>

#include <ndview/ndview.hpp>

namespace examples {

/// Each pixel's best class, from logits of [classes, height, width]. The labels are written as
/// bytes straight away, so more than 256 classes are an error.
inline ndv::Tensor<std::uint8_t> label_image(ndv::TensorView<const float> logits) {
  return ndv::argmax<std::uint8_t>(logits, 0);
}

}  // namespace examples
