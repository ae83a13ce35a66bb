// How ONNX stores a tensor's elements: as raw bytes, or in the typed field for its dtype. Shared by
// the file reader and the adapter for ONNX's C++ types, and needs neither's library.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

#include "ndview/io/file/file_contents.hpp"
#include "ndview/io/file/raw_elements.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The fields of a TensorProto that can hold its elements, by their numbers.
enum class OnnxField {
  float_data = 4,
  int32_data = 5,
  string_data = 6,
  int64_data = 7,
  raw_data = 9,
  double_data = 10,
  uint64_data = 11,
};

constexpr const char* field_name(OnnxField field) {
  constexpr const char* names[] = {"float_data", "int32_data", "string_data", "int64_data",
                                   "",           "raw_data",   "double_data", "uint64_data"};
  return names[static_cast<int>(field) - static_cast<int>(OnnxField::float_data)];
}

/// The dtype with ONNX's number `data_type`; an error if there is none.
inline DType onnx_dtype(const char* operation, std::int32_t data_type) {
  const auto dtype = static_cast<DType>(data_type);
  if (data_type == 0) fail(ErrorKind::format, operation, {"the tensor has no data type"});
  if (dtype_bits(dtype) == 0) {
    fail(ErrorKind::unsupported, operation, {"ONNX data type ", data_type, " is not known"});
  }
  return dtype;
}

/// The field that holds elements of `dtype` when raw_data does not.
constexpr OnnxField typed_field(DType dtype) {
  switch (dtype) {
    case DType::float32:
    case DType::complex64:
      return OnnxField::float_data;
    case DType::float64:
    case DType::complex128:
      return OnnxField::double_data;
    case DType::int64:
      return OnnxField::int64_data;
    case DType::uint32:
    case DType::uint64:
      return OnnxField::uint64_data;
    case DType::string:
      return OnnxField::string_data;
    default:
      return OnnxField::int32_data;
  }
}

/// Refuses a `field` whose `entries` (for raw_data, bytes) are not exactly those of the tensor. A
/// typed entry is one element, one part of a complex one, or one byte of packed ones.
inline void check_entry_count(const char* operation, DType dtype, const Shape& shape,
                              OnnxField field, std::uint64_t entries) {
  const bool is_raw = field == OnnxField::raw_data;
  if (is_raw && dtype == DType::string) {
    fail(ErrorKind::format, operation, {"strings cannot be stored as raw bytes"});
  }
  const index_t size = checked_size(operation, shape, storage_bytes(operation, dtype));
  const index_t needed = packed_bytes(dtype, size) / (is_raw ? 1 : word_bytes(dtype));
  if (entries == static_cast<std::uint64_t>(needed)) return;
  fail(ErrorKind::format, operation,
       {field_name(field), " has ", entries, is_raw ? " bytes" : " entries", ", but ",
        dtype_name(dtype), " of shape ", shape, " needs ", needed});
}

inline AnyTensor decode_raw_data(const char* context, DType dtype, const Shape& shape,
                                 const FileContents& raw) {
  check_entry_count(context, dtype, shape, OnnxField::raw_data, raw.bytes.size());
  return RawElements{dtype, shape, raw.bytes, std::endian::little}.adopt(context, raw.owner);
}

/// Fills a new tensor from the entries of its typed field, one at a time.
class OnnxEntryDecoder {
 public:
  /// Checks that `entries` is the right number, and only then allocates.
  OnnxEntryDecoder(const char* operation, DType dtype, const Shape& shape, std::uint64_t entries)
      : operation_(operation), word_(word_bytes(dtype)) {
    check_entry_count(operation, dtype, shape, typed_field(dtype), entries);
    tensor_ = allocate(operation, dtype, shape);
    next_ = static_cast<std::byte*>(tensor_.mutable_data());
  }

  /// Takes the next numeric entry: an integer, sign-extended, or the bits of a float.
  void append(std::uint64_t entry) {
    if (tensor_.dtype() == DType::boolean) entry = entry != 0 ? 1 : 0;
    if (word_ < 8) check_fits(static_cast<std::int64_t>(entry));
    for (int i = 0; i < word_; ++i) {
      const int place = std::endian::native == std::endian::little ? i : word_ - 1 - i;
      *next_++ = static_cast<std::byte>(entry >> 8 * place & 0xFF);
    }
  }

