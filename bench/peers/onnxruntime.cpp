// ONNX Runtime: a one-node model, with its input and outputs bound beforehand.
#include <onnxruntime/core/session/onnxruntime_cxx_api.h>

#include <memory>

#include "peers/implementation.hpp"
#include "peers/onnx_model.hpp"

namespace bench {
namespace {

Ort::Session open_session(const Problem& problem) {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL);
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1);
  const std::string model = one_node_model(problem);
  return {environment, model.data(), model.size(), options};
}

class BoundSession {
 public:
  explicit BoundSession(const Task& task) : session_(open_session(task)), binding_(session_) {
    const auto cpu = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    const auto wrap = [&](void* data, Index size, const Shape& shape) {
      return Ort::Value::CreateTensor(cpu, data, task.bytes(size), shape.data(), shape.size(),
                                      static_cast<ONNXTensorElementDataType>(task.dtype));
    };
    const Shape shape = task.output_shape();
    binding_.BindInput("x", wrap(task.input, task.size(), task.shape));
    if (task.gives_values()) {
      binding_.BindOutput("values", wrap(task.values, task.output_size(), shape));
    }
    if (task.gives_indices()) {
      const auto size = static_cast<std::size_t>(task.output_size());
      binding_.BindOutput(
          "indices", Ort::Value::CreateTensor(cpu, task.indices, size, shape.data(), shape.size()));
    }
  }

  void run() { session_.Run(run_options_, binding_); }

 private:
  Ort::Session session_;
  Ort::IoBinding binding_;
  Ort::RunOptions run_options_;
};

Call prepare(const Task& task) {
  try {
    return [session = std::make_shared<BoundSession>(task)] { session->run(); };
  } catch (const Ort::Exception& error) {
    if (error.GetOrtErrorCode() == ORT_NOT_IMPLEMENTED) {
      return {};
    }
    throw;
  }
}

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = Ort::GetVersionString};

}  // namespace bench
