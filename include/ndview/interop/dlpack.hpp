// DLPack 0.6 to 1.x: tensors to and from NumPy, PyTorch, JAX, TVM and others.
#pragma once

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// DLPack's `code` and `bits` as one number.
constexpr int dlpack_type(int code, int bits) { return code << 8 | bits; }

// The codes from 6 on are written as numbers: they are part of the ABI, so a producer may send them
// whichever release of the header is included here.
inline constexpr TypeCode dlpack_types[] = {
    {DType::int2, dlpack_type(kDLInt, 2)},
    {DType::int4, dlpack_type(kDLInt, 4)},
    {DType::int8, dlpack_type(kDLInt, 8)},
    {DType::int16, dlpack_type(kDLInt, 16)},
    {DType::int32, dlpack_type(kDLInt, 32)},
    {DType::int64, dlpack_type(kDLInt, 64)},
    {DType::uint2, dlpack_type(kDLUInt, 2)},
    {DType::uint4, dlpack_type(kDLUInt, 4)},
    {DType::uint8, dlpack_type(kDLUInt, 8)},
    {DType::uint16, dlpack_type(kDLUInt, 16)},
    {DType::uint32, dlpack_type(kDLUInt, 32)},
    {DType::uint64, dlpack_type(kDLUInt, 64)},
    {DType::float16, dlpack_type(kDLFloat, 16)},
    {DType::float32, dlpack_type(kDLFloat, 32)},
    {DType::float64, dlpack_type(kDLFloat, 64)},
    {DType::bfloat16, dlpack_type(kDLBfloat, 16)},
    {DType::complex64, dlpack_type(kDLComplex, 64)},
    {DType::complex128, dlpack_type(kDLComplex, 128)},
    {DType::boolean, dlpack_type(6, 8)},
    {DType::float8_e4m3fn, dlpack_type(10, 8)},
    {DType::float8_e4m3fnuz, dlpack_type(11, 8)},
    {DType::float8_e5m2, dlpack_type(12, 8)},
    {DType::float8_e5m2fnuz, dlpack_type(13, 8)},
    {DType::float8_e8m0, dlpack_type(14, 8)},
    {DType::float4_e2m1, dlpack_type(17, 4)},
};

inline void check_dlpack_on_host(const DLDevice& device) {
  // A newer producer's device may lie outside the range of this header's enum.
  const auto type = bit_cast<std::int32_t>(device.device_type);
  if (type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost || type == kDLCUDAManaged) {
    return;
  }
  fail(ErrorKind::unsupported, "from_dlpack",
       {"the tensor is in the memory of device type ", type, "; copy it to the CPU first"});
}

inline DType dlpack_dtype(const DLDataType& type) {
  const DType dtype = dtype_with_code(dlpack_types, dlpack_type(type.code, type.bits));
  if (dtype == DType::undefined || type.lanes == 0) {
    fail(ErrorKind::unsupported, "from_dlpack",
         {"no dtype has code ", type.code, ", ", type.bits, " bits and ", type.lanes, " lanes"});
  }
  return dtype;
}

/// A layout of vectors as one of their elements: the lanes become a last axis.
inline Layout with_lanes(Layout layout, index_t lanes) {
  for (index_t& stride : layout.strides) stride *= lanes;
  layout.append(lanes, 1);
  layout.zero_strides_if_empty();
  return layout;
}

inline const void* dlpack_first_element(const DLTensor& tensor) {
  if (tensor.byte_offset > static_cast<std::uint64_t>(PTRDIFF_MAX)) {
    fail(ErrorKind::overflow, "from_dlpack", {"byte_offset ", tensor.byte_offset, " overflows"});
  }
  if (tensor.data == nullptr) return nullptr;
  return static_cast<const std::byte*>(tensor.data) + tensor.byte_offset;
}

/// Takes on the duty to call the deleter. It comes before any check, so that a failure calls it
/// too.
template <class Managed>
Owner adopt_dlpack(Managed* managed) {
  if (managed == nullptr) fail(ErrorKind::argument, "from_dlpack", {"the tensor is null"});
  return Owner(managed, [](Managed* self) {
    if (self->deleter != nullptr) self->deleter(self);
  });
}

/// A managed tensor, and all that it points at.
template <class Managed>
struct DlpackExport {
  Managed managed{};
  Shape shape;
  Shape strides;
  Owner owner;
};

