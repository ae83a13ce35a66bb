#include <gflags/gflags.h>

#include <iostream>

#include "harness/check.hpp"
#include "harness/main.hpp"
#include "harness/names.hpp"
#include "harness/peers.hpp"
#include "harness/table.hpp"

DEFINE_string(dtype, "f32", "f32, f64, f16 or bf16");

namespace bench {
namespace {

constexpr const char* usage =
    R"(prints the worst error of softmax and log_softmax on random input, against long double, as
a fraction of ndview's documented bound. For f16 and bf16 the bound includes the one rounding.)";

std::vector<Problem> problems(DType dtype) {
  const std::vector<Shape> shapes{
      {32768, 2},   {8192, 9},      {256, 1000},   {4, 151936},
      {1, 1 << 22}, {1, 21, 16384}, {16, 4096, 3}, {1, 32768, 16},
  };
  std::vector<Problem> result;
  for (const Op op : {Op::softmax, Op::log_softmax}) {
    for (const Shape& shape : shapes) {
      result.push_back({.op = op, .dtype = dtype, .shape = shape, .axis = 1});
      validate(result.back());
    }
  }
  return result;
}

void measure_accuracy() {
  const std::vector<Problem> rows = problems(parse_dtype(FLAGS_dtype));
  std::vector<Peer> measured = load_peers();
  const Buffers trial(rows.front());
  std::erase_if(measured, [&](const Peer& peer) {
    return peer.role == Role::floor || !peer.implementation.prepare(trial.task());
  });
  std::cout << describe_versions(measured) << '\n';
  measured.insert(measured.begin(), {"ndview", Role::library, ndview_implementation});

  std::vector<Table::Column> columns{problem_column()};
  for (const Peer& each : measured) {
    columns.push_back({each.name});
  }
  const Table table(columns);
  for (const Problem& problem : rows) {
    const Buffers buffers(problem);
    const Reference reference(buffers.task());
    std::vector<std::string> row{describe(problem)};
    for (const Peer& each : measured) {
      const Call call = each.implementation.prepare(buffers.task());
      row.push_back(call ? format_number(try_out(call, buffers, reference).error) : "-");
    }
    table.print_row(row);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_accuracy);
}
