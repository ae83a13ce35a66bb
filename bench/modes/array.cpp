#include "benchmarks/array_calls.hpp"
#include "harness/main.hpp"
#include "modes/array_race.hpp"

DEFINE_string(filter, "", "only the rows whose title contains this");

namespace bench {
namespace {

constexpr const char* usage =
    R"(races the array functions against NumPy and PyTorch on one thread, each allocating its
result.)";

void measure_array() {
  keep_freed_memory();
  const ArrayInputs inputs;
  ArrayRace race(inputs.by_name);
  for (const ArrayCall& call : array_calls(inputs)) race.row(call.name, call.title, call.run);
  race.summarise();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_array);
}
