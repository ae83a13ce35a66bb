// Drawing a language model's next token.
#pragma once

#include <algorithm>
#include <random>

#include <ndview/ndview.hpp>

namespace examples {

/// Applied in this order, as in Hugging Face's transformers.
struct Sampling {
  double temperature = 0.8;  ///< Above 0. For the likeliest token every time, set `top_k` to 1.
  ndv::index_t top_k = 50;
  double top_p = 0.95;
};

/// A token drawn from logits of [vocabulary]. One that is masked with -inf is never drawn.
inline ndv::index_t sample_token(ndv::TensorView<const float> logits, const Sampling& settings,
                                 std::mt19937& engine) {
  // Temperature keeps the order, so only the best k logits need a softmax.
  const auto [best, tokens] = ndv::topk(logits, std::min(settings.top_k, logits.size()));
  const auto probabilities = ndv::softmax(best, {.temperature = settings.temperature});
  const auto [nucleus, places] = ndv::top_p(probabilities, settings.top_p);

  std::discrete_distribution<int> draw(nucleus.span().begin(), nucleus.span().end());
  return tokens[places[draw(engine)]];
}

}  // namespace examples
