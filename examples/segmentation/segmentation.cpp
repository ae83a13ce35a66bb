// Prints a thumbnail of the label image for a model's logits. Without a file, they are synthetic.
#include "segmentation/segmentation.hpp"

#include <iostream>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_thumbnail(ndv::TensorView<const float> logits) {
  const auto labels = examples::label_image(logits);
  const ndv::range sparsely({}, {}, 1 + (labels.extent(1) / 24));
  std::cout << "a label image of " << labels.shape() << ", in outline:\n"
            << labels.slice(sparsely, sparsely) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "classes", "height", "width"},
                                     examples::synthetic_scene, print_thumbnail);
}
