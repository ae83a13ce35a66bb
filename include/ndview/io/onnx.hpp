// ONNX's files, without the protobuf runtime: tensors, sparse tensors and a model's weights.
// Needs protozero, and so exceptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ndview/io/onnx/file.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/view.hpp"

namespace ndv {

namespace detail::inline NDVIEW_BUILD {

template <Sparse S>
NamedSparseTensor to_sparse_proto(const S& s, std::string_view name) {
  const auto coo = to_coo<std::int64_t>(s);
  return {std::string(name), s.shape(), clone(coo.indices()), {coo.values(), coo.owner()}};
}

}  // namespace detail::inline NDVIEW_BUILD

/// Loads a model's dense initializers one at a time, having opened and indexed the model once.
/// Tensors may outlive the reader. It can be moved, and serves one thread at a time.
class InitializerReader {
 public:
  /// Bytes that are only borrowed are copied, so they need not outlive this call.
  explicit InitializerReader(const FileSource& model, const OnnxOptions& options = {})
      : file_("InitializerReader", model, options) {
    file_.retain();
    const auto initializers = file_.initializers(detail::schema::Graph::initializer);
    infos_.reserve(initializers.size());
    for (const detail::Initializer& initializer : initializers) {
      infos_.push_back(file_.info(initializer));
      entries_.try_emplace(infos_.back().name, Entry{initializer.message});
    }
  }

  /// What `load_initializers_info` gives: the metadata, in the order of the file.
  [[nodiscard]] const std::vector<TensorProtoInfo>& info() const& NDVIEW_LIFETIMEBOUND {
    return infos_;
  }

  /// A temporary reader gives the list by value, so that a loop over it does not dangle.
  [[nodiscard]] std::vector<TensorProtoInfo> info() const&& { return infos_; }

  /// Whether a dense initializer has this name.
  [[nodiscard]] bool contains(std::string_view name) const { return entries_.contains(name); }

  /// The first dense initializer of this name. Two loads of it share no elements, unless both point
  /// into a vector that was moved in.
  [[nodiscard]] AnyTensor load(std::string_view name) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) file_.fail_unknown(name, infos_.size(), "info()");
    Entry& entry = found->second;
    if (entry.was_loaded) return file_.dense_again(entry.message).tensor;
    AnyTensor tensor = file_.dense(entry.message).tensor;
    entry.was_loaded = true;
    return tensor;
  }

 private:
  struct Entry {
    detail::ByteSpan message;
    bool was_loaded = false;
  };

  detail::OnnxFile file_;
  std::vector<TensorProtoInfo> infos_;
  std::map<std::string, Entry, std::less<>> entries_;
};

