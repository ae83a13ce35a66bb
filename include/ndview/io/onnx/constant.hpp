// The tensor that a Constant node yields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "ndview/io/onnx/sparse.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// An attribute that spells a scalar or a list out, in a field of its own.
struct LiteralAttribute {
  std::string_view name;
  int field;
  DType dtype;
  bool is_list;
};

inline constexpr LiteralAttribute literal_attributes[] = {
    {"value_float", schema::Attribute::f, DType::float32, false},
    {"value_int", schema::Attribute::i, DType::int64, false},
    {"value_string", schema::Attribute::s, DType::string, false},
    {"value_floats", schema::Attribute::floats, DType::float32, true},
    {"value_ints", schema::Attribute::ints, DType::int64, true},
    {"value_strings", schema::Attribute::strings, DType::string, true},
};

/// Decodes the Constant nodes of one model.
class ConstantDecoder {
 public:
  ConstantDecoder(const FileContents& model, ExternalData& external)
      : model_(model), external_(external) {}

  NamedTensor decode(const Context& file, ByteSpan node) {
    const std::string name(as_text(last_bytes(file, node, schema::Node::output)));
    if (name.empty()) fail(ErrorKind::format, file, {"a Constant node has no output"});
    const Context context = file.within("constant " + in_quotes(name));
    std::optional<AnyTensor> value;
    for_each_field(context, node, schema::Node::attribute, [&](const WireField& attribute) {
      if (value) fail(ErrorKind::format, context, {"the node has more than one attribute"});
      value = decode_attribute(context, attribute.bytes());
    });
    if (!value) fail(ErrorKind::format, context, {"the node has no value"});
    return {name, *value};
  }

 private:
  AnyTensor decode_attribute(const Context& context, ByteSpan attribute) {
    const auto part = [&](int number) { return last_bytes(context, attribute, number); };
    const std::string_view name = as_text(part(schema::Attribute::name));
    if (name == "value") {
      return decode_tensor_proto(context, model_.part(part(schema::Attribute::t)), external_)
          .tensor;
    }
    if (name == "sparse_value") {
      const FileContents message = model_.part(part(schema::Attribute::sparse_tensor));
      return expand(context, decode_sparse_proto(context, message, external_));
    }
    for (const LiteralAttribute& literal : literal_attributes) {
      if (name != literal.name) continue;
      const TypedEntries entries(context, attribute, literal.dtype, literal.field);
      if (literal.is_list) return entries.decode({entries.count()});
      // Writers of proto3 leave a zero out.
      return entries.count() == 0 ? zeros({}, literal.dtype) : entries.decode({});
    }
    fail(ErrorKind::format, context, {"a Constant has no attribute ", in_quotes(name)});
  }

  /// The node's output is dense, however few elements the file spells out.
  AnyTensor expand(const char* context, const NamedSparseTensor& sparse) {
    const DType dtype = sparse.values.dtype();
    if (dtype == DType::string || dtype_bits(dtype) < 8) {
      fail(ErrorKind::unsupported, context,
           {"cannot expand a sparse ", dtype_name(dtype), " value"});
    }
    const index_t width = storage_bytes(context, dtype);
    const Layout layout = row_major(context, sparse.shape, width);
    expanded_bytes_ += static_cast<std::uint64_t>(layout.size() * width);
    limits::sparse_constants(model_.bytes.size()).enforce(context, expanded_bytes_);

    AnyTensor dense = zeros(sparse.shape, dtype);
    const Shape strides = sparse.indices.rank() == 1 ? Shape{1} : layout.strides;
    const std::int64_t* index = sparse.indices.data();
    for (index_t entry = 0; entry < sparse.values.size(); ++entry) {
      index_t offset = 0;
      for (const index_t stride : strides) offset += *index++ * stride;
      std::memcpy(static_cast<std::byte*>(dense.mutable_data()) + offset * width,
                  static_cast<const std::byte*>(sparse.values.data()) + entry * width,
                  static_cast<std::size_t>(width));
    }
    return dense;
  }

  const FileContents& model_;
  ExternalData& external_;
  std::uint64_t expanded_bytes_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
