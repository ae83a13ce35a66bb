// ONNX's own test cases for the operators that ndview has, read with ndview's loader.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/onnx_cases.hpp"
#include "io/samples.hpp"
#include "ndview/io/onnx.hpp"
#include "ndview/ndview.hpp"

namespace ndv::test {
namespace {

/// Axes counted from the front, in ascending order.
Shape sorted_axes(Shape axes, index_t rank) {
  for (index_t& axis : axes) axis += axis < 0 ? rank : 0;
  std::sort(axes.begin(), axes.end());
  return axes;
}

Outputs run_softmax(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", -1);
  if (node.op_type == "Softmax") return {softmax(node.floats(), axis)};
  return {log_softmax(node.floats(), axis)};
}
ONNX_TEST(Softmax, 7, run_softmax, expect_close)
ONNX_TEST(LogSoftmax, 7, run_softmax, expect_close)

Outputs run_arg_extreme(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", 0);
  const bool keepdims = node.keepdims();
  const bool last = node.attribute("select_last_index", 0) != 0;
  if (node.op_type == "ArgMax") {
    return {argmax(node.floats(), axis, {.keepdims = keepdims, .select_last = last})};
  }
  return {argmin(node.floats(), axis, {.keepdims = keepdims, .select_last = last})};
}
ONNX_TEST(ArgMax, 16, run_arg_extreme)
ONNX_TEST(ArgMin, 16, run_arg_extreme)

Outputs run_topk(const OnnxNode& node) {
  const auto [values, indices] =
      topk(node.floats(), node.list("k", 1)[0], node.attribute("axis", -1),
           {.largest = node.attribute("largest", 1) != 0});
  return {values, indices};
}
ONNX_TEST(TopK, 3, run_topk)

Outputs run_slice(const OnnxNode& node) {
  const Shape starts = node.list("starts", 1);
  const Shape ends = node.list("ends", 2);
  const Shape axes = node.list("axes", 3);
  const Shape steps = node.list("steps", 4);
  AnyTensor x = node.inputs[0];
  for (int i = 0; i < starts.rank(); ++i) {
    const range part(starts[i], ends[i], steps.empty() ? 1 : steps[i]);
    x = x.slice_axis(axes.empty() ? i : axes[i], part);
  }
  return {x};
}
ONNX_TEST(Slice, 8, run_slice)

Outputs run_transpose(const OnnxNode& node) {
  const AnyTensor& x = node.inputs[0];
  return {node.attributes.contains("perm") ? x.permute(node.attributes.at("perm")) : x.transpose()};
}
ONNX_TEST(Transpose, 7, run_transpose)

Outputs run_reshape(const OnnxNode& node) {
  Shape shape = node.list("shape", 1);
  for (int axis = 0; axis < shape.rank() && node.attribute("allowzero", 0) == 0; ++axis) {
    if (shape[axis] == 0) shape[axis] = node.inputs[0].extent(axis);
  }
  return {node.inputs[0].reshape(shape)};
}
ONNX_TEST(Reshape, 10, run_reshape)

Outputs run_squeeze(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  index_t dropped = 0;
  for (const index_t axis : sorted_axes(node.list("axes", 1), x.rank())) {
    x = x.squeeze(axis - dropped++);
  }
  return {x};
}
ONNX_TEST(Squeeze, 2, run_squeeze)

Outputs run_unsqueeze(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  const Shape axes = node.list("axes", 1);
  for (const index_t axis : sorted_axes(axes, x.rank() + axes.rank())) x = x.unsqueeze(axis);
  return {x};
}
ONNX_TEST(Unsqueeze, 8, run_unsqueeze)

Outputs run_flatten(const OnnxNode& node) {
  return {node.inputs[0].reshape({-1, node.inputs[0].size_from(node.attribute("axis", 1))})};
}
ONNX_TEST(Flatten, 9, run_flatten)

Outputs run_cast(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  // These files label bfloat16 data as uint16.
  if (x.dtype() == DType::uint16) x = x.as<std::uint16_t>().reinterpret<bfloat16>();
  const auto to = static_cast<DType>(node.attribute("to", 0));
  const auto cast_to = [&]<class T>(std::type_identity<T>) { return Outputs{cast<T>(x)}; };
  return detail::with_element_type("Cast", to, cast_to,
                                   detail::TypeList<float, double, float16, std::string>());
}
ONNX_TEST(Cast, 18, run_cast)

// These files were written by the protobuf runtime.
TEST(OnnxConformance, SavesTheBytesThatOnnxWrote) {
  int compared = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(onnx_cases)) {
    const std::string path = entry.path().string();
    if (entry.path().extension() != ".pb" || path.find("pytorch-") == std::string::npos) continue;
    const auto [name, tensor] = load_tensor_proto(path);
    const auto original = detail::OpenedFile("tensor", path, false).contents;
    EXPECT_TRUE(to_text(save_tensor_proto(tensor, name)) == to_text(original.bytes)) << path;
    ++compared;
  }
  EXPECT_GT(compared, 200);
}

}  // namespace
}  // namespace ndv::test
