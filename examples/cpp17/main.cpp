// A C++17 program that reaches ndview through a plain header.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "postprocess.hpp"

namespace {

void show(const float* logits, const std::vector<std::int64_t>& shape, int k) {
  postprocess::TopLabels best;
  const postprocess::Status status = postprocess::top_labels(logits, shape, k, best);
  if (status.code != postprocess::Code::ok) {
    std::cout << "status " << static_cast<int>(status.code) << ": " << status.message.data()
              << '\n';
    return;
  }
  for (std::size_t i = 0; i < best.labels.size(); ++i) {
    std::cout << "label " << best.labels[i] << ", probability " << best.probabilities[i] << '\n';
  }
}

}  // namespace

int main() {
  std::cout << "__cplusplus is " << __cplusplus << '\n';
  const float logits[] = {2, 1, 0, 0, 4, 0};
  show(logits, {1, 2, 3}, 1);
  show(logits, {1, -2, 3}, 1);
  show(logits, {1, 2, 3}, 5);
}
