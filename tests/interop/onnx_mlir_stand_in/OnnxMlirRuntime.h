// A stand-in for the part of onnx-mlir's C API that the adapter, its test and the manual use, with
// the same names, numbers and signatures. STAND_IN_HIDES_STRIDES gives the API after 0.5.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

enum OM_DATA_TYPE {
  ONNX_TYPE_UNDEFINED = 0,
  ONNX_TYPE_FLOAT = 1,
  ONNX_TYPE_UINT8 = 2,
  ONNX_TYPE_INT8 = 3,
  ONNX_TYPE_UINT16 = 4,
  ONNX_TYPE_INT16 = 5,
  ONNX_TYPE_INT32 = 6,
  ONNX_TYPE_INT64 = 7,
  ONNX_TYPE_STRING = 8,
  ONNX_TYPE_BOOL = 9,
  ONNX_TYPE_FLOAT16 = 10,
  ONNX_TYPE_DOUBLE = 11,
  ONNX_TYPE_UINT32 = 12,
  ONNX_TYPE_UINT64 = 13,
  ONNX_TYPE_COMPLEX64 = 14,
  ONNX_TYPE_COMPLEX128 = 15,
  ONNX_TYPE_BFLOAT16 = 16,
  ONNX_TYPE_FLOAT8E4M3FN = 17,
  ONNX_TYPE_FLOAT8E4M3FNUZ = 18,
  ONNX_TYPE_FLOAT8E5M2 = 19,
  ONNX_TYPE_UINT4 = 20,
  ONNX_TYPE_INT4 = 21,
};

namespace stand_in {

/// Not in the real API: the tensors that have been created and not destroyed.
inline int live_tensors = 0;

}  // namespace stand_in

/// The real one is opaque.
struct OMTensor {
  void* data;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  OM_DATA_TYPE type;
  std::int64_t owning;
};

struct OMTensorList {
  std::vector<OMTensor*> tensors;
};

extern "C" {

inline OMTensor* omTensorCreate(void* data, const std::int64_t* shape, std::int64_t rank,
                                OM_DATA_TYPE type) {
  auto* tensor = new OMTensor{data, {shape, shape + rank}, {shape, shape + rank}, type, 0};
  std::int64_t stride = 1;
  for (std::size_t axis = tensor->shape.size(); axis-- > 0;) {
    tensor->strides[axis] = stride;
    stride *= shape[axis];
  }
  ++stand_in::live_tensors;
  return tensor;
}

inline void omTensorDestroy(OMTensor* tensor) {
  if (tensor == nullptr) return;
  if (tensor->owning != 0) std::free(tensor->data);
  delete tensor;
  --stand_in::live_tensors;
}

inline void* omTensorGetDataPtr(const OMTensor* tensor) { return tensor->data; }
inline const std::int64_t* omTensorGetShape(const OMTensor* tensor) { return tensor->shape.data(); }
inline std::int64_t omTensorGetRank(const OMTensor* tensor) { return std::ssize(tensor->shape); }
inline OM_DATA_TYPE omTensorGetDataType(const OMTensor* tensor) { return tensor->type; }
inline std::int64_t omTensorGetOwning(const OMTensor* tensor) { return tensor->owning; }

inline void omTensorSetOwning(OMTensor* tensor, std::int64_t owning) { tensor->owning = owning; }

#ifndef STAND_IN_HIDES_STRIDES
inline const std::int64_t* omTensorGetStrides(const OMTensor* tensor) {
  return tensor->strides.data();
}
inline void omTensorSetStrides(OMTensor* tensor, const std::int64_t* strides) {
  tensor->strides.assign(strides, strides + tensor->shape.size());
}
#endif

inline OMTensorList* omTensorListCreate(OMTensor** tensors, std::int64_t n) {
  return new OMTensorList{{tensors, tensors + n}};
}
inline OMTensor* omTensorListGetOmtByIndex(const OMTensorList* list, std::int64_t index) {
  return list->tensors[static_cast<std::size_t>(index)];
}
inline void omTensorListDestroyShallow(OMTensorList* list) { delete list; }
}