// Every loader takes a path or bytes in memory. What it returns is writable, and writing to it
// never changes a file. A save that fails leaves an earlier file whole.
namespace ops::inline NDVIEW_BUILD {

/// The tensor in a TensorProto file; for a segment, its flat run of elements.
[[nodiscard]] inline NamedTensor load_tensor_proto(const FileSource& source,
                                                   const OnnxOptions& options = {}) {
  return detail::OnnxFile("load_tensor_proto", source, options).whole_file();
}

/// The metadata in a TensorProto file. No element is decoded, and no external file opened.
[[nodiscard]] inline TensorProtoInfo load_tensor_proto_info(const FileSource& source,
                                                            const OnnxOptions& options = {}) {
  const detail::OnnxFile file("load_tensor_proto_info", source, options);
  return detail::parse_tensor_info(detail::as_tensor_proto(file.context(), file.bytes()),
                                   file.bytes());
}

/// The sparse tensor in a SparseTensorProto file.
[[nodiscard]] inline NamedSparseTensor load_sparse_tensor_proto(const FileSource& source,
                                                                const OnnxOptions& options = {}) {
  detail::OnnxFile file("load_sparse_tensor_proto", source, options);
  return file.sparse(file.bytes());
}

/// A model's dense initializers, by name. An error if two have the same one.
[[nodiscard]] inline std::map<std::string, AnyTensor, std::less<>> load_initializers(
    const FileSource& model, const OnnxOptions& options = {}) {
  detail::OnnxFile file("load_initializers", model, options);
  std::map<std::string, AnyTensor, std::less<>> tensors;
  for (const auto& [scope, message] : file.initializers(detail::schema::Graph::initializer)) {
    const NamedTensor named = file.dense(message);
    file.insert_unique(tensors, scope + named.name, named.tensor);
  }
  return tensors;
}

/// A model's first dense initializer of this name. The others are not decoded. Each call searches
/// the model, so for many names use an `InitializerReader`.
[[nodiscard]] inline AnyTensor load_initializer(const FileSource& model, std::string_view name,
                                                const OnnxOptions& options = {}) {
  detail::OnnxFile file("load_initializer", model, options);
  const auto initializers = file.initializers(detail::schema::Graph::initializer);
  for (const detail::Initializer& initializer : initializers) {
    if (file.info(initializer).name == name) return file.dense(initializer.message).tensor;
  }
  file.fail_unknown(name, initializers.size(), "load_initializers_info");
}

/// The metadata of a model's dense initializers, in the order of the file.
[[nodiscard]] inline std::vector<TensorProtoInfo> load_initializers_info(
    const FileSource& model, const OnnxOptions& options = {}) {
  const detail::OnnxFile file("load_initializers_info", model, options);
  std::vector<TensorProtoInfo> infos;
  for (const auto& initializer : file.initializers(detail::schema::Graph::initializer)) {
    infos.push_back(file.info(initializer));
  }
  return infos;
}

/// The tensors of a model's Constant nodes, by the names of their outputs. Some exporters keep
/// every weight in one. A sparse value is expanded, as the node would do.
[[nodiscard]] inline std::map<std::string, AnyTensor, std::less<>> load_constants(
    const FileSource& model, const OnnxOptions& options = {}) {
  detail::OnnxFile file("load_constants", model, options);
  detail::ConstantDecoder decoder = file.constant_decoder();
  std::map<std::string, AnyTensor, std::less<>> tensors;
  for (const auto& [scope, node] : file.initializers(detail::schema::Graph::node)) {
    const NamedTensor named = decoder.decode(file.context(), node);
    file.insert_unique(tensors, scope + named.name, named.tensor);
  }
  return tensors;
}

/// A model's sparse initializers, by name. Only the key has the path of a subgraph.
[[nodiscard]] inline std::map<std::string, NamedSparseTensor, std::less<>> load_sparse_initializers(
    const FileSource& model, const OnnxOptions& options = {}) {
  detail::OnnxFile file("load_sparse_initializers", model, options);
  std::map<std::string, NamedSparseTensor, std::less<>> tensors;
  for (const auto& [scope, message] :
       file.initializers(detail::schema::Graph::sparse_initializer)) {
    const NamedSparseTensor sparse = file.sparse(message);
    file.insert_unique(tensors, scope + sparse.name, sparse);
  }
  return tensors;
}

/// Saves a view or tensor of any dtype and strides as a TensorProto.
inline void save_tensor_proto(const FilePath& path, const AnyView& x, std::string_view name = {}) {
  constexpr const char* operation = "save_tensor_proto";
  detail::encode_tensor_proto(operation, {x, nullptr}, name).save(operation, path);
}

/// The bytes that `save_tensor_proto(path, x, name)` would write.
[[nodiscard]] inline std::vector<std::byte> save_tensor_proto(const AnyView& x,
                                                              std::string_view name = {}) {
  constexpr const char* operation = "save_tensor_proto";
  return detail::encode_tensor_proto(operation, {x, nullptr}, name).to_bytes(operation);
}

/// Saves a SparseTensorProto of any dtype, with its indices as they are.
inline void save_sparse_tensor_proto(const FilePath& path, const NamedSparseTensor& sparse) {
  constexpr const char* operation = "save_sparse_tensor_proto";
  detail::encode_sparse_proto(operation, sparse).save(operation, path);
}

/// The bytes that `save_sparse_tensor_proto(path, sparse)` would write.
[[nodiscard]] inline std::vector<std::byte> save_sparse_tensor_proto(
    const NamedSparseTensor& sparse) {
  constexpr const char* operation = "save_sparse_tensor_proto";
  return detail::encode_sparse_proto(operation, sparse).to_bytes(operation);
}

/// Saves a sparse tensor of any format as a SparseTensorProto: sorted, with duplicates added up.
template <detail::Sparse S>
void save_sparse_tensor_proto(const FilePath& path, const S& s, std::string_view name = {}) {
  save_sparse_tensor_proto(path, detail::to_sparse_proto(s, name));
}

/// The bytes that `save_sparse_tensor_proto(path, s, name)` would write.
template <detail::Sparse S>
[[nodiscard]] std::vector<std::byte> save_sparse_tensor_proto(const S& s,
                                                              std::string_view name = {}) {
  return save_sparse_tensor_proto(detail::to_sparse_proto(s, name));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
