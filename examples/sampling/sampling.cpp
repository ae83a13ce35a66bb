// Draws next tokens from a language model's logits. Without a file, they are synthetic.
#include "sampling/sampling.hpp"

#include <iostream>
#include <random>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_draws(ndv::TensorView<const float> logits) {
  const auto last = logits[-1];
  const ndv::index_t likeliest = ndv::argmax(last);
  const examples::Sampling settings{.temperature = 0.8, .top_k = 50, .top_p = 0.95};
  std::mt19937 engine(1);
  std::cout << "the likeliest next token is " << likeliest << "; ten draws:";
  for (int i = 0; i < 10; ++i) std::cout << ' ' << examples::sample_token(last, settings, engine);
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "positions", "vocabulary"},
                                     examples::synthetic_next_token, print_draws);
}
