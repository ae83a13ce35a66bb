// Prints a thumbnail of the label image for a model's logits. Without a file, they are synthetic.
#include <cstdint>
#include <iostream>

#include <ndview/vision.hpp>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_thumbnail(ndv::TensorView<const float> logits) {
  // A model such as SegFormer gives logits at a quarter of its input's size.
  const auto [classes, height, width] = logits.extents<3>();
  const auto labels = ndv::resize_argmax<std::uint8_t>(logits, {4 * height, 4 * width}, 0);

  const ndv::range sparsely({}, {}, 1 + (labels.extent(1) / 24));
  std::cout << "a label image of " << labels.shape() << ", in outline:\n"
            << labels.slice(sparsely, sparsely) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "classes", "height", "width"},
                                     examples::synthetic_scene, print_thumbnail);
}
