// Three pipelines as they are usually written, with pointers and no ndview. The tests
// compare results with them, and the benchmark times.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace examples::by_hand {

/// The position of the first largest of `count` values that lie `stride` apart.
inline std::int64_t best_of(const float* values, std::int64_t count, std::int64_t stride) {
  std::int64_t best = 0;
  float largest = values[0];
  for (std::int64_t i = 1; i < count; ++i) {
    if (values[i * stride] > largest) {
      largest = values[i * stride];
      best = i;
    }
  }
  return best;
}

struct Detection {
  std::array<float, 4> box;
  float score;
  std::int64_t label;

  bool operator==(const Detection&) const = default;
};

inline float iou_of(const std::array<float, 4>& a, const std::array<float, 4>& b) {
  const float shared = std::max(std::min(a[2], b[2]) - std::max(a[0], b[0]), 0.F) *
                       std::max(std::min(a[3], b[3]) - std::max(a[1], b[1]), 0.F);
  return shared / (((a[2] - a[0]) * (a[3] - a[1])) + ((b[2] - b[0]) * (b[3] - b[1])) - shared);
}

/// One anchor after another, reading down its column. The image is 1280 x 720, fitted into 640 x
/// 640.
inline std::vector<Detection> decode_yolo(const float* output, std::int64_t classes,
                                          std::int64_t anchors, float threshold, double iou) {
  std::multimap<float, Detection, std::greater<>> likely;
  for (std::int64_t i = 0; i < anchors; ++i) {
    const std::int64_t best = best_of(output + (4 * anchors) + i, classes, anchors);
    const float score = output[((4 + best) * anchors) + i];
    if (score <= threshold) continue;
    const float x = output[i];
    const float y = output[anchors + i];
    const float w = output[(2 * anchors) + i];
    const float h = output[(3 * anchors) + i];
    likely.insert({score, {{x - (w / 2), y - (h / 2), x + (w / 2), y + (h / 2)}, score, best}});
  }

  std::vector<Detection> kept;
  for (const auto& entry : likely) {
    const Detection& next = entry.second;
    const auto suppresses = [&](const Detection& better) {
      return better.label == next.label && iou_of(better.box, next.box) > iou;
    };
    if (std::ranges::none_of(kept, suppresses)) kept.push_back(next);
  }
  for (Detection& found : kept) {
    for (const std::size_t x : {0U, 2U}) {
      found.box[x] = std::clamp(found.box[x] * 2, 0.F, 1280.F);
      found.box[x + 1] = std::clamp((found.box[x + 1] - 140) * 2, 0.F, 720.F);
    }
  }
  return kept;
}

/// One pixel after another, blending four logits of each class, at four times their size.
inline std::vector<std::uint8_t> label_image(const float* logits, std::int64_t classes,
                                             std::int64_t height, std::int64_t width) {
  struct Neighbours {
    std::int64_t low;
    std::int64_t high;
    float share;
  };
  const auto neighbours = [](std::int64_t i, std::int64_t extent) {
    const float place = std::max(((static_cast<float>(i) + 0.5F) / 4) - 0.5F, 0.F);
    const auto low = static_cast<std::int64_t>(place);
    return Neighbours{low, std::min(low + 1, extent - 1), place - static_cast<float>(low)};
  };
  std::vector<std::uint8_t> labels;
  labels.reserve(static_cast<std::size_t>(16 * height * width));
  std::vector<float> scores(static_cast<std::size_t>(classes));
  for (std::int64_t row = 0; row < 4 * height; ++row) {
    const Neighbours y = neighbours(row, height);
    for (std::int64_t column = 0; column < 4 * width; ++column) {
      const Neighbours x = neighbours(column, width);
      const auto across = [&](const float* line) {
        return (line[x.low] * (1 - x.share)) + (line[x.high] * x.share);
      };
      const float* plane = logits;
      for (float& score : scores) {
        score = (across(plane + (y.low * width)) * (1 - y.share)) +
                (across(plane + (y.high * width)) * y.share);
        plane += height * width;
      }
      labels.push_back(static_cast<std::uint8_t>(best_of(scores.data(), classes, 1)));
    }
  }
  return labels;
}

/// One frame after another, remembering the last one's token.
inline std::vector<std::int64_t> decode_ctc(const float* logits, std::int64_t frames,
                                            std::int64_t tokens, std::int64_t blank) {
  std::vector<std::int64_t> decoded;
  std::int64_t previous = blank;
  for (std::int64_t t = 0; t < frames; ++t) {
    const std::int64_t token = best_of(logits + (t * tokens), tokens, 1);
    if (token != blank && token != previous) decoded.push_back(token);
    previous = token;
  }
  return decoded;
}

}  // namespace examples::by_hand
