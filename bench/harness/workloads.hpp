// The list of shapes.
#pragma once

#include <string>
#include <vector>

#include "harness/arguments.hpp"
#include "harness/problem.hpp"

namespace bench {

struct Workload {
  Problem problem;
  bool headline = false;
  std::string origin;
};

/// The rows of --workloads (by default bench/workloads.tsv) that match --filter.
std::vector<Workload> select_workloads(const Arguments& arguments);

}  // namespace bench
