#include <gflags/gflags.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "benchmarks/array_calls.hpp"
#include "harness/main.hpp"
#include "harness/peer_process.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "ndview/ndview.hpp"

DEFINE_string(filter, "", "only the rows whose title contains this");

namespace bench {
namespace {

constexpr const char* usage =
    R"(races the array functions against NumPy and PyTorch on one thread, each allocating its
result.)";

constexpr Effort effort{
    .rounds = 11, .seconds_per_round = 1e-3, .seconds_per_call = 0.1, .checked_elements = 0};

/// Calls are repeated to fill this, so that the round trip to the peers counts for little.
constexpr double seconds_per_batch = 3e-3;

class ArrayRace {
 public:
  explicit ArrayRace(const ArrayInputs& inputs) {
    for (const auto& [name, array] : inputs.by_name)
      ndv::save_npy(directory_ + "/" + name + ".npy", array);
    peers_.ask("load");
  }

  /// `name` is that of the peers' calls.
  void row(const std::string& name, const std::string& title,
           const std::function<ndv::AnyTensor()>& call) {
    if (title.find(FLAGS_filter) == std::string::npos) return;
    ndv::save_npy(directory_ + "/result.npy", call());
    peers_.ask("check " + name);

    std::vector<int> repeats(3, 1);
    const auto peer = [&](std::size_t number) {
      return [&, number] {
        peers_.ask("run " + name + " " + std::to_string(number) + " " +
                   std::to_string(repeats[number + 1]));
      };
    };
    const auto own = [&] {
      for (int i = 0; i < repeats[0]; ++i) call();
    };
    const std::vector<Call> calls{own, peer(0), peer(1)};
    std::vector<double> seconds = time_interleaved(calls, {3, 1e-4, 0.01, 0});
    for (std::size_t i = 0; i < 3; ++i) {
      repeats[i] = static_cast<int>(std::ceil(seconds_per_batch / seconds[i]));
    }
    seconds = time_interleaved(calls, effort);

    std::vector<std::string> cells{title};
    for (std::size_t i = 0; i < 3; ++i) {
      cells.push_back(format_microseconds(seconds[i] /= repeats[i]));
    }
    cells.push_back(
        format_number(ratios_.emplace_back(std::min(seconds[1], seconds[2]) / seconds[0])));
    table_.print_row(cells);
  }

  void summarise() {
    std::cout << "\nGeometric mean " << format_number(geometric_mean(ratios_)) << "; ndview "
              << ndv::simd_target() << ", " << peers_.ask("versions") << '\n';
  }

 private:
  PeerProcess peers_{NDVIEW_BENCH_PYTHON, NDVIEW_BENCH_SCRIPT};
  std::string directory_ = peers_.ask("where");
  Table table_{
      {{"operation", 44, true}, {"ndview us"}, {"NumPy us"}, {"PyTorch us"}, {"times faster"}}};
  std::vector<double> ratios_;
};

void measure_array() {
  keep_freed_memory();
  for (const char* pool : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"}) {
    setenv(pool, "1", 1);
  }
  const ArrayInputs inputs;
  ArrayRace race(inputs);
  for (const ArrayCall& call : array_calls(inputs)) race.row(call.name, call.title, call.run);
  race.summarise();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_array);
}
