// Recognising a file that was given to the wrong loader.
#pragma once

#include <string_view>

#include "ndview/core/error.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// For a file that is not of the format asked for: an error that says what it is, if that is known.
inline void refuse_other_formats(const char* context, std::string_view file) {
  struct Signature {
    std::string_view start;
    const char* description;
  };
  static constexpr Signature signatures[] = {
      {"\x93NUMPY", "a .npy file; use load_npy"},
      {"PK", "a zip archive; for .npz use load_npz, and save PyTorch's weights as safetensors"},
      {"\x1F\x8B", "compressed with gzip; unpack it first"},
      {"version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"},
      {"\x80", "pickled data; save it with numpy.save, or as safetensors"}};
  if (file.empty()) fail(ErrorKind::format, context, {"the file is empty"});
  // This comes first, since the length that such a file starts with may look like anything.
  if (file.size() > 8 && file.substr(4, 5) == std::string_view("\0\0\0\0{", 5))
    fail(ErrorKind::unsupported, context, {"this is a safetensors file; use load_safetensors"});
  for (const auto& [start, description] : signatures) {
    if (file.starts_with(start)) fail(ErrorKind::unsupported, context, {"this is ", description});
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
