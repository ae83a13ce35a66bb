// ONNX Runtime's values, dense and sparse.
#pragma once

#include "ndview/interop/onnxruntime/dense.hpp"

// As in the runtime's own headers.
#if !defined(DISABLE_SPARSE_TENSORS)
#include "ndview/interop/onnxruntime/sparse.hpp"
#endif
