// onnx-mlir's OMTensor: the inputs and outputs of a compiled model.
#pragma once

#include <OnnxMlirRuntime.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail {

struct DestroyOmTensor {
  Owner elements;
  /// The tensor that `to_omtensor` made, whose elements are shared, or lent by its caller.
  const OMTensor* exported = nullptr;

  void operator()(OMTensor* tensor) {
    omTensorDestroy(tensor);
    *this = {};
  }
};

}  // namespace detail

/// Destroys an OMTensor. One from `to_omtensor` also holds a share in the tensor it was made from.
using OmTensorPtr = std::unique_ptr<OMTensor, detail::DestroyOmTensor>;

namespace detail::inline NDVIEW_BUILD {

// The 4-bit types are left out: onnx-mlir counts a byte for each, where ONNX and ndview pack two.
inline constexpr TypeCode omtensor_types[] = {
    {DType::float32, ONNX_TYPE_FLOAT},
    {DType::float64, ONNX_TYPE_DOUBLE},
    {DType::float16, ONNX_TYPE_FLOAT16},
    {DType::bfloat16, ONNX_TYPE_BFLOAT16},
    {DType::int8, ONNX_TYPE_INT8},
    {DType::int16, ONNX_TYPE_INT16},
    {DType::int32, ONNX_TYPE_INT32},
    {DType::int64, ONNX_TYPE_INT64},
    {DType::uint8, ONNX_TYPE_UINT8},
    {DType::uint16, ONNX_TYPE_UINT16},
    {DType::uint32, ONNX_TYPE_UINT32},
    {DType::uint64, ONNX_TYPE_UINT64},
    {DType::boolean, ONNX_TYPE_BOOL},
    {DType::string, ONNX_TYPE_STRING},
    {DType::complex64, ONNX_TYPE_COMPLEX64},
    {DType::complex128, ONNX_TYPE_COMPLEX128},
    {DType::float8_e4m3fn, NDVIEW_CODE_IF_DECLARED(OM_DATA_TYPE, ONNX_TYPE_FLOAT8E4M3FN)},
    {DType::float8_e4m3fnuz, NDVIEW_CODE_IF_DECLARED(OM_DATA_TYPE, ONNX_TYPE_FLOAT8E4M3FNUZ)},
    {DType::float8_e5m2, NDVIEW_CODE_IF_DECLARED(OM_DATA_TYPE, ONNX_TYPE_FLOAT8E5M2)},
};

/// After 0.5, onnx-mlir's public header drops the accessor of strides, and its tensors are
/// row-major. This is a template so that it can ask whether the accessor is declared.
const std::int64_t* strides_or_null([[maybe_unused]] const std::same_as<OMTensor> auto* tensor) {
  if constexpr (requires { omTensorGetStrides(tensor); }) {
    return omTensorGetStrides(tensor);
  } else {
    return nullptr;
  }
}

/// An output that is a model's input, a view of one, or a constant does not own its elements.
template <class Deleter>
bool keeps_its_elements(const std::unique_ptr<OMTensor, Deleter>& tensor) {
  if constexpr (std::same_as<Deleter, DestroyOmTensor>) {
    if (tensor.get_deleter().exported == tensor.get()) return true;
  }
  return omTensorGetOwning(tensor.get()) != 0;
}

/// An OMTensor, checked.
class OmTensorReader {
 public:
  OmTensorReader(const char* operation, const OMTensor* tensor) : operation_(operation) {
    if (tensor == nullptr) fail(ErrorKind::argument, operation, {"the tensor is null"});
    const int code = omTensorGetDataType(tensor);
    dtype_ = dtype_with_code(omtensor_types, code);
    if (dtype_ == DType::undefined) {
      fail(ErrorKind::unsupported, operation,
           {"no dtype has the storage of onnx-mlir's data type ", code});
    }
    layout_ = foreign_layout(operation, omTensorGetShape(tensor), strides_or_null(tensor),
                             omTensorGetRank(tensor), storage_bytes(operation, dtype_));
    data_ = omTensorGetDataPtr(tensor);
  }

  [[nodiscard]] bool holds_strings() const { return dtype_ == DType::string; }

  [[nodiscard]] AnyView view() const {
    if (holds_strings()) {
      fail(ErrorKind::layout, operation_,
           {"the strings of shape ", layout_.shape, " cannot be viewed; use copy_from_omtensor"});
    }
    return foreign_view(operation_, data_, dtype_, layout_);
  }

