// Lists the candidates in a YOLO model's output. Without a file, that output is synthetic.
#include "yolo/yolo.hpp"

#include <iostream>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_candidates(ndv::TensorView<const float> output) {
  const auto [boxes, scores, classes] = examples::decode_yolo(output, 0.25F);
  std::cout << scores.size() << " of " << output.extent(1) << " anchors are candidates\n";
  for (ndv::index_t i = 0; i < scores.size(); ++i) {
    std::cout << "class " << classes[i] << ", score " << scores[i] << ", box " << boxes[i] << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "4 + classes", "anchors"},
                                     examples::synthetic_detections, print_candidates);
}
