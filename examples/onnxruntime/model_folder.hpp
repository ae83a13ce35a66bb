// A model and its input, in a folder that prepare.py wrote.
#pragma once

#include <array>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <ndview/interop/onnxruntime.hpp>
#include <ndview/ndview.hpp>

namespace examples {

class Model {
 public:
  explicit Model(const std::filesystem::path& folder)
      : session_(environment(), (folder / "model.onnx").c_str(), Ort::SessionOptions()) {}

  /// Nothing is copied on the way in or out: the runtime reads the `inputs` where they lie, and
  /// each result takes over the runtime's buffer.
  template <std::size_t N>
  std::array<ndv::Tensor<float>, N> run(
      std::initializer_list<std::pair<const char*, ndv::AnyView>> inputs,
      const char* const (&outputs)[N]) {
    std::vector<const char*> names;
    std::vector<Ort::Value> values;
    for (const auto& [name, view] : inputs) {
      names.push_back(name);
      values.push_back(ndv::to_ort(view));
    }
    auto given = session_.Run({}, names.data(), values.data(), values.size(), outputs, N);
    std::array<ndv::Tensor<float>, N> results;
    for (std::size_t i = 0; i < N; ++i) results[i] = ndv::from_ort<float>(std::move(given[i]));
    return results;
  }

 private:
  static const Ort::Env& environment() {
    static const Ort::Env shared;
    return shared;
  }

  Ort::Session session_;
};

/// Runs a BERT-like model on the folder's tokenised sentences.
inline ndv::Tensor<float> run_bert(const std::filesystem::path& folder, const char* output) {
  const auto ids = ndv::load_npy(folder / "input_ids.npy");
  const auto mask = ndv::load_npy(folder / "attention_mask.npy");
  const auto types = ndv::load_npy(folder / "token_type_ids.npy");
  return Model(folder).run(
      {{"input_ids", ids}, {"attention_mask", mask}, {"token_type_ids", types}}, {output})[0];
}

/// The lines of a text file, which must fill `shape`.
inline ndv::Tensor<std::string> read_lines(const std::filesystem::path& path,
                                           const ndv::Shape& shape = {-1}, char end = '\n') {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line, end);) lines.push_back(line);
  return ndv::Tensor(std::move(lines)).reshape(shape);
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
