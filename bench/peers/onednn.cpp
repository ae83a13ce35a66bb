// oneDNN: a softmax primitive generated for the shape beforehand. It has no other operation of the
// race.
#include <oneapi/dnnl/dnnl.hpp>

#include <array>
#include <functional>
#include <numeric>
#include <string>

#include "peers/implementation.hpp"

namespace bench {
namespace {

dnnl::memory::data_type data_type(DType dtype) {
  using Type = dnnl::memory::data_type;
  switch (dtype) {
    case DType::f16:
      return Type::f16;
    case DType::bf16:
      return Type::bf16;
    case DType::f64:
      return Type::f64;
    default:
      return Type::f32;
  }
}

dnnl::memory::desc row_major(const Problem& problem) {
  Shape strides(problem.shape.size());
  std::exclusive_scan(problem.shape.rbegin(), problem.shape.rend(), strides.rbegin(), Index{1},
                      std::multiplies{});
  return {problem.shape, data_type(problem.dtype), strides};
}

Call prepare(const Task& task) {
  if (task.op != Op::softmax && task.op != Op::log_softmax) {
    return {};
  }
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const dnnl::memory::desc layout = row_major(task);
  const auto algorithm =
      task.op == Op::softmax ? dnnl::algorithm::softmax_accurate : dnnl::algorithm::softmax_log;
  const dnnl::softmax_forward::primitive_desc description(
      engine, dnnl::prop_kind::forward_inference, algorithm, layout, layout, task.axis, {},
      /*allow_empty=*/true);
  if (!description) {
    return {};
  }
  return [primitive = dnnl::softmax_forward(description), stream = dnnl::stream(engine),
          source = dnnl::memory(layout, engine, task.input),
          destination = dnnl::memory(layout, engine, task.values)]() mutable {
    // The C++ wrapper would allocate a list of arguments on every call.
    const std::array<dnnl_exec_arg_t, 2> arguments{
        {{DNNL_ARG_SRC, source.get()}, {DNNL_ARG_DST, destination.get()}}};
    dnnl::error::wrap_c_api(
        dnnl_primitive_execute(primitive.get(), stream.get(), 2, arguments.data()),
        "oneDNN's softmax failed");
    stream.wait();
  };
}

std::string version() {
  return std::to_string(dnnl::version()->major) + '.' + std::to_string(dnnl::version()->minor);
}

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = version};

}  // namespace bench
