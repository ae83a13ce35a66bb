#include <ndview/ndview.hpp>
#include <ndview/parallel/openmp.hpp>

#include "harness/arguments.hpp"
#include "harness/check.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

constexpr const char* usage = R"(Softmax on the calling thread and through ndv::openmp_executor.
  --threads=N        2 by default
  --markdown         print Markdown
)";

// Long turns, because after each the pool has to wake and the data to move between the cores'
// caches.
constexpr Effort effort{
    .rounds = 31, .seconds_per_round = 0.02, .seconds_per_call = 1.0, .checked_elements = 1 << 21};

void measure_threads(const Arguments& arguments) {
  const auto threads = static_cast<int>(parse_integer(arguments.get("--threads", "2")));
  const std::vector<Problem> problems{
      {.shape = {12, 384, 384}, .axis = 2},
      {.shape = {1, 21, 512, 512}, .axis = 1},
      {.shape = {64, 1000}, .axis = 1},
      {.shape = {1, 10, 12}, .axis = 2},
  };
  const Table table(
      {problem_column(), {"1 thread, us"}, {std::to_string(threads) + " threads, us"}, {"speedup"}},
      arguments.has("--markdown"));
  const auto executor = ndv::openmp_executor(threads);
  for (const Problem& problem : problems) {
    const Arena arena(problem);
    const ndv::Shape shape(problem.shape);
    const ndv::TensorView x(static_cast<const float*>(arena.task().input), shape);
    const ndv::TensorView out(static_cast<float*>(arena.task().values), shape);
    const std::vector<Call> calls{
        [&] { ndv::softmax_into(out, x, problem.axis); },
        [&] { ndv::softmax_into(out, x, problem.axis, {.executor = executor}); },
    };
    const Reference reference(arena.task(), effort.checked_elements);
    for (const Call& call : calls) {
      require_contract(call, arena, reference);
    }
    const std::vector<double> seconds = time_interleaved(calls, effort);
    table.print_row({describe(problem), format_microseconds(seconds[0]),
                     format_microseconds(seconds[1]), format_number(seconds[0] / seconds[1])});
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_threads);
}
