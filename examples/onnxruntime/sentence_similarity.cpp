// Finds each sentence's two nearest neighbours in meaning, with all-MiniLM-L6-v2.
#include <filesystem>
#include <iostream>

#include "onnxruntime/model_folder.hpp"

namespace {

void print_neighbours(const std::filesystem::path& folder) {
  // [sentences, tokens, features], and [sentences, tokens] with 0 for padding.
  const auto hidden = examples::run_bert(folder, "last_hidden_state");
  const auto mask = ndv::load_npy(folder / "attention_mask.npy").as<ndv::index_t>();

  const auto embeddings = ndv::normalize(ndv::masked_mean(hidden, mask, 1));
  const auto cosines = ndv::vecdot(embeddings.unsqueeze(1), embeddings);
  ndv::fill(cosines.diagonal(), -1);  // No sentence is its own neighbour.
  const auto [similarity, neighbour] = ndv::topk(cosines, 2);

  const auto sentences = examples::read_lines(folder / "sentences.txt", {hidden.extent(0)});
  for (ndv::index_t i = 0; i < neighbour.extent(0); ++i) {
    std::cout << sentences(i) << '\n' << std::fixed;
    for (ndv::index_t j = 0; j < neighbour.extent(1); ++j) {
      std::cout << "  " << similarity(i, j) << "  " << sentences(neighbour(i, j)) << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return examples::with_model_folder(argc, argv, print_neighbours);
}
