// Answers a question token by token, with SmolLM2-135M-Instruct.
#include <filesystem>
#include <iostream>
#include <optional>
#include <vector>

#include <ndview/sampling.hpp>

#include "onnxruntime/model_folder.hpp"

namespace {

constexpr ndv::index_t end_of_turn = 2;
constexpr int most_tokens = 40;

void print_answer(examples::Model& model, const std::filesystem::path& folder,
                  ndv::Sampler sampler) {
  const auto pieces = examples::read_lines(folder / "pieces.bin", {-1}, '\0');
  auto history = ndv::to_vector(ndv::load_npy(folder / "prompt.npy").as<ndv::index_t>());
  // The keys and values of the tokens that the model has seen, along its last axis but one.
  auto cache = ndv::load_npy(folder / "empty_cache.npy").as<float>();

  for (int step = 0; step < most_tokens; ++step) {
    const auto unseen =
        ndv::TensorView(history).slice(ndv::newaxis, ndv::range(cache.extent(-2), {}));
    const auto [logits, grown] =
        model.run({{"tokens", unseen}, {"past", cache}}, {"logits", "present"});
    cache = grown;

    ndv::penalize(logits[0][-1], history, {.repetition = 1.1});
    const std::optional<ndv::index_t> token = sampler(logits[0][-1]);
    if (!token || *token == end_of_turn) break;
    history.push_back(*token);
    std::cout << pieces(*token) << std::flush;
  }
  std::cout << '\n';
}

void print_answers(const std::filesystem::path& folder) {
  examples::Model model(folder);
  std::cout << "Greedy:\n";
  print_answer(model, folder, ndv::Sampler({.temperature = 0}));
  std::cout << "\nSampled:\n";
  print_answer(model, folder, ndv::Sampler({.temperature = 0.7, .top_p = 0.9, .seed = 1}));
}

}  // namespace

int main(int argc, char** argv) { return examples::with_model_folder(argc, argv, print_answers); }
