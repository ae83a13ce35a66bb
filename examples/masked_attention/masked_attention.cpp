// Causal sliding-window attention, in which each token sees the first token and the last few. Only
// the scores that the mask allows are ever computed or stored.
#include <cmath>
#include <iostream>
#include <limits>
#include <numeric>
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

ndv::Tensor<float> window_mask() {
  ndv::Tensor<float> mask = ndv::zeros<float>({tokens, tokens});
  for (int query = 0; query < tokens; ++query) {
    for (int key = 0; key <= query; ++key) mask(query, key) = key == 0 || query - key < window;
  }
  return mask;
}

}  // namespace

int main() {
  const ndv::Tensor<float> queries = random_features(1);
  const ndv::Tensor<float> keys = random_features(2);

  // The mask gives the pattern; the scores overwrite its values.
  const ndv::Csr<float> scores = ndv::to_csr(window_mask());
  for (auto [index, score] : scores.entries()) {
    const auto query = queries[index[0]].span();
    const auto key = keys[index[1]].span();
    score = std::inner_product(query.begin(), query.end(), key.begin(), 0.0F);
  }

  // To the _stored functions, an unstored score is masked. To softmax(scores) it would be 0.
  const double scale = std::sqrt(features);
  const auto weights = ndv::softmax_stored(scores, -1, {.temperature = scale});
  std::cout << scores.nnz() << " of " << scores.size() << " scores are stored\n"
            << "each token attends most to " << ndv::argmax_stored(scores, -1) << '\n'
            << "the last token's weights: " << weights[-1] << '\n';

  // The dense way: every score, with -inf where the mask is.
  const ndv::Tensor<float> masked = ndv::empty<float>(scores.shape());
  ndv::fill(masked, -std::numeric_limits<float>::infinity());
  for (const auto [index, score] : scores.entries()) masked(index[0], index[1]) = score;
  const ndv::Tensor<float> expected = ndv::softmax(masked, -1, {.temperature = scale});
  for (const auto [index, weight] : weights.entries()) {
    if (std::abs(weight - expected(index[0], index[1])) < 1e-6F) continue;
    std::cerr << "the dense softmax differs at " << index << '\n';
    return 1;
  }
  std::cout << "the dense softmax with a -inf mask agrees\n";
}
