#include <iostream>

#include "harness/arguments.hpp"
#include "harness/check.hpp"
#include "harness/names.hpp"
#include "harness/rivals.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(The worst error of softmax and log_softmax on random input, against long double, as a fraction
of ndview's documented bound. For f16 and bf16 the bound includes the one rounding.
  --dtype=NAME       f32 (default), f64, f16 or bf16
  --markdown         print Markdown
)";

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

void measure_accuracy(const Arguments& arguments) {
  const std::vector<Problem> rows = problems(parse_dtype(arguments.get("--dtype", "f32")));
  std::vector<Rival> entrants = load_rivals();
  const Arena trial(rows.front());
  std::erase_if(entrants, [&](const Rival& rival) {
    return rival.role == Role::floor || !rival.contestant.prepare(trial.task());
  });
  std::cout << describe_versions(entrants) << '\n';
  entrants.insert(entrants.begin(), {"ndview", Role::library, ndview_contestant});

  std::vector<Table::Column> columns{problem_column()};
  for (const Rival& entrant : entrants) {
    columns.push_back({entrant.name});
  }
  const Table table(columns, arguments.has("--markdown"));
  for (const Problem& problem : rows) {
    const Arena arena(problem);
    const Reference reference(arena.task());
    std::vector<std::string> row{describe(problem)};
    for (const Rival& entrant : entrants) {
      const Call call = entrant.contestant.prepare(arena.task());
      row.push_back(call ? format_number(try_out(call, arena, reference).error) : "-");
    }
    table.print_row(row);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_accuracy);
}
