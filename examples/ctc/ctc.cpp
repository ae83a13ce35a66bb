// Prints the tokens in a CTC model's logits, whose blank is 0. Without a file, they are synthetic.
#include "ctc/ctc.hpp"

#include <iostream>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_tokens(ndv::TensorView<const float> logits) {
  const auto tokens = examples::decode_ctc(logits);
  std::cout << logits.extent(0) << " frames hold " << ndv::TensorView(tokens) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "frames", "tokens"},
                                     examples::synthetic_speech, print_tokens);
}
