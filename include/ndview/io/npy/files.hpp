// The definitions behind load_npy and save_npy.
#pragma once

#include <cstddef>
#include <vector>

#include "ndview/io/file/opened_file.hpp"
#include "ndview/io/npy/codec.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

NDVIEW_INLINE_IF_HEADER_ONLY AnyTensor read_npy(const FileSource& source, DType named,
                                                bool memory_map) {
  const OpenedFile file("load_npy", source, memory_map);
  return decode_npy(file.context, file.contents, named);
}

NDVIEW_INLINE_IF_HEADER_ONLY void write_npy(const FilePath& path, const AnyView& x) {
  encode_npy("save_npy", x).save("save_npy", path);
}

NDVIEW_INLINE_IF_HEADER_ONLY std::vector<std::byte> npy_bytes(const AnyView& x) {
  return encode_npy("save_npy", x).to_bytes("save_npy");
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
