// The numbers of the fields are those of onnx.proto.
#include "peers/onnx_model.hpp"

#include <cstdint>

namespace bench {
namespace {

constexpr Index int64_type = 7;

/// A protobuf message under construction.
class Message {
 public:
  Message& add(unsigned field, Index value) {
    put_varint(field << 3U);
    put_varint(static_cast<std::uint64_t>(value));
    return *this;
  }
  Message& add(unsigned field, const std::string& text) {
    constexpr unsigned length_delimited = 2;
    put_varint((field << 3U) | length_delimited);
    put_varint(text.size());
    bytes_ += text;
    return *this;
  }
  Message& add(unsigned field, const Message& nested) { return add(field, nested.bytes_); }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
      bytes_ += static_cast<char>(value | 0x80U);
    }
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

Message value_info(const std::string& name, Index element_type, const Shape& shape) {
  Message dimensions;
  for (const Index extent : shape) {
    dimensions.add(/*dim*/ 1, Message().add(/*dim_value*/ 1, extent));
  }
  const Message tensor = Message().add(/*elem_type*/ 1, element_type).add(/*shape*/ 2, dimensions);
  return Message().add(/*name*/ 1, name).add(/*type*/ 2, Message().add(/*tensor_type*/ 1, tensor));
}

Message integer_attribute(const std::string& name, Index value) {
  constexpr Index integer = 2;
  return Message().add(/*name*/ 1, name).add(/*i*/ 3, value).add(/*type*/ 20, integer);
}

Message integer_initializer(const std::string& name, Index value) {
  return Message()
      .add(/*dims*/ 1, 1)
      .add(/*data_type*/ 2, int64_type)
      .add(/*int64_data*/ 7, value)
      .add(/*name*/ 8, name);
}

const char* op_type(Op op) {
  switch (op) {
    case Op::softmax:
      return "Softmax";
    case Op::log_softmax:
      return "LogSoftmax";
    case Op::logsumexp:
      return "ReduceLogSumExp";
    case Op::argmax:
      return "ArgMax";
    case Op::topk:
      break;
  }
  return "TopK";
}

}  // namespace

std::string one_node_model(const Problem& problem) {
  Message graph;
  Message node;
  const auto add_constant = [&](const std::string& name, Index value) {
    node.add(/*input*/ 1, name);
    graph.add(/*initializer*/ 5, integer_initializer(name, value));
  };
  const auto add_output = [&](const std::string& name, Index element_type) {
    node.add(/*output*/ 2, name);
    graph.add(/*output*/ 12, value_info(name, element_type, problem.output_shape()));
  };

  const auto element_type = static_cast<Index>(problem.dtype);
  node.add(/*op_type*/ 4, op_type(problem.op)).add(/*input*/ 1, "x");
  graph.add(/*name*/ 2, "race").add(/*input*/ 11, value_info("x", element_type, problem.shape));
  if (problem.op == Op::logsumexp) {
    add_constant("axes", problem.axis);
  } else {
    node.add(/*attribute*/ 5, integer_attribute("axis", problem.axis));
  }
  if (problem.op == Op::topk) {
    add_constant("k", problem.k);
  }
  if (problem.reduces()) {
    node.add(/*attribute*/ 5, integer_attribute("keepdims", 0));
  }
  if (problem.gives_values()) {
    add_output("values", element_type);
  }
  if (problem.gives_indices()) {
    add_output("indices", int64_type);
  }
  graph.add(/*node*/ 1, node);

  // The first in which TopK takes bfloat16.
  const Message opset = Message().add(/*version*/ 2, 24);
  return Message()
      .add(/*ir_version*/ 1, 10)
      .add(/*graph*/ 7, graph)
      .add(/*opset_import*/ 8, opset)
      .bytes();
}

}  // namespace bench
