// Prints each token's label and confidence, from the logits of a named-entity model.
#include <ndview/ndview.hpp>

#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Names = std::vector<std::string>;

constexpr const char* usage =
    "usage: ner [LOGITS.npy [TOKENS.txt [LABELS.txt]]]\n"
    "The logits have shape [tokens, labels] or [batch, tokens, labels]; the text files have one\n"
    "name on each line. With no arguments, shows what dslim/bert-base-NER made of two sentences.\n";

/// `logits` is [batch, tokens, labels], and `tokens` runs through the whole batch.
void print_labels(ndv::TensorView<const float> logits, const Names& tokens, const Names& labels) {
  const ndv::TensorView token_names(tokens, {logits.extent(0), logits.extent(1)});
  const ndv::TensorView label_names(labels);

  const auto probabilities = ndv::softmax(logits, -1);
  const auto [confidence, label] = ndv::max_with_index(probabilities, -1);

  std::cout << std::left << std::fixed << std::setprecision(6);
  for (ndv::index_t i = 0; i < logits.extent(0); ++i) {
    std::cout << (i == 0 ? "" : "\n") << "token            label    confidence\n";
    for (ndv::index_t j = 0; j < logits.extent(1); ++j) {
      std::cout << std::setw(16) << token_names(i, j) << ' ' << std::setw(8)
                << label_names(label(i, j)) << ' ' << confidence(i, j) << '\n';
    }
  }
}

ndv::Tensor<const float> read_logits(const std::string& path) {
  const ndv::AnyTensor file = ndv::load_npy(path);
  if (file.rank() != 2 && file.rank() != 3) {
    throw std::runtime_error(path + " has " + std::to_string(file.rank()) +
                             " axes, but logits are [tokens, labels] or [batch, tokens, labels]");
  }
  if (file.empty()) throw std::runtime_error(path + " holds no logits");
  const auto logits = ndv::asarray<float>(file);
  return logits.rank() == 2 ? logits.unsqueeze(0) : logits;
}

Names read_names(const std::string& path, ndv::index_t count) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path);
  Names names;
  for (std::string line; std::getline(file, line);) {
    names.push_back(line.substr(0, line.find('\r')));
  }
  if (std::ssize(names) != count) {
    throw std::runtime_error(path + " has " + std::to_string(names.size()) +
                             " lines, but the logits need " + std::to_string(count));
  }
  return names;
}

Names numbers(ndv::index_t count) {
  Names names;
  for (ndv::index_t i = 0; i < count; ++i) names.push_back(std::to_string(i));
  return names;
}

Names default_labels(ndv::index_t count) {
  constexpr ndv::index_t bert_label_count = 9;
  if (count != bert_label_count) return numbers(count);
  std::cerr << "ner: taking the labels to be those of dslim/bert-base-NER\n";
  return read_names(NER_DATA "/labels.txt", count);
}

}  // namespace

int main(int argc, char** argv) {
  Names paths(argv + 1, argv + argc);
  if (paths.empty()) {
    paths = {NER_DATA "/logits.npy", NER_DATA "/tokens.txt", NER_DATA "/labels.txt"};
  }
  if (paths[0] == "--help" || paths[0] == "-h") {
    std::cout << usage;
    return 0;
  }
  if (paths.size() > 3 || paths[0].starts_with('-')) {
    std::cerr << usage;
    return 2;
  }
  try {
    const auto logits = read_logits(paths[0]);
    const auto [batch, length, labels] = logits.extents<3>();
    const ndv::index_t tokens = batch * length;
    print_labels(logits, paths.size() > 1 ? read_names(paths[1], tokens) : numbers(tokens),
                 paths.size() > 2 ? read_names(paths[2], labels) : default_labels(labels));
  } catch (const std::exception& error) {
    std::cerr << "ner: " << error.what() << '\n';
    return 1;
  }
}
