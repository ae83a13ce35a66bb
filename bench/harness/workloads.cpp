#include "harness/workloads.hpp"

#include <fstream>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "harness/names.hpp"

namespace bench {
namespace {

Workload parse_workload(const std::string& line) {
  Workload workload;
  Problem& problem = workload.problem;
  std::string set;
  std::string op;
  std::string dtype;
  std::string shape;
  std::istringstream fields(line);
  if (!(fields >> set >> op >> dtype >> shape >> problem.axis >> problem.k >> workload.origin)) {
    throw std::invalid_argument("expected set, op, dtype, shape, axis, k and origin: " + line);
  }
  workload.headline = set == "headline";
  problem.op = parse_op(op);
  problem.dtype = parse_dtype(dtype);
  problem.shape = parse_positive_integers(shape, 'x');
  validate(problem);
  return workload;
}

}  // namespace

std::vector<Workload> select_workloads(const std::string& path, const std::string& pattern) {
  std::ifstream file(path);
  if (!file) {
    throw std::runtime_error("cannot read " + path);
  }
  const std::regex filter(pattern);
  std::vector<Workload> workloads;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    Workload workload = parse_workload(line);
    const std::string text = describe(workload.problem) + ' ' + workload.origin +
                             (workload.headline ? " headline" : " extra");
    if (std::regex_search(text, filter)) {
      workloads.push_back(std::move(workload));
    }
  }
  if (workloads.empty()) {
    throw std::runtime_error("no row of " + path + " matches the filter");
  }
  return workloads;
}

}  // namespace bench
