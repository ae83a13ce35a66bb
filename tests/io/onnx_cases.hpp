// Runs ONNX's own test cases, read with ndview's loader. Link ndview_onnx_cases to use it.
#pragma once

#include <gtest/gtest.h>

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

using Outputs = std::vector<AnyTensor>;

inline const std::filesystem::path onnx_cases = NDVIEW_ONNX_TESTDATA;

inline const std::map<std::string, std::string> cases_left_out = {
    {"test_cast_FLOAT_to_BFLOAT16",
     "ONNX 1.12 expects truncation; later releases round to nearest, as ndview does"},
    {"test_castlike_FLOAT_to_BFLOAT16_expanded", "the same data as test_cast_FLOAT_to_BFLOAT16"},
    {"test_edge_pad", "pad fills with a constant"},
    {"test_reflect_pad", "pad fills with a constant"},
    {"test_scatter_elements_with_duplicate_indices", "put_along_axis assigns, and does not add"},
    {"test_unique_not_sorted_without_axis", "unique always sorts"},
};

/// The one node of a case's model, with its inputs.
struct OnnxNode {
  std::string op_type;
  std::map<std::string, Shape> attributes;
  std::vector<AnyTensor> inputs;
  std::vector<std::string> input_names = {};  ///< an optional input that is left out has "" here

  [[nodiscard]] index_t attribute(const std::string& name, index_t otherwise) const {
    return attributes.contains(name) ? attributes.at(name)[0] : otherwise;
  }

  /// A list of integers: an attribute in older opsets, and an input in newer ones.
  [[nodiscard]] Shape list(const std::string& name, std::size_t input) const {
    if (attributes.contains(name)) return attributes.at(name);
    return input < inputs.size() ? Shape(elements<std::int64_t>(inputs[input])) : Shape();
  }

  [[nodiscard]] Tensor<float> floats() const { return inputs[0].as<float>(); }

  [[nodiscard]] bool keepdims() const { return attribute("keepdims", 1) != 0; }
};

/// `f` of one input, as a tensor of whichever of `Ts` it holds.
template <class... Ts, class F>
Outputs on_input(const OnnxNode& node, std::size_t input, const F& f) {
  return node.inputs[input].visit<Ts...>([&](const auto& x) { return Outputs{f(x)}; });
}

/// The values of field `number` in `message`.
inline std::vector<detail::WireField> fields(detail::ByteSpan message, int number) {
  std::vector<detail::WireField> found;
  detail::for_each_field("model", message, number, [&](auto& field) { found.push_back(field); });
  return found;
}

inline std::vector<detail::WireField> nodes_of(detail::ByteSpan model) {
  const auto graph = fields(model, detail::schema::Model::graph).at(0);
  return fields(graph.bytes(), detail::schema::Graph::node);
}

inline std::vector<AnyTensor> load_numbered(const std::filesystem::path& folder,
                                            const std::string& stem) {
  std::vector<AnyTensor> tensors;
  for (;;) {
    const auto file = folder / "test_data_set_0" / (stem + std::to_string(tensors.size()) + ".pb");
    if (!std::filesystem::exists(file)) return tensors;
    tensors.push_back(load_tensor_proto(file).tensor);
  }
}

/// The folders of the cases whose model is one node, by that node's operator.
inline std::multimap<std::string, std::filesystem::path> single_node_cases() {
  constexpr int op_type_field = 4;
  std::multimap<std::string, std::filesystem::path> cases;
  for (const auto& entry : std::filesystem::directory_iterator(onnx_cases / "node")) {
    const auto model = detail::InputFile("model", entry.path() / "model.onnx").read_all("model");
    const auto nodes = nodes_of(model.bytes);
    if (nodes.size() != 1) continue;
    cases.emplace(fields(nodes[0].bytes(), op_type_field).at(0).text(), entry.path());
  }
  return cases;
}

inline OnnxNode load_node(const std::filesystem::path& folder, const std::string& op_type) {
  enum : int { input_field = 1, int_field = 3, ints_field = 8 };
  namespace schema = detail::schema;
  const auto model = detail::InputFile("model", folder / "model.onnx").read_all("model");
  const auto nodes = nodes_of(model.bytes);
  OnnxNode node{op_type, {}, load_numbered(folder, "input_")};
  for (const auto& input : fields(nodes[0].bytes(), input_field)) {
    node.input_names.emplace_back(input.text());
  }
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
inline void expect_close(const AnyView& actual, const AnyView& expected) {
  ASSERT_EQ(actual.dtype(), expected.dtype());
  ASSERT_EQ(actual.shape(), expected.shape());
  const auto wanted = to_vector(cast<double>(expected));
  const auto got = to_vector(cast<double>(actual));
  for (std::size_t i = 0; i < got.size(); ++i) {
    EXPECT_NEAR(got[i], wanted[i], 1e-7 + 1e-3 * std::abs(wanted[i]));
  }
}

/// Runs every case of `op_type`, of which there must be `count` besides those left out.
inline void expect_conforms(const std::string& op_type, int count, Outputs (*run)(const OnnxNode&),
                            void (*compare)(const AnyView&, const AnyView&) = expect_identical) {
  static const auto cases = single_node_cases();
  int ran = 0;
  for (auto [entry, end] = cases.equal_range(op_type); entry != end; ++entry) {
    const std::filesystem::path& folder = entry->second;
    const std::string name = folder.filename().string();
    SCOPED_TRACE(name);
    if (cases_left_out.contains(name)) {
      std::cout << "Not run: " << name << ": " << cases_left_out.at(name) << '\n';
      continue;
    }
    const Outputs actual = run(load_node(folder, op_type));
    const Outputs expected = load_numbered(folder, "output_");
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) compare(actual[i], expected[i]);
    ++ran;
  }
  EXPECT_EQ(ran, count) << op_type << " cases, against those of ONNX 1.12";
}

}  // namespace ndv::test

/// ONNX_TEST(Softmax, 7, run, compare): `expect_conforms`, as a test named after the operator.
#define ONNX_TEST(op_type, ...) \
  TEST(OnnxConformance, op_type) { expect_conforms(#op_type, __VA_ARGS__); }
