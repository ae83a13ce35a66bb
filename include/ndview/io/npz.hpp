// NumPy's and SciPy's .npz files. Needs libzip, which the CMake target ndview::npz links, and
// exceptions.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ndview/io/npz/codec.hpp"
#include "ndview/io/npz/scipy.hpp"
#include "ndview/view.hpp"

namespace ndv::ops::inline NDVIEW_BUILD {

/// The arrays in a .npz file, by name, each as `load_npy` would give it.
[[nodiscard]] inline std::map<std::string, AnyTensor, std::less<>> load_npz(
    const FileSource& source, const NpzOptions& options = {}) {
  return detail::decode_npz({"load_npz", source, options.memory_map}, options);
}

/// Saves `{{"a", x}, {"b", y}}`, or a map from names to views or tensors, of any dtype and strides.
/// On failure an earlier file is left whole.
inline void save_npz(const FilePath& path, const detail::NamedViews& tensors,
                     const SaveNpzOptions& options = {}) {
  detail::encode_npz("save_npz", tensors, options).save("save_npz", path);
}

/// The bytes that `save_npz(path, tensors, options)` would write.
[[nodiscard]] inline std::vector<std::byte> save_npz(const detail::NamedViews& tensors,
                                                     const SaveNpzOptions& options = {}) {
  return detail::encode_npz("save_npz", tensors, options).to_bytes("save_npz");
}

/// What `scipy.sparse.save_npz` wrote, in any of its formats: sorted, with duplicates added up. An
/// error if the values are not `T`s.
template <SparseElement T>
[[nodiscard]] Coo<T> load_sparse_npz(const FileSource& source, const NpzOptions& options = {}) {
  return detail::decode_sparse_npz<T>({"load_sparse_npz", source, options.memory_map}, options);
}

/// Saves a sparse tensor for `scipy.sparse.load_npz`: CSR as it is, and any other format as COO.
template <detail::Sparse S>
void save_sparse_npz(const FilePath& path, const S& s, const SaveNpzOptions& options = {}) {
  detail::encode_sparse_npz("save_sparse_npz", s, options).save("save_sparse_npz", path);
}

/// The bytes that `save_sparse_npz(path, s, options)` would write.
template <detail::Sparse S>
[[nodiscard]] std::vector<std::byte> save_sparse_npz(const S& s,
                                                     const SaveNpzOptions& options = {}) {
  return detail::encode_sparse_npz("save_sparse_npz", s, options).to_bytes("save_sparse_npz");
}

}  // namespace ndv::ops::inline NDVIEW_BUILD
