// ndview as a user builds it: -O2 and no -march. An edit to the library rebuilds only this file.
#include <ndview/ndview.hpp>

#include <string>
#include <type_traits>
#include <xsimd/config/xsimd_config.hpp>

#include "peers/implementation.hpp"

namespace bench {
namespace {

template <class T>
using NdviewElement =
    std::conditional_t<std::is_same_v<T, Float16>, ndv::float16,
                       std::conditional_t<std::is_same_v<T, BFloat16>, ndv::bfloat16, T>>;

template <class T>
Call prepare_as(const Task& task) {
  const ndv::TensorView<const T> x(static_cast<const T*>(task.input), ndv::Shape(task.shape));
  const auto output = [&]<class U>(U* data) {
    return ndv::TensorView<U>(data, ndv::Shape(task.output_shape()));
  };
  auto* const values = static_cast<T*>(task.values);
  const int axis = task.axis;

  if (task.op == Op::argmax) {
    return [=, out = output(task.indices)] { ndv::argmax_into(out, x, axis); };
  }
  if (task.op == Op::topk) {
    return [=, out = output(values), indices = output(task.indices), k = task.k] {
      ndv::topk_into(out, indices, x, k, axis);
    };
  }
  if constexpr (!std::is_integral_v<T>) {
    if (task.op == Op::softmax) {
      return [=, out = output(values)] { ndv::softmax_into(out, x, axis); };
    }
    if (task.op == Op::log_softmax) {
      return [=, out = output(values)] { ndv::log_softmax_into(out, x, axis); };
    }
    return [=, out = output(values)] { ndv::logsumexp_into(out, x, axis); };
  }
  return {};
}

Call prepare(const Task& task) {
#ifdef NDVIEW_BENCH_FLOAT32_ONLY
  return task.dtype == DType::f32 ? prepare_as<NdviewElement<float>>(task) : Call{};
#else
  return visit(task.dtype, [&]<class T>(T) { return prepare_as<NdviewElement<T>>(task); });
#endif
}

std::string version() {
  return "on " + std::string(ndv::simd_target()) + ", xsimd " +
         std::to_string(XSIMD_VERSION_MAJOR) + '.' + std::to_string(XSIMD_VERSION_MINOR);
}

}  // namespace

const Implementation ndview_implementation{.prepare = prepare, .version = version};

}  // namespace bench
