#include <iostream>

#include "contestants/contestant.hpp"
#include "harness/arguments.hpp"
#include "harness/check.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(ndview's time on the race's largest shape and on ten times as many rows. Needs 2.5 GB.
  --markdown         print Markdown
)";

constexpr Effort effort{
    .rounds = 9, .seconds_per_round = 1e-3, .seconds_per_call = 2.0, .checked_elements = 1 << 19};

void measure_growth(const Arguments& arguments) {
  std::cout << "ndview " << ndview_contestant.version() << '\n';
  const Table table({problem_column(), {"ndview us"}, {"10 times the rows, us"}, {"ratio"}},
                    arguments.has("--markdown"));
  for (const Op op : {Op::softmax, Op::argmax, Op::topk}) {
    const auto with_rows = [&](Index rows) {
      return Problem{.op = op, .shape = {rows, 50257}, .axis = 1, .k = 50};
    };
    const Arena small(with_rows(512));
    const Arena large(with_rows(5120));
    std::vector<Call> calls;
    for (const Arena* arena : {&small, &large}) {
      calls.push_back(ndview_contestant.prepare(arena->task()));
      require_contract(calls.back(), *arena, Reference(arena->task(), effort.checked_elements));
    }
    const std::vector<double> seconds = time_interleaved(calls, effort);
    table.print_row({describe(small.task()), format_microseconds(seconds[0]),
                     format_microseconds(seconds[1]), format_number(seconds[1] / seconds[0])});
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_growth);
}
