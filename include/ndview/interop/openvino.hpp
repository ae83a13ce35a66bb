// OpenVINO's ov::Tensor: the inputs and outputs of an inference request.
#pragma once

#include <openvino/core/except.hpp>
#include <openvino/runtime/remote_tensor.hpp>
#include <openvino/runtime/tensor.hpp>

#include <cstddef>
#include <memory>
#include <utility>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

#define NDVIEW_OPENVINO_TYPE(name) static_cast<int>(ov::element::Type_t::name)

inline constexpr TypeCode openvino_types[] = {
    {DType::float32, NDVIEW_OPENVINO_TYPE(f32)},
    {DType::float64, NDVIEW_OPENVINO_TYPE(f64)},
    {DType::float16, NDVIEW_OPENVINO_TYPE(f16)},
    {DType::bfloat16, NDVIEW_OPENVINO_TYPE(bf16)},
    {DType::int8, NDVIEW_OPENVINO_TYPE(i8)},
    {DType::int16, NDVIEW_OPENVINO_TYPE(i16)},
    {DType::int32, NDVIEW_OPENVINO_TYPE(i32)},
    {DType::int64, NDVIEW_OPENVINO_TYPE(i64)},
    {DType::uint8, NDVIEW_OPENVINO_TYPE(u8)},
    {DType::uint16, NDVIEW_OPENVINO_TYPE(u16)},
    {DType::uint32, NDVIEW_OPENVINO_TYPE(u32)},
    {DType::uint64, NDVIEW_OPENVINO_TYPE(u64)},
    {DType::boolean, NDVIEW_OPENVINO_TYPE(boolean)},
    {DType::string, NDVIEW_OPENVINO_TYPE(string)},
    {DType::float8_e4m3fn, NDVIEW_OPENVINO_TYPE(f8e4m3)},
    {DType::float8_e5m2, NDVIEW_OPENVINO_TYPE(f8e5m2)},
    {DType::float8_e8m0, NDVIEW_OPENVINO_TYPE(f8e8m0)},
    {DType::float4_e2m1, NDVIEW_OPENVINO_TYPE(f4e2m1)},
    {DType::int4, NDVIEW_OPENVINO_TYPE(i4)},
    {DType::uint4, NDVIEW_OPENVINO_TYPE(u4)},
    {DType::uint2, NDVIEW_OPENVINO_TYPE(u2)},
};

#undef NDVIEW_OPENVINO_TYPE

inline Layout openvino_layout(const char* operation, const ov::Tensor& tensor, DType dtype) {
  const ov::Shape& extents = tensor.get_shape();
  const Shape shape = foreign_shape(operation, extents.data(), std::ssize(extents));
  const index_t bytes = storage_bytes(operation, dtype);
  // OpenVINO has no strides for elements that share a byte.
  if (dtype_bits(dtype) < 8 && dtype != DType::string) return row_major(operation, shape, bytes);
  if (tensor.get_size() <= 1) return row_major(operation, shape, bytes);
  Shape strides;
  for (const std::size_t step : tensor.get_strides()) {
    strides.push_back(stride_in_elements(operation, step, bytes));
  }
  return strided(operation, shape, strides, bytes);
}

/// OpenVINO tells that a tensor is read-only only by refusing its address.
inline bool is_writable(ov::Tensor& tensor) {
  try {
    static_cast<void>(tensor.data());
    return true;
  } catch (const ov::Exception&) {
    return false;
  }
}

/// None for a contiguous view, which is all that elements under 8 bits can be.
inline ov::Strides openvino_strides(const AnyView& x) {
  if (x.is_contiguous()) return {};
  if (x.dtype() != DType::string && dtype_bits(x.dtype()) < 8) {
    fail_inexpressible("to_openvino", layout_of(x),
                       "is not contiguous, as packed elements must be");
  }
  const index_t bytes = storage_bytes("to_openvino", x.dtype());
  const Shape strides = exported_strides(layout_of(x));
  ov::Strides steps(strides.size());
  index_t least_stride = 1;
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    if (strides[axis] < least_stride) {
      fail_inexpressible("to_openvino", layout_of(x), "is not row-major with gaps");
    }
    steps[static_cast<std::size_t>(axis)] = static_cast<std::size_t>(strides[axis] * bytes);
    least_stride = strides[axis] * x.extent(axis);
  }
  return steps;
}

inline ov::Tensor export_openvino(const AnyView& x, const Owner& owner) {
  const ov::element::Type type = static_cast<ov::element::Type_t>(
      code_of("to_openvino", "OpenVINO", openvino_types, x.dtype()));
  const ov::Shape shape(x.shape().begin(), x.shape().end());
  if (x.empty()) return {type, shape};
  void* const data = exported_data("to_openvino", x);
  const ov::Strides strides = openvino_strides(x);
  ov::Tensor borrowed = x.is_read_only()
                            ? ov::Tensor(type, shape, static_cast<const void*>(data), strides)
                            : ov::Tensor(type, shape, data, strides);
  return {borrowed, std::const_pointer_cast<void>(owner)};
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A tensor that shares the elements of one in host memory, as a copy of the handle would. It is
/// read-only if OpenVINO's is. A request's next inference overwrites its outputs, and frees those
/// that have to grow, so `clone` what must last.
[[nodiscard]] inline AnyTensor from_openvino(const ov::Tensor& tensor) {
  constexpr const char* operation = "from_openvino";
  if (!tensor) detail::fail(ErrorKind::argument, operation, {"the tensor is not initialised"});
  if (tensor.is<ov::RemoteTensor>()) {
    detail::fail(ErrorKind::unsupported, operation,
                 {"the tensor is in device memory; copy_to a host tensor first"});
  }
  const ov::element::Type type = tensor.get_element_type();
  const DType dtype = detail::dtype_with_code(
      detail::openvino_types, static_cast<int>(static_cast<ov::element::Type_t>(type)));
  if (dtype == DType::undefined) {
    detail::fail(ErrorKind::unsupported, operation,
                 {"no dtype has the storage of OpenVINO's ", type.get_type_name()});
  }
  const auto kept = std::make_shared<ov::Tensor>(tensor);
  const AnyView view = detail::foreign_view(operation, tensor.data(), dtype,
                                            detail::openvino_layout(operation, tensor, dtype));
  return {detail::is_writable(*kept) ? view : view.as_const(), kept};
}

/// `from_openvino` as a `Tensor<T>`. An error if the elements are of another type, or are read-only
/// and `T` is not const.
template <Element T>
[[nodiscard]] Tensor<T> from_openvino(const ov::Tensor& tensor) {
  return from_openvino(tensor).as<T>();
}

/// An ov::Tensor over the elements of `x`: an input, or if they are writable a pre-bound output. It
/// shares the buffer of a tensor, and borrows that of a view. An error unless `x` is row-major,
/// with or without gaps.
template <detail::Dense X>
[[nodiscard]] ov::Tensor to_openvino(const X& x) {
  return detail::export_openvino(AnyView(x), detail::owner_of(x));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
