// The job of the README's example.
#include <iostream>

#ifdef NARROW
#include <ndview/argmax.hpp>
#include <ndview/softmax.hpp>
#else
#include <ndview/ndview.hpp>
#endif

void print_labels(const float* data) {
  const ndv::TensorView logits(data, {1, 10, 12});
  auto probs = ndv::softmax(logits[0], -1);
  auto [score, label] = ndv::max_with_index(probs, -1);
  std::cout << label << '\n';
}
