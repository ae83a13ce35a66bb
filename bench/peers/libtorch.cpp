// libtorch: ATen's `_out` functions, with autograd switched off.
#include <ATen/ops/_log_softmax.h>
#include <ATen/ops/_softmax.h>
#include <ATen/ops/argmax.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/logsumexp.h>
#include <ATen/ops/topk.h>
#include <c10/core/InferenceMode.h>
#include <torch/headeronly/version.h>

#include "peers/implementation.hpp"

namespace bench {
namespace {

at::ScalarType scalar_type(DType dtype) {
  switch (dtype) {
    case DType::f32:
      return at::kFloat;
    case DType::f64:
      return at::kDouble;
    case DType::f16:
      return at::kHalf;
    case DType::bf16:
      return at::kBFloat16;
    case DType::i8:
      return at::kChar;
    case DType::u8:
      return at::kByte;
    case DType::i32:
      break;
  }
  return at::kInt;
}

Call prepare(const Task& task) {
  static const c10::InferenceMode for_the_whole_race;
  const auto output = [&](void* data, at::ScalarType type) {
    return data != nullptr ? at::from_blob(data, task.output_shape(), type) : at::Tensor();
  };
  const at::Tensor x = at::from_blob(task.input, task.shape, scalar_type(task.dtype));
  at::Tensor values = output(task.values, x.scalar_type());
  at::Tensor indices = output(task.indices, at::kLong);
  const Index axis = task.axis;
  switch (task.op) {
    case Op::softmax:
      return [=]() mutable { at::_softmax_out(values, x, axis, /*half_to_float=*/false); };
    case Op::log_softmax:
      return [=]() mutable { at::_log_softmax_out(values, x, axis, /*half_to_float=*/false); };
    case Op::logsumexp:
      return [=]() mutable { at::logsumexp_out(values, x, axis); };
    case Op::argmax:
      return [=]() mutable { at::argmax_out(indices, x, axis); };
    case Op::topk:
      break;
  }
  return [=, k = task.k]() mutable { at::topk_out(values, indices, x, k, axis); };
}

std::string version() { return TORCH_VERSION; }

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = version};

}  // namespace bench
