// Between a SparseTensorProto's bytes and a sparse tensor.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "ndview/io/onnx/tensor.hpp"
#include "ndview/sparse/formats/coo.hpp"

namespace ndv {

/// A SparseTensorProto: coordinate format, with an element type known at run time.
struct NamedSparseTensor {
  /// The name of its values; it may be empty.
  std::string name;
  /// The dense shape.
  Shape shape;
  /// [nnz] of row-major numbers or [nnz, rank] of coordinates, strictly ascending.
  Tensor<std::int64_t> indices;
  /// [nnz], of any dtype.
  AnyTensor values;

  /// The same arrays as a `Coo`, which shares them. An error if the values are not `T`s.
  template <SparseElement T>
  [[nodiscard]] Coo<T, std::int64_t> as() const {
    return {shape, indices, values.as<T>()};
  }
};

namespace detail::inline NDVIEW_BUILD {

/// The rules of ONNX's checker for the indices and values.
inline void check_sparse_proto(const char* context, const NamedSparseTensor& sparse) {
  if (sparse.values.rank() != 1) {
    fail(ErrorKind::shape, context,
         {"values has shape ", sparse.values.shape(), ", but must have [nnz]"});
  }
  // Only the number of values matters to the indices, and their type may be none that COO takes.
  static constexpr float stand_in = 0;
  const TensorView values(&stand_in, sparse.values.shape(), {0});
  Validator<const float, std::int64_t> validator(context, sparse.shape, values, 1);
  const auto stored = sparse.indices.rank() == 1 ? validator.linear(sparse.indices)
                                                 : validator.coordinates(sparse.indices);
  if (stored.pattern.order == Order::coalesced) return;
  fail(ErrorKind::index, context,
       {"the indices into shape ", sparse.shape, " must ascend, with no duplicates"});
}

/// ONNX asks for int64, but ONNX Runtime saves indices in the narrowest type that holds them.
inline Tensor<std::int64_t> widened_indices(const char* context, const AnyTensor& indices) {
  const auto widen = [&]<class T>(const Tensor<T>& narrow) {
    Tensor<std::int64_t> wide = allocate<std::int64_t>(context, narrow.shape());
    std::ranges::copy(narrow.span(), wide.data());
    return wide;
  };
  switch (indices.dtype()) {
    case DType::int8:
      return widen(indices.as<std::int8_t>());
    case DType::int16:
      return widen(indices.as<std::int16_t>());
    case DType::int32:
      return widen(indices.as<std::int32_t>());
    case DType::int64:
      return indices.as<std::int64_t>();
    default:
      fail(ErrorKind::format, context,
           {"the indices are ", dtype_name(indices.dtype()), ", but must be signed integers"});
  }
}

inline NamedSparseTensor decode_sparse_proto(const Context& file, const FileContents& message,
                                             ExternalData& external) {
  ByteSpan values_message;
  ByteSpan indices_message;
  std::vector<index_t> dims;
  for_each_field(file, message.bytes, [&](const WireField& field) {
    if (field.number() == schema::SparseTensor::values) values_message = field.bytes();
    if (field.number() == schema::SparseTensor::indices) indices_message = field.bytes();
    if (field.number() == schema::SparseTensor::dims) append_dims(file, dims, field);
  });
  if (values_message.empty()) fail(ErrorKind::format, file, {"the sparse tensor has no values"});
  const NamedTensor values = decode_tensor_proto(file, message.part(values_message), external);
  const Context context = within_tensor(file, values.name);
  // A tensor that stores nothing may leave its indices out.
  AnyTensor indices = Tensor<std::int64_t>();
  if (!indices_message.empty()) {
    indices = decode_tensor_proto(context, message.part(indices_message), external).tensor;
  }
  NamedSparseTensor sparse{values.name, shape_of_dims(context, dims),
                           widened_indices(context, indices), values.tensor};
  check_sparse_proto(context, sparse);
  return sparse;
}

inline FileImage encode_sparse_proto(const char* operation, const NamedSparseTensor& sparse) {
  check_sparse_proto(operation, sparse);
  MessageWriter message(operation);
  message.add_image(schema::SparseTensor::values,
                    encode_tensor_proto(operation, sparse.values, sparse.name));
  message.add_image(schema::SparseTensor::indices,
                    encode_tensor_proto(operation, sparse.indices, ""));
  for (const index_t extent : sparse.shape) message.add_integer(schema::SparseTensor::dims, extent);
  return message.finish();
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
