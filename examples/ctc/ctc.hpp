// Greedy decoding for speech and text recognisers that were trained with CTC.
#pragma once

#include <vector>

#include <ndview/ndview.hpp>

namespace examples {

/// The best token of each frame of [frames, tokens], with repeats merged and then blanks dropped.
/// Softmax keeps the order, so logits and probabilities give the same answer.
inline std::vector<ndv::index_t> decode_ctc(ndv::TensorView<const float> logits,
                                            ndv::index_t blank = 0) {
  std::vector tokens = ndv::to_vector(ndv::unique_consecutive(ndv::argmax(logits, -1)));
  std::erase(tokens, blank);
  return tokens;
}

}  // namespace examples
