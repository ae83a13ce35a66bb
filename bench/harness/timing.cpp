#include "harness/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace bench {
namespace {

/// Keeps the median seconds of each benchmark, and prints nothing.
struct Medians : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name != "median") continue;
      seconds.at(static_cast<std::size_t>(run.family_index)) =
          run.real_accumulated_time / static_cast<double>(run.iterations);
    }
  }

  std::vector<double> seconds;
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

void register_call(const Call& call, const Effort& effort) {
  constexpr double min_rounds = 3;
  // Beyond this a call has either outgrown the cache or is too slow to notice a cold one.
  constexpr double longest_warm_up = 5e-3;
  const double seconds = estimate_seconds(call, effort.seconds_per_round / 4);
  const auto round = [&call, seconds](benchmark::State& state) {
    // Undoes what the previous call did to the cache.
    if (seconds < longest_warm_up) call();
    for ([[maybe_unused]] auto iteration : state) call();
  };
  benchmark::RegisterBenchmark("call", round)
      ->Iterations(
          static_cast<benchmark::IterationCount>(std::max(1.0, effort.seconds_per_round / seconds)))
      ->Repetitions(static_cast<int>(
          std::clamp<double>(effort.seconds_per_call / seconds, min_rounds, effort.rounds)));
}

}  // namespace

std::vector<double> time_interleaved(const std::vector<Call>& calls, const Effort& effort) {
  for (const Call& call : calls) register_call(call, effort);
  Medians medians;
  medians.seconds.resize(calls.size());
  benchmark::RunSpecifiedBenchmarks(&medians, "all");
  benchmark::ClearRegisteredBenchmarks();
  return medians.seconds;
}

Batch repeated(Call call) {
  return [call = std::move(call)](int repeats) {
    for (int i = 0; i < repeats; ++i) call();
  };
}

std::vector<double> time_in_batches(const std::vector<Batch>& batches) {
  constexpr double seconds_per_batch = 3e-3;
  std::vector<int> repeats(batches.size(), 1);
  std::vector<Call> calls;
  calls.reserve(batches.size());
  for (std::size_t i = 0; i < batches.size(); ++i)
    calls.emplace_back([&, i] { batches[i](repeats[i]); });

  std::vector<double> seconds = time_interleaved(calls, {3, 1e-4, 0.01, 0});
  for (std::size_t i = 0; i < calls.size(); ++i)
    repeats[i] = static_cast<int>(std::ceil(seconds_per_batch / seconds[i]));
  seconds = time_interleaved(calls, {11, 1e-3, 0.1, 0});
  for (std::size_t i = 0; i < calls.size(); ++i) seconds[i] /= repeats[i];
  return seconds;
}

}  // namespace bench
