// Stand-ins for models' outputs: seeded noise of the usual shape, with answers planted in it. No
// model made these numbers.
#pragma once

#include <cmath>
#include <random>

#include <ndview/ndview.hpp>

namespace examples {

/// Random numbers that, unlike the standard distributions', are the same with every compiler.
class Noise {
 public:
  ndv::index_t below(ndv::index_t limit) { return static_cast<ndv::index_t>(engine_()) % limit; }

  float between(float low, float high) {
    return low + ((high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F);
  }

  ndv::Tensor<float> tensor(const ndv::Shape& shape, float low, float high) {
    auto x = ndv::empty<float>(shape);
    for (float& element : x.span()) element = between(low, high);
    return x;
  }

 private:
  std::mt19937 engine_{1};
};

/// [1, 84, 8400], as from YOLOv8 at 640 pixels: six objects, each seen by five anchors in a row.
inline ndv::Tensor<float> synthetic_detections() {
  Noise noise;
  auto output = noise.tensor({1, 84, 8400}, 0, 0.01F);
  for (int object = 0; object < 6; ++object) {
    const auto anchors = output[0].narrow(1, noise.below(8395), 5);
    ndv::copy_into(anchors[4 + noise.below(80)], noise.tensor({5}, 0.3F, 0.95F));
    for (const auto row : anchors.slice("0:4")) {
      const float pixels = noise.between(200, 400);
      ndv::copy_into(row, noise.tensor({5}, pixels, pixels + 4));
    }
  }
  return output;
}

/// [1, 21, 128, 128], for Pascal VOC at 512 pixels: four rectangles on a background of class 0.
inline ndv::Tensor<float> synthetic_scene() {
  Noise noise;
  auto logits = noise.tensor({1, 21, 128, 128}, -2, 2);
  ndv::add_into(logits.at(0, 0), logits.at(0, 0), 5);
  for (int object = 0; object < 4; ++object) {
    const auto plane = logits.at(0, 1 + noise.below(20));
    const auto rows = plane.narrow(0, noise.below(88), 40);
    const auto rectangle = rows.narrow(1, noise.below(78), 50);
    ndv::add_into(rectangle, rectangle, 10 + (5 * object));
  }
  return logits;
}

/// [1, frames, tokens] of CTC logits: runs of up to four frames, half of which are the blank, 0.
inline ndv::Tensor<float> synthetic_ctc(ndv::index_t frames, ndv::index_t tokens) {
  Noise noise;
  auto logits = noise.tensor({1, frames, tokens}, -4, 4);
  for (ndv::index_t start = 0, end = 0; start < frames; start = end) {
    end += 1 + noise.below(4);
    const ndv::index_t token = noise.below(2) == 0 ? 0 : noise.below(tokens);
    ndv::fill(logits.slice(0, ndv::range(start, end), token), 10);
  }
  return logits;
}

/// [1, 500, 32], as from wav2vec 2.0 on ten seconds of speech.
inline ndv::Tensor<float> synthetic_speech() { return synthetic_ctc(500, 32); }

/// [1, 1, 151936], as from Qwen2. The tail is exponential, so a few tokens stand out.
inline ndv::Tensor<float> synthetic_next_token() {
  auto logits = Noise().tensor({1, 1, 151936}, 0, 1);
  for (float& logit : logits.span()) logit = -1.5F * std::log(1 - logit);
  return logits;
}

}  // namespace examples
