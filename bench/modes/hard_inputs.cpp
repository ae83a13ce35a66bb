#include <algorithm>
#include <array>
#include <iostream>

#include "contestants/contestant.hpp"
#include "harness/check.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "harness/workloads.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(ndview's time on hard inputs over its time on random input, on the race's shapes of up to
a million elements.
  --filter=REGEX     only rows that match, as in "^topk"
  --workloads=FILE   another list of shapes, in the form of bench/workloads.tsv
  --markdown         print Markdown
)";

// On larger inputs, waiting for memory would hide a slow path.
constexpr Index max_elements = 1 << 20;
constexpr Effort effort{
    .rounds = 15, .seconds_per_round = 5e-4, .seconds_per_call = 0.03, .checked_elements = 1 << 14};

struct HardInput {
  const char* name;
  Pattern pattern;
};

constexpr auto hard_inputs = std::to_array<HardInput>({
    {"99% -inf", Pattern::mostly_masked},
    {"all -inf", Pattern::all_masked},
    {"far below", Pattern::far_below},
    {"subnormal", Pattern::subnormal},
    {"ascending", Pattern::ascending},
    {"descending", Pattern::descending},
    {"constant", Pattern::constant},
});

/// Seconds on random input, then on each hard input. Empty if ndview was built without the type.
std::vector<double> time_on_each_input(const Problem& problem) {
  std::vector<Arena> arenas;
  arenas.emplace_back(problem);
  for (const HardInput& input : hard_inputs) {
    arenas.emplace_back(problem, input.pattern);
  }
  std::vector<Call> calls;
  for (const Arena& arena : arenas) {
    calls.push_back(ndview_contestant.prepare(arena.task()));
    if (!calls.back()) {
      return {};
    }
    require_contract(calls.back(), arena, Reference(arena.task(), effort.checked_elements));
  }
  return time_interleaved(calls, effort);
}

void compare_inputs(const Arguments& arguments) {
  const std::vector<Workload> workloads = select_workloads(arguments);
  std::cout << "ndview " << ndview_contestant.version() << '\n';
  std::vector<Table::Column> columns{problem_column(), {"random us"}};
  for (const HardInput& input : hard_inputs) {
    columns.push_back({input.name});
  }
  const Table table(columns, arguments.has("--markdown"));

  std::optional<double> worst;
  for (const Workload& workload : workloads) {
    const Problem& problem = workload.problem;
    const auto seconds =
        problem.size() <= max_elements ? time_on_each_input(problem) : std::vector<double>{};
    if (seconds.empty()) {
      continue;
    }
    std::vector<std::string> row{describe(problem), format_microseconds(seconds.front())};
    for (std::size_t i = 1; i < seconds.size(); ++i) {
      const double slowdown = seconds[i] / seconds.front();
      row.push_back(format_number(slowdown));
      worst = std::max(worst.value_or(0.0), slowdown);
    }
    table.print_row(row);
  }
  std::cout << "\nWorst: " << format_number(worst) << " times random input.\n";
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::compare_inputs);
}
