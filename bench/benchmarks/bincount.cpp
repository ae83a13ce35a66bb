// bincount beside the plain loop, which is told the number of bins and checks nothing.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "benchmarks/support.hpp"

namespace bench {
namespace {

/// A label image with `range(0)` classes, each of which runs on for `range(1)` pixels.
template <class T>
ndv::Tensor<T> labels_for(const benchmark::State& state) {
  const auto runs = uniform<T>({ndv::index_t{512} * 512 / state.range(1)}, 0,
                               static_cast<double>(state.range(0)));
  return ndv::repeat(runs, state.range(1));
}

template <class T>
void bincount(benchmark::State& state) {
  const auto labels = labels_for<T>(state);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(ndv::bincount(labels).data());
}

template <class T>
void bincount_by_hand(benchmark::State& state) {
  const auto labels = labels_for<T>(state);
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<std::int64_t> counts(static_cast<std::size_t>(state.range(0)));
    for (const T label : labels.span()) ++counts[static_cast<std::size_t>(label)];
    benchmark::DoNotOptimize(counts.data());
  }
}

BENCHMARK(bincount<std::uint8_t>)->ArgsProduct({{21, 256}, {1, 64}});
BENCHMARK(bincount_by_hand<std::uint8_t>)->ArgsProduct({{21, 256}, {1, 64}});
BENCHMARK(bincount<std::int64_t>)->ArgsProduct({{21, 1000, 50257}, {1, 64}});
BENCHMARK(bincount_by_hand<std::int64_t>)->ArgsProduct({{21, 1000, 50257}, {1, 64}});

}  // namespace
}  // namespace bench
