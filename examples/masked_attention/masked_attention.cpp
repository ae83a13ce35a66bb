// Causal sliding-window attention, in which each token sees the first token and the last few. Only
// the scores that the mask allows are ever computed or stored.
#include <cmath>
#include <iostream>
#include <random>

#include <ndview/ndview.hpp>

namespace {

constexpr int tokens = 8;
constexpr int window = 3;
constexpr int features = 16;

/// Stands in for a model's queries or keys.
ndv::Tensor<float> random_features(unsigned seed) {
  std::mt19937 engine(seed);
  ndv::Tensor<float> x = ndv::empty<float>({tokens, features});
  for (float& value : x.flat()) value = static_cast<float>(engine() % 401) / 100 - 2;
  return x;
}

ndv::Tensor<bool> window_mask() {
  using namespace ndv::operators;
  const auto [key, query] = ndv::meshgrid(ndv::arange(tokens), ndv::arange(tokens));
  return (key <= query) & ((key == 0) | (query - key < window));
}

}  // namespace

int main() {
  const ndv::Tensor<float> queries = random_features(1);
  const ndv::Tensor<float> keys = random_features(2);

  // The mask gives the pattern; the scores overwrite its values.
  const ndv::Tensor<bool> mask = window_mask();
  const ndv::Csr<float> scores = ndv::to_csr(ndv::cast<float>(mask));
  for (auto [index, score] : scores.entries())
    score = ndv::vecdot(queries[index[0]], keys[index[1]]);

  // To the _stored functions, an unstored score is masked. To softmax(scores) it would be 0.
  const double scale = std::sqrt(features);
  const auto weights = ndv::softmax_stored(scores, -1, {.temperature = scale});
  std::cout << scores.nnz() << " of " << scores.size() << " scores are stored\n"
            << "each token attends most to " << ndv::argmax_stored(scores, -1) << '\n'
            << "the last token's weights: " << weights[-1] << '\n';

  // The dense way computes every score, and then masks them.
  const auto every_score = ndv::vecdot(queries.unsqueeze(1), keys);
  if (!ndv::allclose(ndv::to_dense(weights),
                     ndv::masked_softmax(every_score, mask, {.temperature = scale}))) {
    std::cerr << "the dense softmax differs\n";
    return 1;
  }
  std::cout << "the dense masked_softmax agrees\n";
}
