// Between a TensorProto's bytes and a tensor.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ndview/io/onnx/external_data.hpp"
#include "ndview/io/onnx/info.hpp"
#include "ndview/io/onnx/storage.hpp"

namespace ndv {

/// A tensor, and the name that its file gives it.
struct NamedTensor {
  /// It may be empty.
  std::string name;
  /// The elements, which are writable.
  AnyTensor tensor;
};

namespace detail::inline NDVIEW_BUILD {

inline Context within_tensor(const Context& file, std::string_view name) {
  return name.empty() ? file : file.within("tensor " + in_quotes(name));
}

/// The shape of the elements that the message holds: for a segment, a flat run.
inline Shape stored_shape(const char* context, const TensorProtoInfo& info) {
  const Shape shape = shape_of_dims(context, info.dims);
  if (!info.segment) return shape;
  const auto [begin, end] = *info.segment;
  return segment_shape(context, shape, begin, end);
}

constexpr WireType entry_wire_type(OnnxField field) {
  if (field == OnnxField::float_data) return WireType::fixed32;
  return field == OnnxField::double_data ? WireType::fixed64 : WireType::varint;
}

/// The entries of the field `number` of a message, which spell out elements of `dtype`.
class TypedEntries {
 public:
  TypedEntries(const char* context, ByteSpan message, DType dtype, int number)
      : context_(context), message_(message), dtype_(dtype), number_(number) {
    // Counted first, so that the file and not its claimed shape bounds the allocation.
    for_each([&](auto /*entry*/) { ++count_; });
  }

  [[nodiscard]] index_t count() const { return count_; }

  [[nodiscard]] AnyTensor decode(const Shape& shape) const {
    OnnxEntryDecoder decoder(context_, dtype_, shape, static_cast<std::uint64_t>(count_));
    for_each([&](auto entry) { decoder.append(entry); });
    return decoder.tensor();
  }

 private:
  /// Calls `take(entry)` for each, in the form that `OnnxEntryDecoder` takes.
  template <class Take>
  void for_each(const Take& take) const {
    const OnnxField typed = typed_field(dtype_);
    const auto take_number = [&](std::uint64_t bits) {
      // An int32 is the low half of its varint, whatever the writer put in the rest.
      const auto low_half = static_cast<std::uint64_t>(static_cast<std::int32_t>(bits));
      take(typed == OnnxField::int32_data ? low_half : bits);
    };
    for_each_field(context_, message_, number_, [&](const WireField& field) {
      if (typed == OnnxField::string_data) {
        take(field.text());
      } else {
        field.for_each_number(entry_wire_type(typed), take_number);
      }
    });
  }

  const char* context_;
  ByteSpan message_;
  DType dtype_;
  int number_;
  index_t count_ = 0;
};

/// The context for reading a whole file as a TensorProto. ONNX's test data keeps sequences and
/// optionals in files of the same names, and no message says what kind it is. Their fields are a
/// name (1), a kind (2) and values (3 to 7), where a tensor has its dims, type and segment.
inline Context as_tensor_proto(const Context& file, ByteSpan message) {
  constexpr const char* guess = "the file may hold a SequenceProto or an OptionalProto";
  bool has_name = false;
  bool has_later_fields = false;
  for_each_field(file, message, [&](const WireField& field) {
    has_name |= field.number() == schema::Tensor::dims && field.is_packed();
    has_later_fields |= field.number() >= schema::Tensor::name;
    if (field.number() != schema::Tensor::segment || !field.is_packed()) return;
    for_each_field(file, field.bytes(), [&](const WireField& inner) {
      if (inner.number() <= schema::Segment::end) return;
      fail(ErrorKind::format, file, {"this is not a TensorProto: ", guess});
    });
  });
  return has_name && !has_later_fields ? file.within(guess) : file;
}

inline NamedTensor decode_tensor_proto(const Context& file, const FileContents& message,
                                       ExternalData& external) {
  const TensorProtoInfo info = parse_tensor_info(file, message.bytes);
  const Context context = within_tensor(file, info.name);
  const DType dtype = onnx_dtype(context, static_cast<std::int32_t>(info.dtype));
  const Shape shape = stored_shape(context, info);
  if (info.is_external) {
    return {info.name, external.load(context, info, dtype, shape)};
  }
  const ByteSpan raw = last_bytes(context, message.bytes, static_cast<int>(OnnxField::raw_data));
  if (!raw.empty()) return {info.name, decode_raw_data(context, dtype, shape, message.part(raw))};
  const TypedEntries entries(context, message.bytes, dtype, static_cast<int>(typed_field(dtype)));
  return {info.name, entries.decode(shape)};
}

/// Fields go in the order of their numbers, so the bytes are those that ONNX itself writes.
inline FileImage encode_tensor_proto(const char* operation, const AnyTensor& x,
                                     std::string_view name) {
  MessageWriter message(operation);
  for (const index_t extent : x.shape()) message.add_integer(schema::Tensor::dims, extent);
  message.add_integer(schema::Tensor::data_type, static_cast<int>(x.dtype()));
  if (x.dtype() == DType::string) {
    // Unlike other elements, strings are copied into the message, so they are measured first.
    index_t least_bytes = 2 * x.size();
    message.check_room_for(least_bytes);
    for (const std::string& text : x.as<const std::string>().flat()) {
      message.check_room_for(least_bytes += std::ssize(text));
    }
    for (const std::string& text : x.as<const std::string>().flat()) {
      message.add_text(static_cast<int>(OnnxField::string_data), text);
    }
  }
  if (!name.empty()) message.add_text(schema::Tensor::name, name);
  if (x.dtype() != DType::string) {
    FileImage elements;
    elements.append_elements(x, x.owner());
    message.add_image(static_cast<int>(OnnxField::raw_data), elements);
  }
  return message.finish();
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
