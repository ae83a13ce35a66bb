// Draws next tokens from a language model's logits. Without a file, they are synthetic.
#include <iostream>

#include <ndview/sampling.hpp>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_draws(ndv::TensorView<const float> logits) {
  ndv::Sampler sampler({.temperature = 0.8, .top_k = 50, .top_p = 0.95, .seed = 1});
  const auto [probabilities, tokens] = sampler.candidates(logits[-1]);
  std::cout << "tokens " << tokens << "\nhave probabilities " << probabilities << "\nten draws:";
  for (int i = 0; i < 10; ++i) std::cout << ' ' << sampler(logits[-1]).value_or(-1);
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "positions", "vocabulary"},
                                     examples::synthetic_next_token, print_draws);
}
