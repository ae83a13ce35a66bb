// ONNX's own test cases for the operators that ndview has, read with ndview's loader.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "io/samples.hpp"
#include "ndview/io/onnx.hpp"
#include "ndview/ndview.hpp"

namespace ndv::test {
namespace {

using Outputs = std::vector<AnyTensor>;

const std::filesystem::path onnx_cases = NDVIEW_ONNX_TESTDATA;

const std::map<std::string, std::string> cases_left_out = {
    {"test_cast_FLOAT_to_BFLOAT16",
     "ONNX 1.12 expects truncation; later releases round to nearest, as ndview does"},
    {"test_castlike_FLOAT_to_BFLOAT16_expanded", "the same data as test_cast_FLOAT_to_BFLOAT16"},
};

/// The one node of a case's model, with its inputs.
struct OnnxNode {
  std::string op_type;
  std::map<std::string, Shape> attributes;
  std::vector<AnyTensor> inputs;

  [[nodiscard]] index_t attribute(const std::string& name, index_t otherwise) const {
    return attributes.contains(name) ? attributes.at(name)[0] : otherwise;
  }

  /// A list of integers: an attribute in older opsets, and an input in newer ones.
  [[nodiscard]] Shape list(const std::string& name, std::size_t input) const {
    if (attributes.contains(name)) return attributes.at(name);
    return input < inputs.size() ? Shape(elements<std::int64_t>(inputs[input])) : Shape();
  }

  [[nodiscard]] Tensor<float> floats() const { return inputs[0].as<float>(); }
};

/// The values of field `number` in `message`.
std::vector<detail::WireField> fields(detail::ByteSpan message, int number) {
  std::vector<detail::WireField> found;
  detail::for_each_field("model", message, number, [&](auto& field) { found.push_back(field); });
  return found;
}

std::vector<AnyTensor> load_numbered(const std::filesystem::path& folder, const std::string& stem) {
  std::vector<AnyTensor> tensors;
  for (;;) {
    const auto file = folder / "test_data_set_0" / (stem + std::to_string(tensors.size()) + ".pb");
    if (!std::filesystem::exists(file)) return tensors;
    tensors.push_back(load_tensor_proto(file).tensor);
  }
}

/// No node, unless the model is one `op_type` and nothing else.
OnnxNode load_node(const std::filesystem::path& folder, const std::string& op_type) {
  enum : int { op_type_field = 4, int_field = 3, ints_field = 8 };
  namespace schema = detail::schema;
  const auto model = detail::read_file("model", folder / "model.onnx", false);
  const auto nodes =
      fields(fields(model.bytes, schema::Model::graph).at(0).bytes(), schema::Graph::node);
  if (nodes.size() != 1 || fields(nodes[0].bytes(), op_type_field).at(0).text() != op_type) {
    return {};
  }
  OnnxNode node{op_type, {}, load_numbered(folder, "input_")};
  for (const auto& attribute : fields(nodes[0].bytes(), schema::Node::attribute)) {
    const std::string name(fields(attribute.bytes(), schema::Attribute::name).at(0).text());
    for (const int number : {int_field, ints_field}) {
      for (const auto& value : fields(attribute.bytes(), number)) {
        node.attributes[name].push_back(value.integer());
      }
    }
  }
  return node;
}

/// With the tolerances of ONNX's test runner.
void expect_close(const AnyView& actual, const AnyView& expected) {
  ASSERT_EQ(actual.dtype(), expected.dtype());
  ASSERT_EQ(actual.shape(), expected.shape());
  const auto wanted = elements<float>(expected);
  const auto got = elements<float>(actual);
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_NEAR(got[i], wanted[i], 1e-7 + 1e-3 * std::abs(wanted[i]));
  }
}

/// Runs every case of `op_type`, of which there must be `count` besides those left out.
void expect_conforms(const std::string& op_type, int count, Outputs (*run)(const OnnxNode&),
                     void (*compare)(const AnyView&, const AnyView&) = expect_identical) {
  int ran = 0;
  for (const auto& entry : std::filesystem::directory_iterator(onnx_cases / "node")) {
    const std::string name = entry.path().filename().string();
    SCOPED_TRACE(name);
    const OnnxNode node = load_node(entry.path(), op_type);
    if (node.op_type.empty()) continue;
    if (cases_left_out.contains(name)) {
      std::cout << "Not run: " << name << ": " << cases_left_out.at(name) << '\n';
      continue;
    }
    const Outputs actual = run(node);
    const Outputs expected = load_numbered(entry.path(), "output_");
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) compare(actual[i], expected[i]);
    ++ran;
  }
  EXPECT_EQ(ran, count) << op_type << " cases, against those of ONNX 1.12";
}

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

