// A one-node ONNX model, encoded by hand so that the race needs neither protobuf nor onnx.
#pragma once

#include <string>

#include "harness/problem.hpp"

namespace bench {

/// A serialised ModelProto that maps "x" to "values", "indices" or both.
std::string one_node_model(const Problem& problem);

}  // namespace bench
