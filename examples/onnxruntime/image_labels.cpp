// A photograph's five likeliest labels, with ResNet-18.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <iostream>

#include <ndview/vision.hpp>

#include "onnxruntime/model_folder.hpp"

namespace {

/// As the model was validated: the shorter side scaled to 235, and then the middle 224 x 224.
ndv::Tensor<float> model_input(ndv::TensorView<const std::uint8_t> photograph) {
  const auto [height, width, channels] = photograph.extents<3>();
  const ndv::index_t shorter = std::min(height, width);
  const auto scaled =
      ndv::resize(photograph, {235 * height / shorter, 235 * width / shorter},
                  {.mode = ndv::Interpolation::cubic, .antialias = true, .axes = {0, 1}});
  const auto margin = [&](int axis) {
    return std::lrint(static_cast<double>(scaled.extent(axis) - 224) / 2);
  };
  const auto middle = scaled.narrow(0, margin(0), 224).narrow(1, margin(1), 224);
  return ndv::normalize_image(middle, {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}).unsqueeze(0);
}

void print_labels(const std::filesystem::path& folder) {
  // [height, width, 3], in RGB.
  const auto photograph = ndv::load_npy(folder / "photograph.npy").as<std::uint8_t>();
  const auto pixels = model_input(photograph);
  const auto [logits] = examples::Model(folder).run({{"pixels", pixels}}, {"logits"});
  const auto [probabilities, labels] = ndv::softmax_topk(logits[0], 5);

  const auto names = examples::read_lines(folder / "labels.txt");
  for (ndv::index_t i = 0; i < labels.size(); ++i)
    std::cout << std::fixed << probabilities(i) << "  " << names(labels(i)) << '\n';
}

}  // namespace

int main(int argc, char** argv) { return examples::with_model_folder(argc, argv, print_labels); }
