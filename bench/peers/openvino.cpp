// OpenVINO: a one-node model, compiled for the shape, with its input and outputs set beforehand.
#include <openvino/core/version.hpp>
#include <openvino/runtime/core.hpp>

#include <string>

#include "peers/implementation.hpp"
#include "peers/onnx_model.hpp"

namespace bench {
namespace {

Call prepare(const Task& task) {
  // It would compute float64 in float32.
  if (task.dtype == DType::f64) {
    return {};
  }
  static ov::Core core;
  // Left to itself it computes in bfloat16 where the CPU has that.
  ov::CompiledModel model = core.compile_model(
      core.read_model(one_node_model(task), ov::Tensor()), "CPU", ov::inference_num_threads(1),
      ov::hint::enable_cpu_pinning(false), ov::hint::inference_precision(ov::element::f32));
  ov::InferRequest request = model.create_infer_request();
  const auto bind = [&](const ov::Output<const ov::Node>& port, void* data) {
    request.set_tensor(port, ov::Tensor(port.get_element_type(), port.get_shape(), data));
  };
  bind(model.input(), task.input);
  if (task.gives_values()) bind(model.output("values"), task.values);
  if (task.gives_indices()) bind(model.output("indices"), task.indices);
  return [request]() mutable { request.infer(); };
}

std::string version() {
  const std::string build = ov::get_openvino_version().buildNumber;
  return build.substr(0, build.find('-'));
}

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = version};

}  // namespace bench
