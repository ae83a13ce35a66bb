// What keeps the time and memory of a load in proportion to the file. docs/files.md lists these.
#pragma once

#include <cstdint>
#include <vector>

#include "ndview/core/error.hpp"
#include "ndview/core/layout/shape.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most of something that a file may hold.
struct FileLimit {
  std::uint64_t most;
  const char* what;

  void enforce(const char* context, std::uint64_t count) const {
    if (count <= most) return;
    fail(ErrorKind::overflow, context,
         {"the limit is ", most, " ", what, ", and the file has more"});
  }
};

inline Shape shape_of_dims(const char* context, const std::vector<index_t>& dims) {
  if (dims.size() > max_rank) {
    fail(ErrorKind::unsupported, context,
         {"the tensor has ", dims.size(), " axes, which is more than ", max_rank});
  }
  return dims;
}

namespace limits {

inline constexpr FileLimit npy_header{1 << 20, "bytes of header"};
inline constexpr FileLimit tensors{200'000, "tensors"};
inline constexpr FileLimit member_name{65'531, "bytes for a name"};
inline constexpr FileLimit safetensors_header{100'000'000, "bytes of header"};
inline constexpr FileLimit json_depth{32, "levels of nested JSON"};
inline constexpr FileLimit entry_tokens{1024, "keys, values and brackets of JSON for a tensor"};
inline constexpr FileLimit metadata_tokens{400'000, "keys and values of metadata"};
inline constexpr FileLimit dims{256, "dims for a tensor"};
inline constexpr FileLimit external_entries{256, "external_data entries for a tensor"};
inline constexpr FileLimit location{4096, "bytes for a location"};
inline constexpr FileLimit initializers{500'000, "initializers"};
inline constexpr FileLimit subgraph_depth{32, "levels of subgraphs"};
/// Each initializer's name repeats the path to its subgraph, which the file spells only once.
inline constexpr FileLimit scopes{16 << 20, "bytes of subgraph paths in the initializers' names"};

/// Tensors may share external bytes, but each may have to check or copy them all.
constexpr FileLimit external_bytes(std::uint64_t in_files) {
  return {16 * in_files + (16 << 20), "bytes of tensors from external files of this size"};
}

/// The default for what the members of a zip archive may inflate to, in all.
constexpr std::uint64_t inflated_bytes(std::uint64_t in_file) { return 64 * in_file + (128 << 20); }

constexpr FileLimit sparse_constants(std::uint64_t in_file) {
  return {inflated_bytes(in_file), "bytes of expanded sparse constants for a file of this size"};
}

}  // namespace limits
}  // namespace ndv::detail::inline NDVIEW_BUILD
