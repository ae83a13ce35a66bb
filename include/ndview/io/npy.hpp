// load_npy and save_npy: NumPy's .npy files.
#pragma once

#include <cstddef>
#include <vector>

#include "ndview/io/file/file_source.hpp"
#include "ndview/view.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/io/npy/files.hpp"
#endif

namespace ndv {

/// The options of `load_npy`.
struct NpyOptions {
  /// The element type, for a file that does not say: NumPy saves bfloat16, float8 and the 4-bit and
  /// 2-bit types as raw bytes. Long doubles load as the float64 or complex128 named here. For any
  /// other file, a dtype that is not the file's own is an error.
  DType dtype = DType::undefined;
  /// Whether a large file is mapped. Turn it off if another program may rewrite the file in place
  /// while the tensor lives.
  bool memory_map = true;
};

namespace detail::inline NDVIEW_COMPILED {

AnyTensor read_npy(const FileSource& source, DType named, bool memory_map);
void write_npy(const FilePath& path, const AnyView& x);
std::vector<std::byte> npy_bytes(const AnyView& x);

}  // namespace detail::inline NDVIEW_COMPILED

namespace ops::inline NDVIEW_BUILD {

/// The array in a .npy file, from a path or from memory. It is writable, and writing to it never
/// changes the file. An array in Fortran order keeps its column-major strides.
[[nodiscard]] inline AnyTensor load_npy(const FileSource& source, const NpyOptions& options = {}) {
  return detail::read_npy(source, options.dtype, options.memory_map);
}

/// Saves a view or tensor of any dtype and strides. On failure an earlier file is left whole.
inline void save_npy(const FilePath& path, const AnyView& x) { detail::write_npy(path, x); }

/// The bytes that `save_npy(path, x)` would write.
[[nodiscard]] inline std::vector<std::byte> save_npy(const AnyView& x) {
  return detail::npy_bytes(x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
