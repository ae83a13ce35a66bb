// safetensors files. What loads must be the bytes that the header names, and must survive being
// saved and loaded again.
#include "ndview/io/safetensors.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "file_model.hpp"

namespace ndv::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const AnyTensor& x : sample_tensors()) {
    const auto file = unless_refused(
        [&] { return save_safetensors({{"a", x}, {"b", zeros<bool>({3})}}, {{"key", "value"}}); });
    if (file) inputs.push_back(test::to_text(*file));
  }
  return inputs;
}

void check(std::string_view input) {
  const auto tensors = unless_refused([&] { return load_safetensors(test::to_bytes(input)); });
  if (!tensors) return;
  const auto length = static_cast<std::size_t>(little_endian(input.substr(0, 8)));
  auto header = nlohmann::json::parse(input.substr(8, length));
  header.erase("__metadata__");
  REQUIRE(header.size() == tensors->size());

  const auto metadata = load_safetensors_metadata(test::to_bytes(input));
  const auto saved = save_safetensors(*tensors, metadata);
  REQUIRE(load_safetensors_metadata(saved) == metadata);
  const auto again = load_safetensors(saved);
  for (const auto& [name, x] : *tensors) {
    const std::vector<std::size_t> offsets = header.at(name).at("data_offsets");
    REQUIRE(x.shape() == Shape(header.at(name).at("shape").get<std::vector<index_t>>()));
    require_bytes(x, std::string(input.substr(8 + length + offsets[0], offsets[1] - offsets[0])));
    require_identical(again.at(name), x);
  }
}

}  // namespace ndv::fuzz
