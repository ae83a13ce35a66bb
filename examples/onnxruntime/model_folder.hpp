// A BERT-like model and its tokenised input, in a folder that prepare.py wrote.
#pragma once

#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <ndview/interop/onnxruntime.hpp>
#include <ndview/ndview.hpp>

namespace examples {

/// Runs the model on the folder's input. Nothing is copied on the way in or out: the runtime reads
/// the mapped files, and the result takes over the runtime's buffer.
inline ndv::Tensor<float> run_model(const std::filesystem::path& folder, const char* output_name) {
  static const Ort::Env environment;
  Ort::Session session(environment, (folder / "model.onnx").c_str(), Ort::SessionOptions());

  const std::vector names{"input_ids", "attention_mask", "token_type_ids"};
  std::vector<ndv::AnyTensor> files;  // Before release 1.22, an Ort::Value only borrows.
  std::vector<Ort::Value> inputs;
  inputs.reserve(names.size());
  for (const std::string name : names) {
    inputs.push_back(ndv::to_ort(files.emplace_back(ndv::load_npy(folder / (name + ".npy")))));
  }
  auto outputs = session.Run({}, names.data(), inputs.data(), inputs.size(), &output_name, 1);
  return ndv::from_ort<float>(std::move(outputs[0]));
}

/// The lines of a text file, which must fill `shape`.
inline ndv::Tensor<std::string> read_lines(const std::filesystem::path& path,
                                           const ndv::Shape& shape) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return {std::move(lines), shape};
}

/// The body of `main` for `program FOLDER`.
inline int with_model_folder(int argc, char** argv, void (*show)(const std::filesystem::path&)) {
  if (argc != 2 || argv[1][0] == '-') {
    std::cerr << "usage: " << argv[0] << " FOLDER\nexamples/onnxruntime/prepare.py writes it.\n";
    return 2;
  }
  try {
    show(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace examples
