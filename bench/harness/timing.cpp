#include "harness/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <string>

namespace bench {
namespace {

/// Gathers each turn's seconds per iteration by benchmark name, and prints nothing.
class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      samples_[run.run_name.function_name].push_back(run.real_accumulated_time /
                                                     static_cast<double>(run.iterations));
    }
  }

  double median(const std::string& name) {
    std::vector<double>& samples = samples_.at(name);
    std::ranges::sort(samples);
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
};

double estimate_seconds(const Call& call, double at_least) {
  using Clock = std::chrono::steady_clock;
  for (int repeats = 1;; repeats *= 4) {
    const auto start = Clock::now();
    for (int i = 0; i < repeats; ++i) {
      call();
    }
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (seconds >= at_least) {
      return seconds / repeats;
    }
  }
}

struct Entry {
  const Call* call;
  std::string name;
  benchmark::IterationCount iterations;
  int rounds;
  bool warms_up;
};

Entry plan(const Call& call, std::size_t number, const Effort& effort) {
  constexpr double min_rounds = 3;
  // Beyond this a call has either outgrown the cache or is too slow to notice a cold one.
  constexpr double longest_warm_up = 5e-3;
  const double seconds = estimate_seconds(call, effort.seconds_per_round / 4);
  return {
      .call = &call,
      .name = std::to_string(number),
      .iterations =
          static_cast<benchmark::IterationCount>(std::max(1.0, effort.seconds_per_round / seconds)),
      .rounds = static_cast<int>(
          std::clamp<double>(effort.seconds_per_call / seconds, min_rounds, effort.rounds)),
      .warms_up = seconds < longest_warm_up,
  };
}

void register_turn(const Entry& entry) {
  const auto turn = [entry](benchmark::State& state) {
    // Undoes what the previous contestant did to the cache.
    if (entry.warms_up) {
      (*entry.call)();
    }
    for ([[maybe_unused]] auto iteration : state) {
      (*entry.call)();
    }
  };
  benchmark::RegisterBenchmark(entry.name.c_str(), turn)->Iterations(entry.iterations);
}

}  // namespace

std::vector<double> time_interleaved(const std::vector<Call>& calls, const Effort& effort) {
  std::vector<Entry> entries;
  entries.reserve(calls.size());
  for (const Call& call : calls) {
    entries.push_back(plan(call, entries.size(), effort));
  }

  std::mt19937 engine(1);
  std::vector<Entry> order = entries;
  for (int round = 0; round < effort.rounds; ++round) {
    std::ranges::shuffle(order, engine);
    for (const Entry& entry : order) {
      // True in `entry.rounds` evenly spread rounds.
      if (round * entry.rounds % effort.rounds < entry.rounds) {
        register_turn(entry);
      }
    }
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();

  std::vector<double> medians(entries.size());
  std::ranges::transform(entries, medians.begin(),
                         [&](const Entry& entry) { return collector.median(entry.name); });
  return medians;
}

}  // namespace bench
