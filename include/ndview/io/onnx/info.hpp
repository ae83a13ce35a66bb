// TensorProtoInfo: all that a TensorProto says, but for its elements.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ndview/io/file/limits.hpp"
#include "ndview/io/onnx/protobuf_wire.hpp"
#include "ndview/io/onnx/schema.hpp"

namespace ndv {

/// A TensorProto's metadata, as the file gives it and unchecked.
struct TensorProtoInfo {
  /// The elements [begin, end), in row-major order, of a tensor that is stored in pieces.
  struct Segment {
    index_t begin = 0;  ///< The first element.
    index_t end = 0;    ///< One past the last.
  };

  /// One entry of `external_data`. ONNX's keys are location, offset, length and checksum.
  struct Entry {
    std::string key;    ///< What the entry is about.
    std::string value;  ///< Text, even for a number.
  };

  /// Empty if the tensor has none.
  std::string name;
  /// Not a `Shape`, so that it can describe a tensor of more than `max_rank` axes.
  std::vector<index_t> dims;
  /// ONNX's number for the type, even if this release does not know it.
  DType dtype = DType::undefined;
  /// None for a whole tensor.
  std::optional<Segment> segment;
  /// Whether `data_location` says that the elements are in another file.
  bool is_external = false;
  /// Where in that file they are.
  std::vector<Entry> external_data;
  /// The writer's description of the tensor.
  std::string doc_string;
};

namespace detail::inline NDVIEW_BUILD {

inline void append_dims(const char* context, std::vector<index_t>& dims, const WireField& field) {
  field.for_each_number(WireType::varint, [&](std::uint64_t extent) {
    dims.push_back(static_cast<index_t>(extent));
    limits::dims.enforce(context, dims.size());
  });
}

inline TensorProtoInfo parse_tensor_info(const char* context, ByteSpan message) {
  TensorProtoInfo info;
  const auto read_segment = [&](const WireField& field) {
    if (field.number() == schema::Segment::begin) info.segment->begin = field.integer();
    if (field.number() == schema::Segment::end) info.segment->end = field.integer();
  };
  const auto read_entry = [&](const WireField& field) {
    if (field.number() == schema::StringPair::key) info.external_data.back().key = field.text();
    if (field.number() == schema::StringPair::value) info.external_data.back().value = field.text();
  };
  for_each_field(context, message, [&](const WireField& field) {
    switch (field.number()) {
      case schema::Tensor::dims:
        append_dims(context, info.dims, field);
        break;
      case schema::Tensor::data_type:
        info.dtype = static_cast<DType>(static_cast<std::int32_t>(field.integer()));
        break;
      case schema::Tensor::segment:
        if (!info.segment) info.segment = TensorProtoInfo::Segment();
        for_each_field(context, field.bytes(), read_segment);
        break;
      case schema::Tensor::name:
        info.name = field.text();
        break;
      case schema::Tensor::doc_string:
        info.doc_string = field.text();
        break;
      case schema::Tensor::external_data:
        info.external_data.emplace_back();
        limits::external_entries.enforce(context, info.external_data.size());
        for_each_field(context, field.bytes(), read_entry);
        break;
      case schema::Tensor::data_location:
        info.is_external = field.integer() == 1;
        break;
      default:
        break;
    }
  });
  return info;
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
