// The objects in a photograph and their boxes, with DETR.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>

#include <ndview/vision.hpp>

#include "onnxruntime/model_folder.hpp"

namespace {

void print_objects(const std::filesystem::path& folder) {
  using namespace ndv::operators;
  const auto photograph = ndv::load_npy(folder / "photograph.npy").as<std::uint8_t>();
  const auto [height, width, channels] = photograph.extents<3>();
  const ndv::index_t shorter = std::min(height, width);
  const auto scaled =
      ndv::resize(photograph.unsqueeze(0), {800 * height / shorter, 800 * width / shorter},
                  {.antialias = true, .axes = {1, 2}});
  const auto pixels = ndv::normalize_image(scaled, {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225});

  // [1, queries, labels + 1], whose last means "no object", and [1, queries, 4] from 0 to 1.
  const auto [logits, boxes] =
      examples::Model(folder).run({{"pixels", pixels}}, {"logits", "boxes"});
  const auto [scores, labels] = ndv::max_with_index(ndv::softmax(logits[0]).slice(":, :-1"), -1);
  const ndv::index_t sides[] = {width, height, width, height};
  const auto corners = ndv::box_convert(boxes[0], ndv::BoxFormat::cxcywh, ndv::BoxFormat::xyxy) *
                       ndv::cast<float>(sides);

  const auto names = examples::read_lines(folder / "labels.txt");
  for (const ndv::index_t i : ndv::flatnonzero(scores > 0.9F)) {
    std::cout << std::fixed << scores(i) << "  " << names(labels(i)) << " from " << corners(i, 0)
              << ' ' << corners(i, 1) << " to " << corners(i, 2) << ' ' << corners(i, 3) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) { return examples::with_model_folder(argc, argv, print_objects); }
