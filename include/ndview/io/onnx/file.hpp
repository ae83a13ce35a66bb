// An opened ONNX file, with its external data.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndview/io/file/opened_file.hpp"
#include "ndview/io/file/other_formats.hpp"
#include "ndview/io/onnx/constant.hpp"
#include "ndview/io/onnx/model.hpp"
#include "ndview/io/onnx/sparse.hpp"
#include "ndview/io/onnx/tensor.hpp"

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
        enters_subgraphs_(options.subgraphs) {
    // A message has no signature, but it cannot start with a field of these wire types.
    const std::string_view text(reinterpret_cast<const char*>(bytes().data()), bytes().size());
    const int wire_type = text.empty() ? 0 : text[0] & 7;
    if (wire_type == 3 || wire_type >= 6) refuse_other_formats(context(), text);
  }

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

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
