// ONNX's C++ types: TensorProto, onnx::Tensor, and onnx-light's twins of both. They are recognised
// by their accessors, since each build of ONNX picks its own namespace, so no header of theirs is
// included.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/io/file/context.hpp"
#include "ndview/io/onnx/storage.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T>
concept OnnxIrTensor = requires(const T& tensor) {
  tensor.sizes();
  tensor.elem_type();
  tensor.raw();
  tensor.int32s();
};

template <class T>
concept OnnxProto = requires(const T& tensor) {
  tensor.dims();
  tensor.data_type();
  tensor.raw_data();
  tensor.int32_data();
};

template <class T>
concept OnnxTensor = OnnxIrTensor<T> || OnnxProto<T>;

/// The entries of one field. `data` is null for protobuf's strings, which do not form an array.
struct OnnxEntries {
  template <class Field>
  OnnxEntries(const Field& field) : count(static_cast<std::size_t>(field.size())) {
    if constexpr (requires {
                    requires !std::is_pointer_v<std::decay_t<decltype(*field.data())>>;
                  }) {
      data = field.data();
    }
  }

  const void* data = nullptr;
  std::size_t count;
};

/// What the kinds of ONNX tensor have in common, under one set of names.
struct OnnxFields {
  std::int32_t data_type;
  OnnxEntries dims;
  bool is_segment;
  std::int64_t segment_begin, segment_end;
  OnnxEntries raw, floats, doubles, int32s, int64s, uint64s, strings;

  [[nodiscard]] const OnnxEntries& entries(OnnxField field) const {
    switch (field) {
      case OnnxField::float_data:
        return floats;
      case OnnxField::double_data:
        return doubles;
      case OnnxField::int32_data:
        return int32s;
      case OnnxField::int64_data:
        return int64s;
      case OnnxField::uint64_data:
        return uint64s;
      case OnnxField::string_data:
        return strings;
      default:
        return raw;
    }
  }

  /// The shape of the stored elements: a segment is a flat run of the whole tensor's.
  [[nodiscard]] Shape stored_shape(const char* operation) const {
    const Shape shape = foreign_shape(operation, static_cast<const std::int64_t*>(dims.data),
                                      static_cast<index_t>(dims.count));
    return is_segment ? segment_shape(operation, shape, segment_begin, segment_end) : shape;
  }
};

template <OnnxIrTensor T>
OnnxFields onnx_fields(const T& t) {
  return {t.elem_type(),   t.sizes(),  t.is_segment(), t.segment_begin(),
          t.segment_end(), t.raw(),    t.floats(),     t.doubles(),
          t.int32s(),      t.int64s(), t.uint64s(),    t.strings()};
}

template <OnnxProto T>
OnnxFields onnx_fields(const T& t) {
  // onnx-light throws when asked for a segment that is not set.
  const bool is_segment = t.has_segment();
  return {static_cast<std::int32_t>(t.data_type()),
          t.dims(),
          is_segment,
          is_segment ? static_cast<std::int64_t>(t.segment().begin()) : 0,
          is_segment ? static_cast<std::int64_t>(t.segment().end()) : 0,
          t.raw_data(),
          t.float_data(),
          t.double_data(),
          t.int32_data(),
          t.int64_data(),
          t.uint64_data(),
          t.string_data()};
}

/// The fields of a tensor that holds its own elements; an error for one that refers to a file.
template <OnnxTensor Source>
OnnxFields inline_fields([[maybe_unused]] const char* operation, const Source& source) {
  // Older releases of onnx::Tensor cannot refer to a file.
  if constexpr (requires { source.data_location(); }) {
    if (static_cast<int>(source.data_location()) != 0) {
      const auto& name = source.name();
      fail(ErrorKind::unsupported, operation,
           {"the elements of ", in_quotes({name.data(), name.size()}),
            " are in an external file; use load_initializers or load_tensor_proto"});
    }
  }
  return onnx_fields(source);
}

/// An ONNX tensor, checked.
template <OnnxTensor Source>
class OnnxReader {
 public:
  OnnxReader(const char* operation, const Source& source)
      : OnnxReader(operation, source, inline_fields(operation, source)) {}

  [[nodiscard]] bool can_view() const {
    return !has_scattered_strings() && storage_.obstacle_to_view() == nullptr;
  }

  /// Writable, for a caller whose source is.
  [[nodiscard]] AnyView view() const {
    if (has_scattered_strings()) {
      fail(ErrorKind::layout, operation_,
           {"the strings of shape ", shape_, " cannot be viewed; use copy_from_onnx"});
    }
    const AnyView stored = storage_.view("copy_from_onnx");
    return foreign_view(operation_, stored.data(), dtype_, layout_of(stored));
  }

  [[nodiscard]] AnyTensor copy() const {
    if constexpr (OnnxProto<Source>) {
      if (has_scattered_strings()) {
        const auto& strings = source_.string_data();
        return Tensor<std::string>(std::vector<std::string>(strings.begin(), strings.end()),
                                   shape_);
      }
    }
    return storage_.copy();
  }

 private:
  OnnxReader(const char* operation, const Source& source, const OnnxFields& fields)
      : operation_(operation),
        source_(source),
        dtype_(onnx_dtype(operation, fields.data_type)),
        shape_(fields.stored_shape(operation)),
        storage_(storage_in(fields)) {}

  [[nodiscard]] OnnxStorage storage_in(const OnnxFields& fields) const {
    const OnnxField field = fields.raw.count != 0 ? OnnxField::raw_data : typed_field(dtype_);
    const OnnxEntries& entries = fields.entries(field);
    return {operation_, dtype_, shape_, field, entries.data, entries.count};
  }

  [[nodiscard]] bool has_scattered_strings() const {
    return OnnxProto<Source> && dtype_ == DType::string;
  }

  const char* operation_;
  const Source& source_;
  DType dtype_;
  Shape shape_;
  OnnxStorage storage_;
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of an ONNX tensor's elements, read-only if the tensor is const. Where their storage
/// cannot be viewed, an error that names `copy_from_onnx`.
template <detail::OnnxTensor Source>
[[nodiscard]] AnyView from_onnx(Source& tensor NDVIEW_LIFETIMEBOUND) {
  const AnyView view = detail::OnnxReader<std::remove_const_t<Source>>("from_onnx", tensor).view();
  return std::is_const_v<Source> ? view.as_const() : view;
}

/// Takes over an ONNX tensor. Its elements are copied only if their storage cannot be viewed.
template <detail::OnnxTensor Source>
  requires(!std::is_lvalue_reference_v<Source>)
[[nodiscard]] AnyTensor from_onnx(Source&& tensor) {
  static_assert(!std::is_const_v<Source>,
                "a const temporary can be neither viewed nor taken over: use copy_from_onnx");
  // Older releases of onnx::Tensor can be swapped, but would copy when moved.
  const auto kept = std::make_shared<Source>();
  using std::swap;
  swap(*kept, tensor);
  const detail::OnnxReader<Source> reader("from_onnx", *kept);
  return reader.can_view() ? AnyTensor(reader.view(), kept) : reader.copy();
}

/// A contiguous copy of an ONNX tensor's elements, however they are stored.
template <detail::OnnxTensor Source>
[[nodiscard]] AnyTensor copy_from_onnx(const Source& tensor) {
  return detail::OnnxReader<Source>("copy_from_onnx", tensor).copy();
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
