// ONNX Runtime's element types, which are numbered like ONNX's only up to 23.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <cstdint>

#include "ndview/interop/common/foreign.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

#define NDVIEW_ORT_TYPE(name) \
  NDVIEW_CODE_IF_DECLARED(ONNXTensorElementDataType, ONNX_TENSOR_ELEMENT_DATA_TYPE_##name)

// The complex types are left out: they have names, but no tensor can be made of them.
inline constexpr TypeCode ort_types[] = {
    {DType::float32, NDVIEW_ORT_TYPE(FLOAT)},
    {DType::float64, NDVIEW_ORT_TYPE(DOUBLE)},
    {DType::float16, NDVIEW_ORT_TYPE(FLOAT16)},
    {DType::bfloat16, NDVIEW_ORT_TYPE(BFLOAT16)},
    {DType::int8, NDVIEW_ORT_TYPE(INT8)},
    {DType::int16, NDVIEW_ORT_TYPE(INT16)},
    {DType::int32, NDVIEW_ORT_TYPE(INT32)},
    {DType::int64, NDVIEW_ORT_TYPE(INT64)},
    {DType::uint8, NDVIEW_ORT_TYPE(UINT8)},
    {DType::uint16, NDVIEW_ORT_TYPE(UINT16)},
    {DType::uint32, NDVIEW_ORT_TYPE(UINT32)},
    {DType::uint64, NDVIEW_ORT_TYPE(UINT64)},
    {DType::boolean, NDVIEW_ORT_TYPE(BOOL)},
    {DType::string, NDVIEW_ORT_TYPE(STRING)},
    {DType::float8_e4m3fn, NDVIEW_ORT_TYPE(FLOAT8E4M3FN)},
    {DType::float8_e4m3fnuz, NDVIEW_ORT_TYPE(FLOAT8E4M3FNUZ)},
    {DType::float8_e5m2, NDVIEW_ORT_TYPE(FLOAT8E5M2)},
    {DType::float8_e5m2fnuz, NDVIEW_ORT_TYPE(FLOAT8E5M2FNUZ)},
    {DType::float4_e2m1, NDVIEW_ORT_TYPE(FLOAT4E2M1)},
    {DType::int4, NDVIEW_ORT_TYPE(INT4)},
    {DType::uint4, NDVIEW_ORT_TYPE(UINT4)},
    {DType::int2, NDVIEW_ORT_TYPE(INT2)},
    {DType::uint2, NDVIEW_ORT_TYPE(UINT2)},
    // By number, since the headers of 1.24 link to the later libraries that have this type.
    {DType::float8_e8m0, 26},
};

#undef NDVIEW_ORT_TYPE

inline Ort::MemoryInfo ort_host_memory() {
  return Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
}

/// The dtype of a value that reports `type`.
inline DType ort_dtype(const char* operation, int type) {
  const DType dtype = dtype_with_code(ort_types, type);
  if (dtype == DType::undefined) {
    fail(ErrorKind::unsupported, operation, {"no dtype has ONNX Runtime's element type ", type});
  }
  return dtype;
}

/// The number that creates a value which reports `type`, or `no_code`. From 1.24 to 1.30, the
/// runtime reports its last three types by its own numbers, but creates them by ONNX's.
inline int ort_number_that_creates(int type) {
  const OrtApi& api = Ort::GetApi();
  for (const int number : {24, 25, 26}) {
    const std::int64_t no_elements = 0;
    OrtValue* created = nullptr;
    api.ReleaseStatus(api.CreateTensorWithDataAsOrtValue(
        ort_host_memory(), nullptr, 0, &no_elements, 1,
        static_cast<ONNXTensorElementDataType>(number), &created));
    const Ort::Value value(created);
    if (created != nullptr && value.GetTensorTypeAndShapeInfo().GetElementType() == type) {
      return number;
    }
  }
  return no_code;
}

/// The type to ask for, to get a value of `dtype`.
inline ONNXTensorElementDataType ort_type_to_create(const char* operation, DType dtype) {
  constexpr const char* library = "this release of ONNX Runtime";
  int type = code_of(operation, library, ort_types, dtype);
  if (type >= 24) {
    static const TypeCode probed[] = {{DType::uint2, ort_number_that_creates(24)},
                                      {DType::int2, ort_number_that_creates(25)},
                                      {DType::float8_e8m0, ort_number_that_creates(26)}};
    type = code_of(operation, library, probed, dtype);
  }
  return static_cast<ONNXTensorElementDataType>(type);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