  /// Takes the next entry of string_data.
  void append(std::string_view entry) {
    reinterpret_cast<std::string*>(next_)->assign(entry);
    next_ += sizeof(std::string);
  }

  /// The tensor, once every entry is in.
  [[nodiscard]] const AnyTensor& tensor() const { return tensor_; }

 private:
  /// Writers differ on whether a bit pattern is signed, so either reading will do.
  void check_fits(std::int64_t entry) const {
    const std::int64_t patterns = std::int64_t{1} << 8 * word_;
    if (entry >= -patterns / 2 && entry < patterns) return;
    fail(ErrorKind::format, operation_,
         {field_name(typed_field(tensor_.dtype())), " holds ", entry, ", which does not fit ",
          dtype_name(tensor_.dtype())});
  }

  const char* operation_;
  int word_;
  AnyTensor tensor_;
  std::byte* next_ = nullptr;
};

/// The shape of a flat run of a tensor's elements.
inline Shape segment_shape(const char* context, const Shape& whole, index_t begin, index_t end) {
  if (begin < 0 || end < begin || end > checked_size(context, whole, 1)) {
    fail(ErrorKind::format, context,
         {"the segment from ", begin, " to ", end, " is not inside shape ", whole});
  }
  return {end - begin};
}

/// A tensor's elements as ONNX's C++ types hold them: one field, as an array in memory.
class OnnxStorage {
 public:
  /// `field` is raw_data or `typed_field(dtype)`. `data` points at its `entries`: bytes, floats,
  /// doubles, integers or `std::string`s. An error if their number does not match the shape.
  OnnxStorage(const char* operation, DType dtype, const Shape& shape, OnnxField field,
              const void* data, std::size_t entries)
      : operation_(operation),
        dtype_(dtype),
        shape_(shape),
        field_(field),
        data_(data),
        entries_(entries) {
    check_entry_count(operation, dtype, shape, field, entries);
  }

  /// Why no view can point at the elements, or null if one can. Takes constant time.
  [[nodiscard]] const char* obstacle_to_view() const {
    if (entries_ == 0 || field_ == OnnxField::string_data) return nullptr;
    if (is_widened()) return "each is widened to fill an entry of a typed field";
    return raw().obstacle_to_view();
  }

  /// A read-only view; where there can be none, an error that names `copying_function`.
  [[nodiscard]] AnyView view(const char* copying_function) const {
    if (const char* const obstacle = obstacle_to_view()) {
      fail(ErrorKind::layout, operation_,
           {"the ", dtype_name(dtype_), " elements of shape ", shape_, " in ", field_name(field_),
            " cannot be viewed: ", obstacle, "; use ", copying_function});
    }
    return {data_, dtype_, shape_};
  }

  /// A contiguous, writable copy.
  [[nodiscard]] AnyTensor copy() const {
    if (field_ == OnnxField::string_data) return clone(AnyView(data_, dtype_, shape_));
    if (!is_widened()) return raw().copy(operation_);
    return field_ == OnnxField::int32_data ? narrowed<std::int32_t>() : narrowed<std::uint64_t>();
  }

 private:
  [[nodiscard]] bool is_widened() const {
    return (field_ == OnnxField::int32_data && dtype_ != DType::int32) ||
           (field_ == OnnxField::uint64_data && dtype_ != DType::uint64);
  }

  [[nodiscard]] RawElements raw() const {
    const auto length = static_cast<std::size_t>(packed_bytes(dtype_, element_count(shape_)));
    return {dtype_, shape_, ByteSpan(static_cast<const std::byte*>(data_), length),
            field_ == OnnxField::raw_data ? std::endian::little : std::endian::native};
  }

  template <std::integral Entry>
  [[nodiscard]] AnyTensor narrowed() const {
    OnnxEntryDecoder decoder(operation_, dtype_, shape_, entries_);
    for (const Entry entry : std::span(static_cast<const Entry*>(data_), entries_)) {
      decoder.append(static_cast<std::uint64_t>(entry));
    }
    return decoder.tensor();
  }

  const char* operation_;
  DType dtype_;
  Shape shape_;
  OnnxField field_;
  const void* data_;
  std::size_t entries_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
