// Hugging Face's .safetensors files. Needs nlohmann's JSON library, and exceptions.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ndview/io/safetensors/codec.hpp"
#include "ndview/view.hpp"

namespace ndv {

/// The options of `load_safetensors` and `load_safetensors_metadata`.
struct SafetensorsOptions {
  /// Whether a large file is mapped. Turn it off if another program may rewrite the file in place
  /// while the tensors live.
  bool memory_map = true;
};

namespace ops::inline NDVIEW_BUILD {

/// The tensors in a file, by name. They are writable, and writing to them never changes the file.
/// Those of a mapped file are not read until they are used, unless they are misaligned or bools.
[[nodiscard]] inline std::map<std::string, AnyTensor, std::less<>> load_safetensors(
    const FileSource& source, const SafetensorsOptions& options = {}) {
  return detail::decode_safetensors({"load_safetensors", source, options.memory_map});
}

/// The text that a file has under `__metadata__`, if any. No tensor is decoded.
[[nodiscard]] inline std::map<std::string, std::string, std::less<>> load_safetensors_metadata(
    const FileSource& source, const SafetensorsOptions& options = {}) {
  const detail::OpenedFile file("load_safetensors_metadata", source, options.memory_map);
  return detail::parse_safetensors_header(file.context, file.contents.bytes).metadata;
}

/// Saves `{{"a", x}, {"b", y}}`, or a map from names to views or tensors, of any strides. The
/// format has no strings, complex128 or integers under 8 bits. `metadata` is a braced list or map
/// of strings. On failure an earlier file is left whole.
template <detail::TextPairs Metadata = std::map<std::string, std::string>>
void save_safetensors(const FilePath& path, const detail::NamedViews& tensors,
                      const Metadata& metadata = {}) {
  constexpr const char* operation = "save_safetensors";
  detail::encode_safetensors(operation, tensors, {metadata.begin(), metadata.end()})
      .save(operation, path);
}

/// The bytes that `save_safetensors(path, tensors, metadata)` would write.
template <detail::TextPairs Metadata = std::map<std::string, std::string>>
[[nodiscard]] std::vector<std::byte> save_safetensors(const detail::NamedViews& tensors,
                                                      const Metadata& metadata = {}) {
  constexpr const char* operation = "save_safetensors";
  return detail::encode_safetensors(operation, tensors, {metadata.begin(), metadata.end()})
      .to_bytes(operation);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
