// A table of calls, each raced against NumPy's and PyTorch's in peers/array_race.py.
#pragma once

#include <gflags/gflags.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "harness/peer_process.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "ndview/ndview.hpp"

DECLARE_string(filter);

namespace bench {

class ArrayRace {
 public:
  explicit ArrayRace(const std::map<std::string, ndv::AnyTensor>& inputs) {
    for (const auto& [name, array] : inputs) ndv::save_npy(directory_ + "/" + name + ".npy", array);
    peers_.ask("load");
  }

  /// `name` is that of the peers' calls.
  void row(const std::string& name, const std::string& title,
           const std::function<ndv::AnyTensor()>& call) {
    if (title.find(FLAGS_filter) == std::string::npos) return;
    ndv::save_npy(directory_ + "/result.npy", call());
    peers_.ask("check " + name);

    const auto peer = [&](const char* number) {
      return [&, number](int repeats) {
        peers_.ask("run " + name + number + std::to_string(repeats));
      };
    };
    const std::vector<double> seconds = time_in_batches({repeated(call), peer(" 0 "), peer(" 1 ")});

    std::vector<std::string> cells{title};
    for (const double each : seconds) cells.push_back(format_microseconds(each));
    cells.push_back(
        format_number(ratios_.emplace_back(std::min(seconds[1], seconds[2]) / seconds[0])));
    table_.print_row(cells);
  }

  void summarise() {
    std::cout << "\nGeometric mean " << format_number(geometric_mean(ratios_)) << "; ndview "
              << ndv::simd_target() << ", " << peers_.ask("versions") << '\n';
  }

 private:
  static PeerProcess start_peers() {
    for (const char* pool : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"}) {
      setenv(pool, "1", 1);
    }
    return {NDVIEW_BENCH_PYTHON, NDVIEW_BENCH_SCRIPT};
  }

  PeerProcess peers_ = start_peers();
  std::string directory_ = peers_.ask("where");
  Table table_{
      {{"operation", 44, true}, {"ndview us"}, {"NumPy us"}, {"PyTorch us"}, {"times faster"}}};
  std::vector<double> ratios_;
};

}  // namespace bench
