// The operations along an axis, on the shapes of the race. The arguments are outer, length and
// inner width, and then k for top-k.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <ndview/parallel/openmp.hpp>

#include "benchmarks/support.hpp"

namespace bench {
namespace {

using ndv::bfloat16, ndv::float16, ndv::index_t, std::int8_t, std::uint8_t;

/// Normal(0, 4), and for bytes quantised.
template <class T>
ndv::Tensor<T> logits(const benchmark::State& state) {
  ndv::Shape shape{state.range(0), state.range(1)};
  if (state.range(2) > 1) shape.push_back(state.range(2));
  if constexpr (std::is_integral_v<T>) {
    return ndv::cast<T>(ndv::add(normal<float>(shape, 16), std::is_signed_v<T> ? 0 : 128));
  } else {
    return normal<T>(shape, 4);
  }
}

void measure(benchmark::State& state, const auto& call) {
  for ([[maybe_unused]] auto iteration : state) {
    call();
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0) * state.range(1) * state.range(2));
}

template <class T>
void time_softmax(benchmark::State& state, const ndv::Tensor<T>& x,
                  const ndv::SoftmaxOptions& options = {}) {
  const auto out = ndv::zeros<T>(x.shape());
  measure(state, [&] { ndv::softmax_into(out, x, 1, options); });
}

template <class T>
void time_argmax(benchmark::State& state, const ndv::Tensor<T>& x) {
  const auto out = ndv::argmax(x, 1);
  measure(state, [&] { ndv::argmax_into(out, x, 1); });
}

template <class T>
void time_topk(benchmark::State& state, const ndv::Tensor<T>& x) {
  const index_t k = state.range(3);
  const auto out = ndv::topk(x, k, 1);
  measure(state, [&] { ndv::topk_into(out.values, out.indices, x, k, 1); });
}

template <class T>
void softmax(benchmark::State& state) {
  time_softmax(state, logits<T>(state));
}
BENCHMARK(softmax<float>)
    ->Args({10, 12, 1})
    ->Args({4096, 9, 1})
    ->Args({4096, 2, 1})
    ->Args({64, 1000, 1})
    ->Args({4608, 384, 1})
    ->Args({80, 6625, 1})
    ->Args({1, 151936, 1})
    ->Args({512, 50257, 1})
    ->Args({5120, 50257, 1})
    ->Args({1, 21, 262144})
    ->Args({4, 16, 8400})
    ->Args({1, 2, 65536})
    ->Args({64, 512, 2})
    ->Args({32, 361, 3});
BENCHMARK(softmax<double>)->Args({64, 1000, 1});
BENCHMARK(softmax<float16>)->Args({1, 151936, 1});
BENCHMARK(softmax<bfloat16>)->Args({1, 151936, 1})->Args({1536, 128, 1});

void softmax_on_threads(benchmark::State& state) {
  const auto threads = static_cast<int>(state.range(3));
  time_softmax(state, logits<float>(state), {.executor = ndv::openmp_executor(threads)});
}
BENCHMARK(softmax_on_threads)
    ->ArgsProduct({{4608}, {384}, {1}, {1, 2}})
    ->ArgsProduct({{1}, {21}, {262144}, {1, 2}})
    ->UseRealTime();

template <class T>
void log_softmax(benchmark::State& state) {
  const auto x = logits<T>(state);
  const auto out = ndv::zeros<T>(x.shape());
  measure(state, [&] { ndv::log_softmax_into(out, x, 1); });
}
BENCHMARK(log_softmax<float>)->Args({500, 32, 1})->Args({5, 51865, 1})->Args({1, 19, 32768});

template <class T>
void logsumexp(benchmark::State& state) {
  const auto x = logits<T>(state);
  const auto out = ndv::logsumexp(x, 1);
  measure(state, [&] { ndv::logsumexp_into(out, x, 1); });
}
BENCHMARK(logsumexp<float>)->Args({5, 51865, 1});
BENCHMARK(logsumexp<double>)->Args({4096, 16, 1});

template <class T>
void argmax(benchmark::State& state) {
  time_argmax(state, logits<T>(state));
}
BENCHMARK(argmax<float>)
    ->Args({10, 12, 1})
    ->Args({4096, 9, 1})
    ->Args({64, 1000, 1})
    ->Args({80, 6625, 1})
    ->Args({1, 151936, 1})
    ->Args({512, 50257, 1})
    ->Args({5120, 50257, 1})
    ->Args({1, 21, 262144})
    ->Args({1, 80, 8400})
    ->Args({64, 512, 2})
    ->Args({1, 4096, 3});
BENCHMARK(argmax<double>)->Args({64, 1000, 1});
BENCHMARK(argmax<float16>)->Args({1, 151936, 1});
BENCHMARK(argmax<bfloat16>)->Args({1, 151936, 1});
BENCHMARK(argmax<int8_t>)->Args({1, 80, 8400});
BENCHMARK(argmax<uint8_t>)->Args({8400, 80, 1});

template <class T>
void topk(benchmark::State& state) {
  time_topk(state, logits<T>(state));
}
BENCHMARK(topk<float>)
    ->Args({64, 1000, 1, 5})
    ->Args({1, 151936, 1, 50})
    ->Args({1, 24000, 1, 300})
    ->Args({2048, 64, 1, 8});
BENCHMARK(topk<float16>)->Args({1, 151936, 1, 50});
BENCHMARK(topk<uint8_t>)->Args({64, 1001, 1, 5});

constexpr float masked = -std::numeric_limits<float>::infinity();

/// Input that could lead a kernel to a slow path.
struct Pattern {
  const char* name;
  /// `place` rises from 0 to 1 along the axis, and is exactly 1/2 once.
  float (*value)(float noise, float place);
};

constexpr Pattern patterns[] = {
    {"random", [](float noise, float) { return noise; }},
    {"99% -inf",
     [](float noise, float place) { return place == 0.5F || noise > 9.3F ? noise : masked; }},
    {"all -inf", [](float, float) { return masked; }},
    {"far below a peak", [](float noise, float place) { return place == 0.5F ? 0 : noise - 1e4F; }},
    {"subnormal results", [](float noise, float place) { return place == 0.5F ? 0 : noise - 91; }},
    {"flat, then subnormal",
     [](float noise, float place) { return place < 0.5F ? 0 : noise - 84; }},
    {"masked until late", [](float noise, float place) { return place < 0.8F ? masked : noise; }},
    {"centred on -1000", [](float noise, float) { return noise - 1000; }},
    {"ascending", [](float, float place) { return 24 * place - 12; }},
    {"descending", [](float, float place) { return 12 - 24 * place; }},
    {"constant", [](float, float) { return 1.0F; }},
};

/// The fifth argument picks the pattern.
ndv::Tensor<float> patterned(benchmark::State& state) {
  const Pattern& pattern = patterns[state.range(4)];
  state.SetLabel(pattern.name);
  const index_t length = state.range(1);
  const auto places = ndv::divide(ndv::cast<float>(ndv::arange(length)), length / 2 * 2);
  return ndv::elementwise(pattern.value, logits<float>(state),
                          state.range(2) > 1 ? places.unsqueeze(1) : places);
}

/// These fit the cache: waiting for memory would hide a slow path.
void each_pattern(benchmark::internal::Benchmark* family) {
  const auto all = benchmark::CreateDenseRange(0, static_cast<int>(std::size(patterns)) - 1, 1);
  family->ArgsProduct({{4096}, {9}, {1}, {2}, all})
      ->ArgsProduct({{1}, {12, 1000}, {1}, {2}, all})
      ->ArgsProduct({{64}, {1000}, {1}, {5}, all})
      ->ArgsProduct({{1}, {151936}, {1}, {50}, all})
      ->ArgsProduct({{4}, {16}, {8400}, {2}, all});
}

void hard_softmax(benchmark::State& state) { time_softmax(state, patterned(state)); }
BENCHMARK(hard_softmax)->Apply(each_pattern);

void hard_argmax(benchmark::State& state) { time_argmax(state, patterned(state)); }
BENCHMARK(hard_argmax)->Apply(each_pattern);

void hard_topk(benchmark::State& state) { time_topk(state, patterned(state)); }
BENCHMARK(hard_topk)->Apply(each_pattern);

}  // namespace
}  // namespace bench
