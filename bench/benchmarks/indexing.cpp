// Summing a rank-3 view by each way of indexing it. A float sum waits for each addition; an integer
// sum hides nothing.
#include <benchmark/benchmark.h>

#include <cstdint>

#include "benchmarks/support.hpp"

namespace bench {
namespace {

using ndv::index_t;

enum Spelling : std::uint8_t { offsets, parentheses, brackets, range_for, flat };

template <class T>
using Static = ndv::TensorView<const T, 3>;
template <class T>
using Dynamic = ndv::TensorView<const T>;
template <class T>
using Owning = ndv::Tensor<const T>;

/// Each spelling stands in the loop itself, as a user would write it: passed in as a function, it
/// might not be inlined.
template <Spelling How, class View, class T = typename View::value_type>
[[gnu::noinline]] T sum_of(const View& t) {
  T sum = 0;
  if constexpr (How == flat) {
    for (const T element : t.flat()) sum += element;
  } else if constexpr (How == range_for) {
    for (auto plane : t) {
      for (auto row : plane) {
        for (const T element : row) sum += element;
      }
    }
  } else {
    for (index_t i = 0; i < t.extent(0); ++i) {
      for (index_t j = 0; j < t.extent(1); ++j) {
        for (index_t k = 0; k < t.extent(2); ++k) {
          if constexpr (How == offsets)
            sum += t.data()[i * t.stride(0) + j * t.stride(1) + k * t.stride(2)];
          if constexpr (How == parentheses) sum += t(i, j, k);
          if constexpr (How == brackets) sum += t[i][j][k];
        }
      }
    }
  }
  return sum;
}

/// Rows are padded, so that no axes fuse into one.
template <Spelling How, class View>
void indexing(benchmark::State& state) {
  using T = typename View::value_type;
  const auto padded = uniform<T>({state.range(0), state.range(1), state.range(2) + 1}, 0, 7);
  const Owning<T> tensor = padded.narrow(2, 0, state.range(2));
  const auto view = [&]() -> View {
    if constexpr (View::static_rank == 3) {
      return tensor.view().template with_rank<3>();
    } else {
      return View(tensor);
    }
  }();
  if (sum_of<How>(view) != sum_of<offsets>(view)) state.SkipWithError("the sum is wrong");
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(sum_of<How>(view));
}

void short_and_long_rows(benchmark::internal::Benchmark* family) {
  family->Args({32, 128, 9})->Args({8, 32, 256});
}

BENCHMARK(indexing<offsets, Static<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<parentheses, Static<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<parentheses, Dynamic<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Static<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Dynamic<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Owning<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<range_for, Static<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<range_for, Dynamic<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<flat, Dynamic<float>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<offsets, Static<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<parentheses, Static<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<parentheses, Dynamic<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Static<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Dynamic<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<brackets, Owning<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<range_for, Static<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<range_for, Dynamic<int>>)->Apply(short_and_long_rows);
BENCHMARK(indexing<flat, Dynamic<int>>)->Apply(short_and_long_rows);

}  // namespace
}  // namespace bench