template <class Managed>
Managed* export_dlpack(const char* operation, const AnyView& x, const Owner& owner) {
  const int type = code_of(operation, "DLPack", dlpack_types, x.dtype());
  void* const data = exported_data(operation, x);
  auto* const context = new DlpackExport<Managed>{
      .shape = x.shape(), .strides = exported_strides(layout_of(x)), .owner = owner};
  Managed& managed = context->managed;
  managed.dl_tensor = {
      .data = x.empty() ? nullptr : data,
      .device = {kDLCPU, 0},
      .ndim = x.rank(),
      .dtype = {static_cast<std::uint8_t>(type >> 8), static_cast<std::uint8_t>(type), 1},
      .shape = context->shape.data(),
      .strides = context->strides.data(),
      .byte_offset = 0};
  managed.manager_ctx = context;
  managed.deleter = [](Managed* self) {
    delete static_cast<DlpackExport<Managed>*>(self->manager_ctx);
  };
  return &managed;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of a plain tensor's elements. Several lanes to an element become a last axis.
[[nodiscard]] inline AnyView from_dlpack(const DLTensor& tensor) {
  constexpr const char* operation = "from_dlpack";
  detail::check_dlpack_on_host(tensor.device);
  const DType dtype = detail::dlpack_dtype(tensor.dtype);
  const index_t lanes = tensor.dtype.lanes;
  const detail::Layout layout =
      detail::foreign_layout(operation, tensor.shape, tensor.strides, tensor.ndim,
                             lanes * detail::storage_bytes(operation, dtype));
  return detail::foreign_view(operation, detail::dlpack_first_element(tensor), dtype,
                              lanes == 1 ? layout : detail::with_lanes(layout, lanes));
}

/// Takes over a managed tensor. Its deleter is called once: when the last tensor that shares the
/// elements goes, or at once on an error.
[[nodiscard]] inline AnyTensor from_dlpack(DLManagedTensor* managed) {
  const Owner owner = detail::adopt_dlpack(managed);
  return {from_dlpack(managed->dl_tensor), owner};
}

/// A managed tensor over the elements of `x`, whose deleter the consumer must call. It shares the
/// buffer of a tensor, and borrows that of a view. An error if `x` is read-only.
template <detail::Dense X>
[[nodiscard]] DLManagedTensor* to_dlpack(const X& x) {
  const AnyView view(x);
  if (view.is_read_only()) {
    detail::fail(ErrorKind::read_only, "to_dlpack",
                 {"a DLManagedTensor cannot mark the elements of shape ", view.shape(),
                  " read-only; use to_dlpack_versioned (DLPack 1.0), or clone them"});
  }
  return detail::export_dlpack<DLManagedTensor>("to_dlpack", view, detail::owner_of(x));
}

#ifdef DLPACK_MAJOR_VERSION

/// Takes over a versioned tensor in the same way. The result is read-only if its flags say so.
[[nodiscard]] inline AnyTensor from_dlpack(DLManagedTensorVersioned* managed) {
  constexpr std::uint64_t padded_flag = 4;  // has a name from 1.1 on
  const Owner owner = detail::adopt_dlpack(managed);
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    detail::fail(ErrorKind::unsupported, "from_dlpack",
                 {"the tensor is of DLPack ", managed->version.major, ".", managed->version.minor,
                  ", not of ", DLPACK_MAJOR_VERSION, ".x"});
  }
  const AnyView view = from_dlpack(managed->dl_tensor);
  if ((managed->flags & padded_flag) != 0 && dtype_bits(view.dtype()) < 8) {
    detail::fail(ErrorKind::unsupported, "from_dlpack",
                 {"the ", dtype_name(view.dtype()), " elements of shape ", view.shape(),
                  " are padded to a byte each; export them packed"});
  }
  return {(managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0 ? view.as_const() : view, owner};
}

/// As `to_dlpack`, but versioned, and so able to say that `x` is read-only.
template <detail::Dense X>
[[nodiscard]] DLManagedTensorVersioned* to_dlpack_versioned(const X& x) {
  const AnyView view(x);
  auto* const managed = detail::export_dlpack<DLManagedTensorVersioned>("to_dlpack_versioned", view,
                                                                        detail::owner_of(x));
  managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed->flags = view.is_read_only() ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  return managed;
}

#endif

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
