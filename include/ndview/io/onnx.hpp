// ONNX's files, without the protobuf runtime: tensors, sparse tensors and a model's weights.
// Needs protozero, and so exceptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndview/io/file/opened_file.hpp"
#include "ndview/io/onnx/constant.hpp"
#include "ndview/io/onnx/model.hpp"
#include "ndview/io/onnx/sparse.hpp"
#include "ndview/io/onnx/tensor.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/view.hpp"

namespace ndv {

/// The options of every loader of ONNX files.
struct OnnxOptions {
  /// The folder that holds external data; if empty, that of the file being loaded.
  FilePath external_data_folder = {};
  /// Whether large files are mapped. Turn it off if another program may rewrite them in place while
  /// the tensors live.
  bool memory_map = true;
  /// Whether a model's initializers and constants include those in the bodies of If, Loop and Scan.
  /// Their names start with the number of the node and its attribute: "3/then_branch/weight".
  bool subgraphs = false;
  /// Whether external data may lie behind links, as it does in Hugging Face's cache. A link can
  /// lead to any file, so this is for a folder that the caller trusts.
  bool follow_links = false;
};

namespace detail::inline NDVIEW_BUILD {

class OnnxFile {
 public:
  OnnxFile(const char* operation, const FileSource& source, const OnnxOptions& options)
      : file_(operation, source, options.memory_map),
        external_(options.external_data_folder, file_.path, options.memory_map,
                  options.follow_links),
        enters_subgraphs_(options.subgraphs) {}

  [[nodiscard]] const Context& context() const { return file_.context; }
  [[nodiscard]] ByteSpan bytes() const { return file_.contents.bytes; }

  /// Readies the bytes to outlive the call that opened them, and to be decoded more than once.
  void retain() {
    FileContents& contents = file_.contents;
    const bool is_borrowed = !contents.owner;
    if (is_borrowed) contents = contents_of(std::vector(bytes().begin(), bytes().end()));
    // A buffer of the library's own is only lent to tensors, so that none holds it or writes to it.
    if (is_borrowed || contents.buffer_size != 0)
      retained_ = std::exchange(contents.owner, nullptr);
  }

  [[nodiscard]] std::vector<Initializer> initializers(int kind) const {
    return InitializerFinder(context(), kind, enters_subgraphs_).find_in(bytes());
  }

  [[nodiscard]] TensorProtoInfo info(const Initializer& initializer) const {
    TensorProtoInfo result = parse_tensor_info(context(), initializer.message);
    result.name.insert(0, initializer.scope);
    return result;
  }

  NamedTensor dense(ByteSpan message) {
    return decode_tensor_proto(context(), file_.contents.part(message), external_);
  }

  NamedTensor whole_file() {
    return decode_tensor_proto(as_tensor_proto(context(), bytes()), file_.contents, external_);
  }

  ConstantDecoder constant_decoder() { return {file_.contents, external_}; }

  /// A message that `dense` has decoded before. That tensor may have been written to, in a mapping,
  /// so this one is read from the file. Its external bytes do not count against the limit twice.
  NamedTensor dense_again(ByteSpan message) {
    const auto offset = static_cast<std::size_t>(message.data() - bytes().data());
    const FileContents contents = file_.mapped_file
                                      ? file_.mapped_file->read(context(), offset, message.size())
                                      : file_.contents.part(message);
    ExternalData external = external_.afresh();
    return decode_tensor_proto(context(), contents, external);
  }

  NamedSparseTensor sparse(ByteSpan message) {
    return decode_sparse_proto(context(), file_.contents.part(message), external_);
  }

  template <class Map>
  void insert_unique(Map& map, const std::string& name,
                     const typename Map::mapped_type& value) const {
    if (map.try_emplace(name, value).second) return;
    fail(ErrorKind::format, context(), {"two tensors are named ", in_quotes(name)});
  }

  [[noreturn]] void fail_unknown(std::string_view name, std::size_t count,
                                 const char* lister) const {
    fail(ErrorKind::argument, context(),
         {"none of the ", count, " dense initializers is named ", in_quotes(name), "; ", lister,
          " lists them"});
  }

 private:
  OpenedFile file_;
  Owner retained_;
  ExternalData external_;
  bool enters_subgraphs_;
};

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

/// A model's dense initializers, by name.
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

/// One dense initializer of a model. The others are not decoded. Each call searches the model, so
/// for many names use an `InitializerReader`.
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

/// A model's sparse initializers, by name.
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