Outputs run_arg_extreme(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", 0);
  const bool keepdims = node.attribute("keepdims", 1) != 0;
  const bool last = node.attribute("select_last_index", 0) != 0;
  if (node.op_type == "ArgMax") {
    return {argmax(node.floats(), axis, {.keepdims = keepdims, .select_last = last})};
  }
  return {argmin(node.floats(), axis, {.keepdims = keepdims, .select_last = last})};
}

Outputs run_topk(const OnnxNode& node) {
  const auto [values, indices] =
      topk(node.floats(), node.list("k", 1)[0], node.attribute("axis", -1),
           {.largest = node.attribute("largest", 1) != 0});
  return {values, indices};
}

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

Outputs run_transpose(const OnnxNode& node) {
  const AnyTensor& x = node.inputs[0];
  return {node.attributes.contains("perm") ? x.permute(node.attributes.at("perm")) : x.transpose()};
}

Outputs run_reshape(const OnnxNode& node) {
  Shape shape = node.list("shape", 1);
  for (int axis = 0; axis < shape.rank() && node.attribute("allowzero", 0) == 0; ++axis) {
    if (shape[axis] == 0) shape[axis] = node.inputs[0].extent(axis);
  }
  return {node.inputs[0].reshape(shape)};
}

Outputs run_squeeze(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  index_t dropped = 0;
  for (const index_t axis : sorted_axes(node.list("axes", 1), x.rank())) {
    x = x.squeeze(axis - dropped++);
  }
  return {x};
}

Outputs run_unsqueeze(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  const Shape axes = node.list("axes", 1);
  for (const index_t axis : sorted_axes(axes, x.rank() + axes.rank())) x = x.unsqueeze(axis);
  return {x};
}

Outputs run_flatten(const OnnxNode& node) {
  return {node.inputs[0].reshape({-1, node.inputs[0].size_from(node.attribute("axis", 1))})};
}

Outputs run_cast(const OnnxNode& node) {
  AnyTensor x = node.inputs[0];
  // These files label bfloat16 data as uint16.
  if (x.dtype() == DType::uint16) x = x.as<std::uint16_t>().reinterpret<bfloat16>();
  const auto to = static_cast<DType>(node.attribute("to", 0));
  const auto cast_to = [&]<class T>(std::type_identity<T>) { return Outputs{cast<T>(x)}; };
  return detail::with_element_type("Cast", to, cast_to,
                                   detail::TypeList<float, double, float16, std::string>());
}

TEST(OnnxConformance, Softmax) { expect_conforms("Softmax", 7, run_softmax, expect_close); }
TEST(OnnxConformance, LogSoftmax) { expect_conforms("LogSoftmax", 7, run_softmax, expect_close); }
TEST(OnnxConformance, ArgMax) { expect_conforms("ArgMax", 16, run_arg_extreme); }
TEST(OnnxConformance, ArgMin) { expect_conforms("ArgMin", 16, run_arg_extreme); }
TEST(OnnxConformance, TopK) { expect_conforms("TopK", 3, run_topk); }
TEST(OnnxConformance, Slice) { expect_conforms("Slice", 8, run_slice); }
TEST(OnnxConformance, Transpose) { expect_conforms("Transpose", 7, run_transpose); }
TEST(OnnxConformance, Reshape) { expect_conforms("Reshape", 10, run_reshape); }
TEST(OnnxConformance, Squeeze) { expect_conforms("Squeeze", 2, run_squeeze); }
TEST(OnnxConformance, Unsqueeze) { expect_conforms("Unsqueeze", 8, run_unsqueeze); }
TEST(OnnxConformance, Flatten) { expect_conforms("Flatten", 9, run_flatten); }
TEST(OnnxConformance, Cast) { expect_conforms("Cast", 18, run_cast); }

// These files were written by the protobuf runtime.
TEST(OnnxConformance, SavesTheBytesThatOnnxWrote) {
  int compared = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(onnx_cases)) {
    const std::string path = entry.path().string();
    if (entry.path().extension() != ".pb" || path.find("pytorch-") == std::string::npos) continue;
    const auto [name, tensor] = load_tensor_proto(path);
    const auto original = detail::read_file("tensor", path, false);
    EXPECT_TRUE(to_text(save_tensor_proto(tensor, name)) == to_text(original.bytes)) << path;
    ++compared;
  }
  EXPECT_GT(compared, 200);
}

}  // namespace
}  // namespace ndv::test
