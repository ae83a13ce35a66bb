// Labels each token of a padded batch of sentences, with bert-base-NER.
#include <filesystem>
#include <iomanip>
#include <iostream>

#include "onnxruntime/model_folder.hpp"

namespace {

void print_labels(const std::filesystem::path& folder) {
  // [sentences, tokens, labels], and [sentences, tokens] with 0 for padding.
  const auto logits = examples::run_bert(folder, "logits");
  const auto mask = ndv::load_npy(folder / "attention_mask.npy").as<ndv::index_t>();

  const auto [confidence, label] = ndv::max_with_index(ndv::softmax(logits, -1), -1);

  const auto tokens = examples::read_lines(folder / "tokens.txt", mask.shape());
  const auto names = examples::read_lines(folder / "labels.txt", {logits.extent(-1)});
  std::cout << std::left << std::fixed;
  for (ndv::index_t i = 0; i < mask.extent(0); ++i) {
    for (const ndv::index_t j : ndv::flatnonzero(mask[i])) {
      std::cout << std::setw(16) << tokens(i, j) << ' ' << std::setw(8) << names(label(i, j)) << ' '
                << confidence(i, j) << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) { return examples::with_model_folder(argc, argv, print_labels); }