  [[nodiscard]] AnyTensor copy() const {
    if (!holds_strings()) return clone(view());
    check_pointer(operation_, data_, layout_, alignof(const char*));
    const Tensor<std::string> result = allocate<std::string>(operation_, layout_.shape);
    for_each_pair(layout_of(result), layout_, [&](index_t to, index_t from) {
      const char* const text = static_cast<const char* const*>(data_)[from];
      if (text == nullptr) {
        fail(ErrorKind::argument, operation_,
             {"string ", to, " of shape ", layout_.shape, " is null"});
      }
      result.data()[to] = text;
    });
    return result;
  }

 private:
  const char* operation_;
  DType dtype_;
  Layout layout_;
  const void* data_;
};

inline void check_allocated(const void* memory, const Shape& shape) {
  if (memory != nullptr) return;
  fail(ErrorKind::overflow, "to_omtensor", {"there is no memory for a tensor of shape ", shape});
}

struct FreeBlock {
  void operator()(void* block) const { std::free(block); }
};

/// The pointers and then the text in one block, which is all that omTensorDestroy frees.
inline std::unique_ptr<void, FreeBlock> c_string_block(const TensorView<const std::string>& x) {
  const auto count = static_cast<std::size_t>(x.size());
  std::size_t bytes = count * sizeof(char*);
  for (const std::string& text : x.flat()) {
    if (text.find('\0') != std::string::npos) {
      fail(ErrorKind::argument, "to_omtensor",
           {"a string of shape ", x.shape(), " holds a NUL, where onnx-mlir would end it"});
    }
    bytes += text.size() + 1;
  }
  std::unique_ptr<void, FreeBlock> block(std::malloc(bytes == 0 ? 1 : bytes));
  check_allocated(block.get(), x.shape());
  auto* pointer = static_cast<char**>(block.get());
  auto* next = reinterpret_cast<char*>(pointer + count);
  for (const std::string& text : x.flat()) {
    *pointer++ = next;
    std::memcpy(next, text.c_str(), text.size() + 1);
    next += text.size() + 1;
  }
  return block;
}

inline OMTensor* row_major_omtensor(void* data, const Shape& shape, int code) {
  OMTensor* const tensor =
      omTensorCreate(data, shape.data(), shape.rank(), static_cast<OM_DATA_TYPE>(code));
  check_allocated(tensor, shape);
  return tensor;
}

inline OmTensorPtr export_omtensor(const AnyView& x, Owner owner) {
  const int code = code_of("to_omtensor", "onnx-mlir", omtensor_types, x.dtype());
  if (x.dtype() == DType::string) {
    auto block = c_string_block(x.as<const std::string>());
    OmTensorPtr tensor(row_major_omtensor(block.get(), x.shape(), code));
    omTensorSetOwning(tensor.get(), block.release() != nullptr);
    return tensor;
  }
  if (!x.is_contiguous()) {
    fail_inexpressible("to_omtensor", layout_of(x), "is not row-major, as onnx-mlir requires");
  }
  OMTensor* const tensor = row_major_omtensor(exported_data("to_omtensor", x), x.shape(), code);
  return {tensor, {std::move(owner), tensor}};
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of the tensor's elements; an error for strings.
[[nodiscard]] inline AnyView from_omtensor(OMTensor* tensor) {
  return detail::OmTensorReader("from_omtensor", tensor).view();
}

/// A read-only view of a const OMTensor.
[[nodiscard]] inline AnyView from_omtensor(const OMTensor* tensor) {
  return detail::OmTensorReader("from_omtensor", tensor).view().as_const();
}

/// Takes over an OMTensor, and destroys it with the last tensor that shares its elements. Strings
/// are copied, and so are the elements of an output that does not own them. One that
/// `to_omtensor` made still borrows from its view.
template <class Deleter>
[[nodiscard]] AnyTensor from_omtensor(std::unique_ptr<OMTensor, Deleter> tensor) {
  const detail::OmTensorReader reader("from_omtensor", tensor.get());
  if (reader.holds_strings() || !detail::keeps_its_elements(tensor)) return reader.copy();
  return {reader.view(), Owner(std::move(tensor))};
}

/// A contiguous copy of the tensor's elements, strings included.
[[nodiscard]] inline AnyTensor copy_from_omtensor(const OMTensor* tensor) {
  return detail::OmTensorReader("copy_from_omtensor", tensor).copy();
}

/// An OMTensor over the elements of `x`, which must be contiguous.
/// The result shares the buffer of a tensor, and borrows that of a view.
/// Strings are copied, into memory that the OMTensor owns.
template <detail::Dense X>
[[nodiscard]] OmTensorPtr to_omtensor(const X& x) {
  return detail::export_omtensor(AnyView(x), detail::owner_of(x));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
