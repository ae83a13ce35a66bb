// The same four pipelines as they are usually written, with pointers and no ndview. The tests
// compare results with them, and the benchmark times.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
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

/// Laid out as non-maximum suppression functions take them.
struct Candidates {
  std::vector<float> boxes;
  std::vector<float> scores;
  std::vector<std::int64_t> classes;

  bool operator==(const Candidates&) const = default;
};

/// One anchor after another, reading down its column.
inline Candidates decode_yolo(const float* output, std::int64_t classes, std::int64_t anchors,
                              float threshold) {
  Candidates found;
  for (std::int64_t i = 0; i < anchors; ++i) {
    const std::int64_t best = best_of(output + (4 * anchors) + i, classes, anchors);
    const float score = output[((4 + best) * anchors) + i];
    if (score <= threshold) continue;
    const float x = output[i];
    const float y = output[anchors + i];
    const float w = output[(2 * anchors) + i];
    const float h = output[(3 * anchors) + i];
    for (const float edge : {x - (w / 2), y - (h / 2), x + (w / 2), y + (h / 2)}) {
      found.boxes.push_back(edge);
    }
    found.scores.push_back(score);
    found.classes.push_back(best);
  }
  return found;
}

/// One pixel after another, reading through the planes.
inline std::vector<std::uint8_t> label_image(const float* logits, std::int64_t classes,
                                             std::int64_t pixels) {
  std::vector<std::uint8_t> labels(static_cast<std::size_t>(pixels));
  std::uint8_t* const out = labels.data();
  for (std::int64_t i = 0; i < pixels; ++i) {
    out[i] = static_cast<std::uint8_t>(best_of(logits + i, classes, pixels));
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

/// Partially sorts (logit, token) pairs, in a buffer that it keeps between calls, and takes the
/// softmax of the best k alone. Equal logits come in no particular order.
class Sampler {
 public:
  Sampler(double temperature, std::int64_t top_k, double top_p)
      : temperature_(temperature), top_k_(top_k), top_p_(top_p) {}

  int sample(const float* logits, std::int64_t vocabulary, std::mt19937& engine) {
    pairs_.resize(static_cast<std::size_t>(vocabulary));
    Pair* const pairs = pairs_.data();
    for (int i = 0; i < vocabulary; ++i) pairs[i] = {logits[i], i};
    const std::int64_t k = std::min(top_k_, vocabulary);
    std::partial_sort(pairs, pairs + k, pairs + vocabulary,
                      [](const Pair& a, const Pair& b) { return a.logit > b.logit; });

    std::vector<double> weights;
    double total = 0;
    for (std::int64_t i = 0; i < k; ++i) {
      total += weights.emplace_back(std::exp((pairs[i].logit - pairs[0].logit) / temperature_));
    }
    auto end = weights.begin();
    for (double mass = *end++; end != weights.end() && mass < top_p_ * total;) mass += *end++;
    return pairs[std::discrete_distribution<int>(weights.begin(), end)(engine)].token;
  }

 private:
  struct Pair {
    float logit;
    int token;
  };

  double temperature_;
  std::int64_t top_k_;
  double top_p_;
  std::vector<Pair> pairs_;
};

}  // namespace examples::by_hand
