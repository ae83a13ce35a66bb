// ONNX Runtime's dense tensors.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/interop/onnxruntime/element_types.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Refuses a value that is not of the `wanted` kind, and says how to read the kind it is.
inline void check_ort_kind(const char* operation, const OrtValue* value, ONNXType wanted) {
  if (value == nullptr || !Ort::ConstValue(value).HasValue()) {
    fail(ErrorKind::argument, operation, {"the value is null, or an optional that holds nothing"});
  }
  ONNXType kind = ONNX_TYPE_UNKNOWN;
  Ort::ThrowOnError(Ort::GetApi().GetValueType(value, &kind));
  if (kind == wanted) return;
  const auto advice = [kind] {
    switch (kind) {
      case ONNX_TYPE_TENSOR:
        return "a dense tensor; use from_ort";
      case ONNX_TYPE_SPARSETENSOR:
        return "a sparse tensor; use from_ort_sparse";
      case ONNX_TYPE_SEQUENCE:
        return "a sequence; pass each GetValue(i, allocator) of it";
      case ONNX_TYPE_MAP:
        return "a map; pass its keys, GetValue(0, allocator), or values, GetValue(1, allocator)";
      default:
        return "not a tensor";
    }
  };
  fail(ErrorKind::argument, operation, {"the value is ", advice()});
}

inline bool is_on_host(const Ort::ConstMemoryInfo& memory) {
#if ORT_API_VERSION >= 23
  // Pinned memory, which earlier releases report as the CPU's.
  if (memory.GetDeviceMemoryType() == OrtDeviceMemoryType_HOST_ACCESSIBLE) return true;
#endif
  return memory.GetDeviceType() == OrtMemoryInfoDeviceType_CPU;
}

inline Shape ort_shape(const char* operation, const Ort::TensorTypeAndShapeInfo& info) {
  const std::vector<std::int64_t> extents = info.GetShape();
  return foreign_shape(operation, extents.data(), std::ssize(extents));
}

/// A dense value in host memory, checked.
class OrtReader {
 public:
  OrtReader(const char* operation, const OrtValue* value) : operation_(operation), value_(value) {
    check_ort_kind(operation, value, ONNX_TYPE_TENSOR);
    const Ort::TensorTypeAndShapeInfo info = value_.GetTensorTypeAndShapeInfo();
    dtype_ = ort_dtype(operation, info.GetElementType());
    layout_ = row_major(operation, ort_shape(operation, info), storage_bytes(operation, dtype_));
    if (const Ort::ConstMemoryInfo memory = value_.GetTensorMemoryInfo(); !is_on_host(memory)) {
      fail(ErrorKind::unsupported, operation,
           {"the tensor of shape ", layout_.shape, " is in ", memory.GetAllocatorName(),
            " device memory; bind the output to CPU memory, or copy it there"});
    }
  }

  [[nodiscard]] bool holds_strings() const { return dtype_ == DType::string; }

  [[nodiscard]] AnyView view() const {
    if (holds_strings()) {
      fail(ErrorKind::layout, operation_,
           {"the strings of shape ", layout_.shape, " cannot be viewed; use copy_from_ort"});
    }
    return foreign_view(operation_, value_.GetTensorRawData(), dtype_, layout_);
  }

  [[nodiscard]] AnyTensor copy() const {
    if (!holds_strings()) return clone(view());
    const Tensor<std::string> result = allocate<std::string>(operation_, layout_.shape);
    std::size_t index = 0;
    for (std::string& text : result.span()) text = value_.GetStringTensorElement(index++);
    return result;
  }

 private:
  const char* operation_;
  Ort::ConstValue value_;
  DType dtype_;
  Layout layout_;
};

inline Ort::Value ort_strings(const TensorView<const std::string>& x) {
  Ort::Value value =
      Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), x.shape().data(),
                               x.shape().size(), ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING);
  std::size_t index = 0;
  // FillStringTensor would end each string at its first NUL.
  for (const std::string& text : x.flat()) {
    text.copy(value.GetResizedStringTensorElementBuffer(index++, text.size()), text.size());
  }
  return value;
}

/// Whether an Ort::Value can keep alive a buffer that it did not allocate.
inline constexpr bool ort_can_share = ORT_API_VERSION >= 22;

