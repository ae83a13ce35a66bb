// The list of shapes.
#pragma once

#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

struct Workload {
  Problem problem;
  bool headline = false;
  std::string origin;
};

/// The rows of a file like bench/workloads.tsv that match a regular expression.
std::vector<Workload> select_workloads(const std::string& path, const std::string& pattern);

}  // namespace bench
