// The numbers of the fields that ndview reads, from onnx.proto: one struct for each message.
#pragma once

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::schema {

struct Model {
  enum : int { graph = 7 };
};

struct Graph {
  enum : int { node = 1, initializer = 5, sparse_initializer = 15 };
};

struct Node {
  enum : int { output = 2, op_type = 4, attribute = 5, domain = 7 };
};

struct Attribute {
  enum : int {
    name = 1,
    f = 2,
    i = 3,
    s = 4,
    t = 5,
    graph = 6,
    floats = 7,
    ints = 8,
    strings = 9,
    graphs = 11,
    sparse_tensor = 22,
  };
};

/// The fields that hold the elements are in `OnnxField`.
struct Tensor {
  enum : int {
    dims = 1,
    data_type = 2,
    segment = 3,
    name = 8,
    doc_string = 12,
    external_data = 13,
    data_location = 14,
  };
};

struct Segment {
  enum : int { begin = 1, end = 2 };
};

struct StringPair {
  enum : int { key = 1, value = 2 };
};

struct SparseTensor {
  enum : int { values = 1, indices = 2, dims = 3 };
};

}  // namespace ndv::detail::inline NDVIEW_BUILD::schema
