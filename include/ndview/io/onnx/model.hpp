// Finding the initializers and Constant nodes in a ModelProto.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndview/io/file/limits.hpp"
#include "ndview/io/onnx/protobuf_wire.hpp"
#include "ndview/io/onnx/schema.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct Initializer {
  /// What goes before its name: nothing in the main graph, and "3/then_branch/" in that subgraph
  /// of node 3. Sibling subgraphs may use the same names.
  std::string scope;
  ByteSpan message;
};

class InitializerFinder {
 public:
  /// `kind` is the field of a graph to collect: its dense or its sparse initializers, or its nodes,
  /// of which only the Constants count.
  InitializerFinder(const char* context, int kind, bool enters_subgraphs)
      : context_(context), kind_(kind), enters_subgraphs_(enters_subgraphs) {}

  /// In the order of the file.
  std::vector<Initializer> find_in(ByteSpan model) && {
    bool has_graph = false;
    for_each_field(context_, model, schema::Model::graph, [&](const WireField& graph) {
      has_graph = true;
      search_graph(graph.bytes(), "", 0);
    });
    if (!has_graph) fail(ErrorKind::format, context_, {"this is not a model: it has no graph"});
    return std::move(found_);
  }

 private:
  /// A scope takes no more of an attribute's name, so that it is quick to build for each node.
  static constexpr std::size_t longest_attribute_name = 128;

  [[nodiscard]] bool is_wanted(const WireField& field) const {
    if (field.number() != kind_) return false;
    if (kind_ != schema::Graph::node) return true;
    const auto text = [&](int number) {
      return as_text(last_bytes(context_, field.bytes(), number));
    };
    const std::string_view domain = text(schema::Node::domain);
    return text(schema::Node::op_type) == "Constant" && (domain.empty() || domain == "ai.onnx");
  }

  void collect(const std::string& scope, ByteSpan message) {
    limits::initializers.enforce(context_, found_.size() + 1);
    limits::scopes.enforce(context_, scope_bytes_ += scope.size());
    found_.push_back({scope, message});
  }

  void search_graph(ByteSpan graph, const std::string& scope, unsigned depth) {
    limits::subgraph_depth.enforce(context_, depth);
    index_t nodes = 0;
    for_each_field(context_, graph, [&](const WireField& field) {
      if (is_wanted(field)) collect(scope, field.bytes());
      if (field.number() != schema::Graph::node || !enters_subgraphs_) return;
      const std::string node_scope = scope + std::to_string(nodes++) + '/';
      for_each_field(context_, field.bytes(), schema::Node::attribute, [&](const WireField& each) {
        search_attribute(each.bytes(), node_scope, depth);
      });
    });
  }

  void search_attribute(ByteSpan attribute, const std::string& node_scope, unsigned depth) {
    const std::string_view name = as_text(last_bytes(context_, attribute, schema::Attribute::name));
    const std::string scope =
        std::string(node_scope).append(name.substr(0, longest_attribute_name)) + '/';
    index_t listed = 0;
    for_each_field(context_, attribute, [&](const WireField& field) {
      if (field.number() == schema::Attribute::graph) {
        search_graph(field.bytes(), scope, depth + 1);
      } else if (field.number() == schema::Attribute::graphs) {
        search_graph(field.bytes(), scope + std::to_string(listed++) + '/', depth + 1);
      }
    });
  }

  const char* context_;
  int kind_;
  bool enters_subgraphs_;
  std::vector<Initializer> found_;
  std::size_t scope_bytes_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
