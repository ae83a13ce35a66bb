// Lists the objects in a YOLO model's output for a 720p frame, which was fitted into 640 x 640.
// Without a file, that output is synthetic.
#include "yolo/yolo.hpp"

#include <iostream>

#include "support/program.hpp"
#include "support/synthetic.hpp"

namespace {

void print_objects(ndv::TensorView<const float> output) {
  const ndv::Letterbox fit({720, 1280}, {640, 640});
  const auto [boxes, scores, classes] = examples::decode_yolo(output, fit);
  std::cout << "objects in a frame of 1280 x 720: " << scores.size() << '\n';
  for (ndv::index_t i = 0; i < scores.size(); ++i) {
    std::cout << "class " << classes[i] << ", score " << scores[i] << ", box " << boxes[i] << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  return examples::for_each_in_batch(argc, argv, {"batch", "4 + classes", "anchors"},
                                     examples::synthetic_detections, print_objects);
}
