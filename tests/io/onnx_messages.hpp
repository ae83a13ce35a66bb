// ONNX messages, put together from fields that protozero's writer encodes and numbered as in
// onnx.proto.
#pragma once

#include <protozero/pbf_writer.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "ndview/core/dtype/dtype.hpp"

namespace ndv::test {

using Integers = std::vector<std::int64_t>;

template <class Add>
std::string encoded(const Add& add) {
  std::string message;
  protozero::pbf_writer writer(message);
  add(writer);
  return message;
}

inline std::string field(unsigned number, const std::string& bytes) {
  return encoded([&](auto& writer) { writer.add_bytes(number, bytes); });
}

inline std::string unpacked(unsigned number, const Integers& values) {
  return encoded([&](auto& writer) {
    for (const std::int64_t value : values) writer.add_int64(number, value);
  });
}

inline std::string packed(unsigned number, const Integers& values) {
  return encoded([&](auto& out) { out.add_packed_int64(number, values.begin(), values.end()); });
}

inline std::string head(DType dtype, const Integers& dims) {
  return unpacked(1, dims) + unpacked(2, {static_cast<int>(dtype)});
}

inline std::string named_byte(const std::string& name, char value) {
  return head(DType::uint8, {}) + field(8, name) + field(9, {value});
}

/// Bytes suit any address, so a loader is always free to point at them.
inline std::string named_bytes(const std::string& name, const std::string& values) {
  return head(DType::uint8, {std::ssize(values)}) + field(8, name) + field(9, values);
}

inline std::string entry(const std::string& key, const std::string& value) {
  return field(13, field(1, key) + field(2, value));
}

inline std::string external(const std::string& location) {
  return entry("location", location) + unpacked(14, {1});
}

inline std::string external_bytes(const std::string& name, const std::string& location,
                                  std::int64_t offset, std::int64_t length) {
  return head(DType::uint8, {length}) + field(8, name) + external(location) +
         entry("offset", std::to_string(offset)) + entry("length", std::to_string(length));
}

inline std::string sparse_message(const std::string& indices, const Integers& dims = {2, 3}) {
  return field(1, head(DType::int32, {2}) + field(8, "s") + packed(5, {7, -8})) +
         field(2, indices) + packed(3, dims);
}

inline std::string linear(const Integers& indices) {
  return head(DType::int64, {std::ssize(indices)}) + packed(7, indices);
}

/// A graph's Constant node, whose one attribute has this name and these further fields.
inline std::string constant_node(const std::string& output, const std::string& attribute,
                                 const std::string& value) {
  return field(1, field(2, output) + field(4, "Constant") + field(5, field(1, attribute) + value));
}

inline std::string node_with_subgraph(const std::string& attribute, const std::string& graph) {
  return field(1, field(5, field(1, attribute) + field(6, graph)));
}

}  // namespace ndv::test
