// ndview alone, as an ordinary Google Benchmark program: for comparing two commits.
#include <benchmark/benchmark.h>

#include "benchmarks/array_calls.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::AddCustomContext("ndview_simd", std::string(ndv::simd_target()));
  bench::keep_freed_memory();

  const bench::ArrayInputs inputs;
  for (const bench::ArrayCall& call : bench::array_calls(inputs)) {
    benchmark::RegisterBenchmark(("array/" + call.name).c_str(), [call](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) call.run();
    });
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
