// A user's program: the most likely label of each token, and what it was built from.
#include <cstdio>
#include <ndview/ndview.hpp>
#include <string>

int main() {
  const float data[] = {1, 2, 3, 5, 0, 0};
  const ndv::TensorView logits(data, {1, 2, 3});
  const auto probs = ndv::softmax(logits[0], -1);
  const auto [score, label] = ndv::max_with_index(probs, -1);

  for (ndv::index_t token = 0; token < label.size(); ++token) {
    std::printf("label %d score %.4f\n", static_cast<int>(label(token)),
                static_cast<double>(score(token)));
  }
  std::printf("version %d target %s\n", NDVIEW_VERSION, std::string(ndv::simd_target()).c_str());
}