/// The "allocator" through which one value lets go of its share in a tensor's buffer.
struct OrtBufferShare : OrtAllocator {
  explicit OrtBufferShare(Owner buffer) : OrtAllocator(), owner(std::move(buffer)) {
    version = ORT_API_VERSION;
    Info = describe;
    Free = release;
  }

  static const OrtMemoryInfo* ORT_API_CALL describe(const OrtAllocator* self) {
    return static_cast<const OrtBufferShare*>(self)->memory;
  }
  static void ORT_API_CALL release(OrtAllocator* self, void* /*data*/) {
    delete static_cast<OrtBufferShare*>(self);
  }

  Owner owner;
  Ort::MemoryInfo memory = ort_host_memory();
};

inline Ort::Value export_ort(const AnyView& x, [[maybe_unused]] const Owner& owner) {
  constexpr const char* operation = "to_ort";
  if (x.dtype() == DType::string) return ort_strings(x.as<const std::string>());
  const ONNXTensorElementDataType type = ort_type_to_create(operation, x.dtype());
  check_contiguous(operation, layout_of(x));
  void* const data = exported_data(operation, x);
  const auto bytes = static_cast<std::size_t>(x.size_bytes());
  const Shape& shape = x.shape();
#if ORT_API_VERSION >= 22
  if (owner && !x.empty()) {
    auto share = std::make_unique<OrtBufferShare>(owner);
    Ort::Value value =
        Ort::Value::CreateTensor(share.get(), data, bytes, shape.data(), shape.size(), type);
    [[maybe_unused]] const OrtAllocator* const now_the_values = share.release();
    return value;
  }
#endif
  return Ort::Value::CreateTensor(ort_host_memory(), data, bytes, shape.data(), shape.size(), type);
}

/// An Ort::Value, ConstValue or UnownedValue, or a pointer from the C API.
template <class V>
concept OrtValueLike = std::convertible_to<V, const OrtValue*>;

template <class V>
concept ReadOnlyOrtValue = std::same_as<std::remove_reference_t<V>, const Ort::Value> ||
                           !std::convertible_to<V, OrtValue*>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The elements of a dense value in host memory. A named value gives a view, read-only if the value
/// is const, and an error for strings. A temporary `Ort::Value` is taken over and gives an
/// AnyTensor; its strings are copied.
template <detail::OrtValueLike V>
[[nodiscard]] auto from_ort(V&& value) {
  static_assert(!std::same_as<V, const Ort::Value>,
                "a const temporary can be neither viewed nor taken over: use copy_from_ort");
  const detail::OrtReader reader("from_ort", value);
  if constexpr (std::same_as<V, Ort::Value>) {
    if (reader.holds_strings()) return reader.copy();
    const AnyView view = reader.view();
    return AnyTensor(view, std::make_shared<Ort::Value>(std::forward<V>(value)));
  } else {
    return detail::ReadOnlyOrtValue<V> ? reader.view().as_const() : reader.view();
  }
}

/// `from_ort` as a TensorView or Tensor of `T`, or of `const T` for a const value. An error if the
/// elements are of another type.
template <Element T, detail::OrtValueLike V>
[[nodiscard]] auto from_ort(V&& value) {
  using Viewed = std::conditional_t<detail::ReadOnlyOrtValue<V>, const T, T>;
  return from_ort(std::forward<V>(value)).template as<Viewed>();
}

/// A copy of the elements of a dense value in host memory, strings included.
[[nodiscard]] inline AnyTensor copy_from_ort(const OrtValue* value) {
  return detail::OrtReader("copy_from_ort", value).copy();
}

/// A value over the elements of `x`, which must be contiguous: an input, or if they are writable a
/// pre-bound output. It borrows the buffer of a view, and from ONNX Runtime 1.22 on shares that of
/// a tensor. Strings are copied.
template <class X>
  requires detail::Dense<std::remove_cvref_t<X>>
[[nodiscard]] Ort::Value to_ort(X&& x) {
  static_assert(detail::ort_can_share || !detail::TemporaryOwner<X>,
                "before ONNX Runtime 1.22, a value of a temporary Tensor would dangle: name it");
  return detail::export_ort(AnyView(x), detail::owner_of(x));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
