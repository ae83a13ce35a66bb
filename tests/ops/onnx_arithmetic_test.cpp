// ONNX's own test cases for the vectorised array functions.
#include <gtest/gtest.h>

#include <cstdint>
#include <limits>

#include "io/onnx_cases.hpp"
#include "ndview/ndview.hpp"

namespace ndv::test {
namespace {

#define EXPECT_BINARY_CONFORMS(op_type, count, name, Other)                                     \
  expect_conforms(op_type, count, [](const OnnxNode& node) {                                    \
    return on_input<float, Other>(                                                              \
        node, 0, [&]<class T>(const Tensor<T>& a) { return name(a, node.inputs[1].as<T>()); }); \
  })

TEST(OnnxArithmetic, Binary) {
  EXPECT_BINARY_CONFORMS("Add", 3, add, std::uint8_t);
  EXPECT_BINARY_CONFORMS("Sub", 4, subtract, std::uint8_t);
  EXPECT_BINARY_CONFORMS("Mul", 4, multiply, std::uint8_t);
  EXPECT_BINARY_CONFORMS("Div", 4, divide, std::uint8_t);
  EXPECT_BINARY_CONFORMS("Greater", 2, greater, float);
  EXPECT_BINARY_CONFORMS("GreaterOrEqual", 2, greater_equal, float);
  EXPECT_BINARY_CONFORMS("Less", 2, less, float);
  EXPECT_BINARY_CONFORMS("LessOrEqual", 2, less_equal, float);
  EXPECT_BINARY_CONFORMS("Equal", 2, equal, std::int32_t);
}

#undef EXPECT_BINARY_CONFORMS

Outputs run_exponential(const OnnxNode& node) {
  if (node.op_type == "Exp") return {exp(node.floats())};
  if (node.op_type == "Log") return {log(node.floats())};
  return {node.op_type == "Tanh" ? tanh(node.floats()) : sigmoid(node.floats())};
}

TEST(OnnxArithmetic, Exponential) {
  for (const char* op_type : {"Exp", "Log", "Tanh", "Sigmoid"}) {
    expect_conforms(op_type, 2, run_exponential, expect_close);
  }
}

Outputs run_reduction(const OnnxNode& node) {
  const Tensor<float> x = node.floats();
  const bool keepdims = node.keepdims();
  Shape axes = node.list("axes", 1);
  if (axes.empty() && node.attribute("noop_with_empty_axes", 0) == 0) {
    for (int axis = 0; axis < x.rank(); ++axis) axes.push_back(axis);
  }
  if (node.op_type == "ReduceSum") return {sum(x, axes, {.keepdims = keepdims})};
  if (node.op_type == "ReduceMean") return {mean(x, axes, {.keepdims = keepdims})};
  if (node.op_type == "ReduceMax") return {amax(x, axes, {.keepdims = keepdims})};
  if (node.op_type == "ReduceMin") return {amin(x, axes, {.keepdims = keepdims})};
  return {norm(x, axes, {.keepdims = keepdims, .order = node.op_type == "ReduceL1" ? 1.0 : 2.0})};
}

TEST(OnnxArithmetic, Reductions) {
  expect_conforms("ReduceSum", 10, run_reduction, expect_close);
  for (const char* op_type : {"ReduceMean", "ReduceMax", "ReduceMin", "ReduceL1", "ReduceL2"}) {
    expect_conforms(op_type, 8, run_reduction, expect_close);
  }
}

TEST(OnnxArithmetic, Clip) {
  expect_conforms("Clip", 11, [](const OnnxNode& node) {
    return on_input<float, std::int8_t>(node, 0, [&]<class T>(const Tensor<T>& x) {
      T bounds[] = {std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
      for (std::size_t i = 1; i < node.inputs.size(); ++i) {
        bounds[i == 2 || node.input_names[1].empty() ? 1 : 0] = node.inputs[i].as<T>().item();
      }
      return clip(x, bounds[0], bounds[1]);
    });
  });
}

TEST(OnnxArithmetic, Quantization) {
  expect_conforms("QuantizeLinear", 2, [](const OnnxNode& node) -> Outputs {
    return {quantize<std::uint8_t>(node.floats(), node.inputs[1].as<float>(),
                                   node.inputs[2].as<std::uint8_t>())};
  });
  expect_conforms("DequantizeLinear", 2, [](const OnnxNode& node) -> Outputs {
    return {dequantize(node.inputs[0].as<std::uint8_t>(), node.inputs[1].as<float>(),
                       node.inputs[2].as<std::uint8_t>())};
  });
}

Outputs run_selection(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", 0);
  if (node.op_type == "NonZero") return {nonzero(node.inputs[0].as<bool>())};
  if (node.op_type == "Compress") {
    const auto condition = node.inputs[1].as<bool>();
    return {node.attributes.contains("axis") ? compress(condition, node.floats(), axis)
                                             : compress(condition, node.floats())};
  }
  const auto indices = cast<index_t>(node.inputs[1]);
  return {node.op_type == "Gather" ? take(node.floats(), indices, axis)
                                   : take_along_axis(node.floats(), indices, axis)};
}

TEST(OnnxArithmetic, Selection) {
  expect_conforms("NonZero", 1, run_selection);
  expect_conforms("Compress", 4, run_selection);
  expect_conforms("Gather", 4, run_selection);
  expect_conforms("GatherElements", 3, run_selection);
  expect_conforms("Where", 2, [](const OnnxNode& node) {
    return on_input<float, index_t>(node, 1, [&]<class T>(const Tensor<T>& a) {
      return where(node.inputs[0].as<bool>(), a, node.inputs[2].as<T>());
    });
  });
}

}  // namespace
}  // namespace ndv::test
