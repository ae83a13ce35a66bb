// An ONNX Runtime session over a model of one node. The numbers of the fields are onnx.proto's.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <cstddef>
#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <vector>

#include "ndview/core/dtype/dtype.hpp"

namespace ndv::test {

/// An input or output, of any shape.
struct Port {
  DType dtype;
  bool is_sparse = false;
};

struct Node {
  std::string op;
  std::vector<Port> inputs;
  Port output;
  int opset = 19;
};

class OneNodeSession {
 public:
  explicit OneNodeSession(const Node& node) {
    static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
    const std::string model = model_of(node);
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1);
    session_ = Ort::Session(environment, model.data(), model.size(), options);
  }

  /// Runs into `output` if that holds a value, and otherwise into a value of the runtime's.
  template <class... Values>
  Ort::Value run_into(Ort::Value output, Values... values) {
    const Ort::Value inputs[] = {std::move(values)...};
    session_.Run({}, input_names, inputs, sizeof...(values), &output_name, &output, 1);
    return output;
  }

  template <class... Values>
  Ort::Value run(Values... values) {
    return run_into(Ort::Value(nullptr), std::move(values)...);
  }

  Ort::Session& session() { return session_; }

 private:
  using Writer = protozero::pbf_writer;
  static constexpr const char* input_names[] = {"a", "b"};
  static constexpr const char* output_name = "y";

  static void add_port(Writer& graph, unsigned field, const char* name, const Port& port) {
    Writer info(graph, field);
    info.add_string(/*name*/ 1, name);
    Writer type(info, /*type*/ 2);
    Writer(type, port.is_sparse ? 8 : 1).add_int32(/*elem_type*/ 1, static_cast<int>(port.dtype));
  }

  static void add_node(Writer& graph, const Node& node) {
    Writer message(graph, /*node*/ 1);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) message.add_string(1, input_names[i]);
    message.add_string(/*output*/ 2, output_name);
    message.add_string(/*op_type*/ 4, node.op);
    if (node.inputs[0].is_sparse) message.add_string(/*domain*/ 7, "com.microsoft");
    if (node.op != "Cast") return;
    Writer attribute(message, /*attribute*/ 5);
    attribute.add_string(/*name*/ 1, "to");
    attribute.add_int64(/*i*/ 3, static_cast<int>(node.output.dtype));
    attribute.add_enum(/*type*/ 20, /*INT*/ 2);
  }

  static std::string model_of(const Node& node) {
    std::string bytes;
    Writer model(bytes);
    model.add_int64(/*ir_version*/ 1, 9);
    for (const std::string domain : {"", "com.microsoft"}) {
      Writer opset(model, /*opset_import*/ 8);
      opset.add_string(/*domain*/ 1, domain);
      opset.add_int64(/*version*/ 2, domain.empty() ? node.opset : 1);
    }
    Writer graph(model, /*graph*/ 7);
    graph.add_string(/*name*/ 2, "test");
    add_node(graph, node);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      add_port(graph, /*input*/ 11, input_names[i], node.inputs[i]);
    }
    add_port(graph, /*output*/ 12, output_name, node.output);
    graph.commit();
    return bytes;
  }

  Ort::Session session_{nullptr};
};

}  // namespace ndv::test
