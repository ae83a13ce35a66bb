// Everyday steps on views with a short last axis: pixels of 3 or 4, and boxes of 4.
#include <benchmark/benchmark.h>

#include <cstdint>

#include "benchmarks/support.hpp"

namespace bench {
namespace {

using std::uint8_t;

constexpr ndv::index_t side = 512;

ndv::Tensor<uint8_t> image(ndv::index_t channels) {
  return uniform<uint8_t>({side, side, channels}, 0, 256);
}

void pixels_from_palette(benchmark::State& state) {
  const auto palette = uniform<uint8_t>({21, 3}, 0, 256);
  const auto labels = uniform<uint8_t>({side, side}, 0, 21);
  const auto out = image(3);
  for ([[maybe_unused]] auto iteration : state) ndv::take_into(out, palette, labels, 0);
}
BENCHMARK(pixels_from_palette);

void pixels_rgba_to_rgb(benchmark::State& state) {
  const auto rgba = image(4);
  const auto out = image(3);
  for ([[maybe_unused]] auto iteration : state) ndv::copy_into(out, rgba.narrow(2, 0, 3));
}
BENCHMARK(pixels_rgba_to_rgb);

template <class To>
void pixels_bgr_to_rgb(benchmark::State& state) {
  const auto bgr = image(3);
  const auto out = ndv::zeros<To>(bgr.shape());
  for ([[maybe_unused]] auto iteration : state) ndv::cast_into(out, bgr.flip(2));
}
BENCHMARK(pixels_bgr_to_rgb<uint8_t>);
BENCHMARK(pixels_bgr_to_rgb<float>);

void pixels_where(benchmark::State& state) {
  const auto mask = ndv::greater(image(1), 128);
  const auto rgb = image(3);
  const auto out = image(3);
  for ([[maybe_unused]] auto iteration : state) ndv::where_into(out, mask, rgb, 0);
}
BENCHMARK(pixels_where);

void box_sizes(benchmark::State& state) {
  const auto boxes = uniform<float>({8192, 4}, 0, 640);
  const auto out = ndv::zeros<float>({8192, 2});
  for ([[maybe_unused]] auto iteration : state)
    ndv::subtract_into(out, boxes.narrow(1, 2, 2), boxes.narrow(1, 0, 2));
}
BENCHMARK(box_sizes);

}  // namespace
}  // namespace bench
