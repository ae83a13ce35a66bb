// ONNX's files: tensors, sparse tensors and models, with external data in a temporary folder. What
// loads must be what a second, trusting reader finds, and must survive being saved and loaded
// again. The first byte picks the kind of file.
#include "ndview/io/onnx.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "file_model.hpp"
#include "index_model.hpp"
#include "io/onnx_messages.hpp"
#include "io/temporary_folder.hpp"

namespace ndv::fuzz {
namespace {

enum Kind : char { tensor_file, sparse_file, model_file, kinds };

/// All that a location may name.
const std::map<std::string, std::string> external_files = {
    {"w.bin", "0123456789abcdefghijklmnopqrstuv"}, {"sub/w.bin", "ABCDEFGH"}, {"empty", ""}};

/// A folder with those files, and with each kind of way out to a file beside it.
struct ModelFolder : test::TemporaryFolder {
  ModelFolder() {
    namespace fs = std::filesystem;
    fs::create_directories(path("model/sub"));
    for (const auto& [name, contents] : external_files) write("model/" + name, contents);
    fs::create_directory(path("other"));
    write("other/w.bin", "outside!");
    write("other/linked", "outside!");
    fs::create_symlink("../other/w.bin", path("model/link"));
    fs::create_directory_symlink("../other", path("model/door"));
    fs::create_hard_link(path("other/linked"), path("model/hard"));
  }
};

const OnnxOptions& options() {
  static const ModelFolder folder;
  static const OnnxOptions all{.external_data_folder = folder.path("model"), .subgraphs = true};
  return all;
}

std::string_view take(std::string_view& rest, std::uint64_t count) {
  REQUIRE(count <= rest.size());
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

std::uint64_t take_varint(std::string_view& rest) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    REQUIRE(shift < 64);
    const std::uint64_t byte = little_endian(take(rest, 1));
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

/// The encoded values of each field of a message that is known to be well formed.
class Message {
 public:
  explicit Message(std::string_view rest) {
    while (!rest.empty()) {
      const auto key = static_cast<std::uint32_t>(take_varint(rest));
      std::string_view ahead = rest;
      std::uint64_t length = key % 8 == 1 ? 8 : 4;
      if (key % 8 == 2) length = take_varint(rest);
      if (key % 8 == 0) {
        take_varint(ahead);
        length = rest.size() - ahead.size();
      }
      fields_[key / 8].push_back(take(rest, length));
    }
  }

  const std::vector<std::string_view>& all(unsigned number) { return fields_[number]; }

  std::string_view last(unsigned number) { return all(number).empty() ? "" : all(number).back(); }

  /// Packed or not, the values of a repeated field follow one another.
  std::string joined(unsigned number) {
    std::string bytes;
    for (const std::string_view part : all(number)) bytes += part;
    return bytes;
  }

  test::Integers integers(unsigned number) {
    const std::string bytes = joined(number);
    test::Integers values;
    for (std::string_view rest = bytes; !rest.empty();) {
      values.push_back(static_cast<std::int64_t>(take_varint(rest)));
    }
    return values;
  }

  std::int64_t integer(unsigned number) {
    return all(number).empty() ? 0 : integers(number).back();
  }

 private:
  std::map<unsigned, std::vector<std::string_view>> fields_;
};

std::string external_bytes(Message& tensor) {
  std::map<std::string_view, std::string> entries;
  for (const std::string_view entry : tensor.all(13)) {
    entries[Message(entry).last(1)] = Message(entry).last(2);
  }
  const auto file =
      external_files.find(std::filesystem::path(entries["location"]).lexically_normal());
  REQUIRE(file != external_files.end());
  std::string_view rest = file->second;
  if (entries.contains("offset")) take(rest, std::stoull(entries["offset"]));
  return std::string(entries.contains("length") ? take(rest, std::stoull(entries["length"]))
                                                : rest);
}

std::string element_bytes(Message& tensor, DType dtype) {
  if (tensor.integer(14) == 1) return external_bytes(tensor);
  if (!tensor.last(9).empty()) return std::string(tensor.last(9));
  if (dtype == DType::float32 || dtype == DType::complex64) return tensor.joined(4);
  if (dtype == DType::float64 || dtype == DType::complex128) return tensor.joined(10);
  unsigned field = dtype == DType::int64 ? 7 : 5;
  if (dtype == DType::uint32 || dtype == DType::uint64) field = 11;
  std::string bytes;
  for (std::int64_t entry : tensor.integers(field)) {
    if (dtype == DType::boolean) entry = static_cast<std::int32_t>(entry) == 0 ? 0 : 1;
    for (int bit = 0; bit < dtype_bits(dtype); bit += 8) bytes += static_cast<char>(entry >> bit);
  }
  return bytes;
}

void check_tensor(const AnyView& x, std::string_view encoded) {
  Message tensor(encoded);
  REQUIRE(static_cast<std::int32_t>(x.dtype()) == static_cast<std::int32_t>(tensor.integer(2)));
  const std::string segments = tensor.joined(3);
  Message segment(segments);
  REQUIRE(x.shape() == (tensor.all(3).empty() ? Shape(tensor.integers(1))
                                              : Shape{segment.integer(2) - segment.integer(1)}));
  if (x.dtype() == DType::string) {
    REQUIRE(std::ranges::equal(test::elements<std::string>(x), tensor.all(6)));
  } else {
    require_bytes(x, element_bytes(tensor, x.dtype()));
  }
  require_identical(load_tensor_proto(save_tensor_proto(x)).tensor, x);
}

void check_sparse(const NamedSparseTensor& s, std::string_view encoded) {
  Message sparse(encoded);
  REQUIRE(s.shape == Shape(sparse.integers(3)) && s.name == Message(sparse.last(1)).last(8));
  check_tensor(s.values, sparse.last(1));
  // Narrower indices are widened.
  if (Message(sparse.last(2)).integer(2) == 7) check_tensor(s.indices, sparse.last(2));

  const List shape = list_of(s.shape);
  const List bounds = s.indices.rank() == 1 ? List{product(shape)} : shape;
  REQUIRE(has_at_most(INT64_MAX, shape) && s.values.shape() == Shape{s.indices.extent(0)});
  REQUIRE(s.indices.size() == s.values.size() * std::ssize(bounds));
  const std::int64_t* next = s.indices.data();
  for (Wide entry = 0, previous = -1; entry < s.values.size(); ++entry) {
    List index;
    for (const Wide bound : bounds) {
      REQUIRE(*next >= 0 && *next < bound);
      index.push_back(*next++);
    }
    REQUIRE(std::exchange(previous, ravel(index, bounds)) < ravel(index, bounds));
  }

  const NamedSparseTensor again = load_sparse_tensor_proto(save_sparse_tensor_proto(s));
  REQUIRE(again.name == s.name && again.shape == s.shape);
  require_identical(again.indices, s.indices);
  require_identical(again.values, s.values);
}

using Found = std::multimap<std::string, std::string_view>;

/// Adds the dense or sparse initializers of a graph and its subgraphs, by their scopes.
void search(Found& found, unsigned kind, std::string_view encoded, const std::string& scope) {
  Message graph(encoded);
  for (const std::string_view initializer : graph.all(kind)) found.emplace(scope, initializer);
  int nodes = 0;
  for (const std::string_view encoded_node : graph.all(1)) {
    const std::string node_scope = scope + std::to_string(nodes++) + '/';
    Message node(encoded_node);
    for (const std::string_view encoded_attribute : node.all(5)) {
      Message attribute(encoded_attribute);
      const std::string inner = node_scope + std::string(attribute.last(1).substr(0, 128)) + '/';
      for (const std::string_view body : attribute.all(6)) search(found, kind, body, inner);
      int listed = 0;
      for (const std::string_view body : attribute.all(11)) {
        search(found, kind, body, inner + std::to_string(listed++) + '/');
      }
    }
  }
}

Found initializers_of(std::string_view encoded, unsigned kind) {
  Found found;
  Message model(encoded);
  for (const std::string_view graph : model.all(7)) search(found, kind, graph, "");
  return found;
}

void check_dense_initializers(const std::vector<std::byte>& file, std::string_view encoded) {
  const auto infos = unless_refused([&] { return load_initializers_info(file, options()); });
  if (!infos) return;
  const Found found = initializers_of(encoded, 5);
  REQUIRE(infos->size() == found.size());
  const auto tensors = unless_refused([&] { return load_initializers(file, options()); });
  if (!tensors) return;
  REQUIRE(tensors->size() == found.size());
  for (const auto& [scope, message] : found) {
    check_tensor(tensors->at(scope + std::string(Message(message).last(8))), message);
  }
  if (infos->empty()) return;
  const std::string& name = infos->back().name;
  require_identical(load_initializer(file, name, options()), tensors->at(name));
}

void check_sparse_initializers(const std::vector<std::byte>& file, std::string_view encoded) {
  const auto tensors = unless_refused([&] { return load_sparse_initializers(file, options()); });
  if (!tensors) return;
  const Found found = initializers_of(encoded, 15);
  REQUIRE(tensors->size() == found.size());
  for (const auto& [scope, message] : found) {
    check_sparse(tensors->at(scope + std::string(Message(Message(message).last(1)).last(8))),
                 message);
  }
}

void check_constants(const std::vector<std::byte>& file, std::string_view encoded) {
  const auto tensors = unless_refused([&] { return load_constants(file, options()); });
  if (!tensors) return;
  std::size_t count = 0;
  for (const auto& [scope, message] : initializers_of(encoded, 1)) {
    Message node(message);
    if (node.last(4) != "Constant" || (!node.last(7).empty() && node.last(7) != "ai.onnx"))
      continue;
    ++count;
    const AnyTensor& x = tensors->at(scope + std::string(node.last(2)));
    Message attribute(node.last(5));
    if (attribute.last(1) == "value") check_tensor(x, attribute.last(5));
    if (attribute.last(1) == "value_floats") require_bytes(x, attribute.joined(7));
  }
  REQUIRE(tensors->size() == count);
}

}  // namespace

std::vector<std::string> seeds() {
  using namespace test;
  std::vector<std::string> tensors = {
      head(DType::int16, {3}) + packed(5, {-300, 7}) + unpacked(5, {1}),
      head(DType::uint32, {4}) + field(3, unpacked(1, {1}) + unpacked(2, {2})) + packed(11, {9}),
      head(DType::complex64, {}) + field(4, "abcdefgh"),
      head(DType::float64, {}) + field(10, "abcdefgh") + field(12, "a note"),
      head(DType::int32, {2}) + external("w.bin") + entry("offset", "1") + entry("length", "8")};
  for (const char* location : {"sub/w.bin", "link", "door/w.bin", "hard", "../other/w.bin"}) {
    tensors.push_back(head(DType::uint8, {8}) + external(location));
  }
  const std::string list = field(1, field(5, field(1, "cases") + field(11, field(5, tensors[4]))));
  std::vector<std::string> inputs;
  for (const AnyTensor& x : sample_tensors()) {
    tensors.push_back(to_text(save_tensor_proto(x, "x")));
    if (x.rank() != 1) continue;
    NamedSparseTensor sparse{"s", {9, 4}, zeros<std::int64_t>({x.size(), 2}), x};
    for (index_t i = 0; i < x.size(); ++i) sparse.indices(i, 0) = i;
    inputs.push_back(char{sparse_file} + to_text(save_sparse_tensor_proto(sparse)));
  }
  for (const std::string& tensor : tensors) inputs.push_back(char{tensor_file} + tensor);
  const std::string graph = field(5, tensors[0]) + field(15, sparse_message(linear({1, 5})));
  inputs.push_back(char{model_file} + field(7, graph + list + node_with_subgraph("body", graph)));
  inputs.push_back(
      char{model_file} +
      field(7, constant_node("a", "value", field(5, tensors[0])) +
                   constant_node("b", "value_floats", field(7, "abcdefgh")) +
                   constant_node("c", "sparse_value", field(22, sparse_message(linear({1, 5}))))));
  return inputs;
}

void check(std::string_view input) {
  Choices choices(input);
  const int kind = choices.below(kinds);
  const std::string_view encoded = choices.rest();
  const std::vector<std::byte> file = test::to_bytes(encoded);
  if (kind == model_file) {
    check_dense_initializers(file, encoded);
    check_sparse_initializers(file, encoded);
    check_constants(file, encoded);
  } else if (kind == sparse_file) {
    const auto s = unless_refused([&] { return load_sparse_tensor_proto(file, options()); });
    if (s) check_sparse(*s, encoded);
  } else if (const auto named =
                 unless_refused([&] { return load_tensor_proto(std::vector(file), options()); })) {
    REQUIRE(named->name == Message(encoded).last(8));
    check_tensor(named->tensor, encoded);
  }
}

}  // namespace ndv::fuzz
