// A tour of the library that is cheap to build on any platform: one file, header-only, with no test
// framework and no need of exceptions. Usage: tour [THE TARGET THAT MUST BE IN USE]
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "ndview/ndview.hpp"
#include "ndview/sampling.hpp"
#include "ndview/vision.hpp"
#include "support/lanes.hpp"

#define REQUIRE(...) ndv::test::require((__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace ndv::test {
namespace {

const Problem* current_problem = nullptr;

void require(bool holds, const char* condition, int line) {
  if (holds) return;
  std::cerr << "tour.cpp:" << line << ": failed on " << simd_target() << ": " << condition << '\n';
  if (current_problem != nullptr) std::cerr << "for " << *current_problem << '\n';
  std::exit(EXIT_FAILURE);
}

template <class X>
std::string printed(const X& x) {
  std::ostringstream text;
  text << x;
  return text.str();
}

void check_views() {
  std::int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const TensorView x(numbers, {2, 2, 3});
  REQUIRE(x[1][-1][0] == 9 && x(0, 1, 2) == 5);
  REQUIRE(printed(x.slice("1, :, ::-2")) == "[[ 8  6]\n [11  9]]");
  REQUIRE(printed(clone(x.transpose()).reshape({-1}).narrow(0, 0, 4)) == "[0 6 3 9]");
  x.flip(0)[0][0][0] = 60;
  REQUIRE(numbers[6] == 60 && AnyView(x).select(0, 1).as<std::int32_t>()(0, 0) == 60);
#if defined(__cpp_exceptions)
  std::string message;
  try {
    static_cast<void>(x[2]);
  } catch (const Error& error) {
    message = error.what();
  }
  REQUIRE(message.ends_with("index 2 is out of range for axis 0 of shape [2, 2, 3]"));
#endif
}

/// Softmax, log_softmax, argmax, top-k and sum of one problem, against the reference.
void check_lanes(const Problem& problem, Random& random) {
  const index_t k = between(random, 1, detail::smaller(problem.length(), 20));
  const Placed<float> x(problem.shape, problem.arrangement, random);
  Placed<float> probabilities(problem.shape, problem.arrangement, random);
  for (index_t i = 0, size = problem.size(); i < size; ++i) {
    // Sixteenths, so that sums are exact and there are ties.
    x[i] = static_cast<float>(between(random, -200, 200)) / 16;
  }
  const auto sums = sum(x.view(), problem.axis);
  for (index_t i = 0; i < problem.lanes(); ++i) {
    const Lane lane = problem.lane(x, i);
    REQUIRE(sums.data()[i] == std::accumulate(lane.begin(), lane.end(), Exact{0}));
  }

  for (const double special : {-inf, -inf, nan}) {
    x[between(random, 0, problem.size() - 1)] = static_cast<float>(special);
  }
  softmax_into(probabilities.view(), x.view(), problem.axis);
  const auto logs = log_softmax(x.view(), problem.axis);
  const auto labels = argmax(x.view(), problem.axis);
  const auto best = topk(x.view(), k, problem.axis).indices;
  for (index_t i = 0; i < problem.lanes(); ++i) {
    const Lane lane = problem.lane(x, i);
    const SoftmaxReference reference(lane);
    const Lane got = problem.lane(probabilities, i);
    const Lane got_logs = problem.lane(logs.data(), i);
    for (std::size_t j = 0; j < lane.size(); ++j) {
      REQUIRE(Bounds<float>::probability(got[j], reference, j));
      REQUIRE(Bounds<float>::log_probability(got_logs[j], reference, j));
    }
    REQUIRE(labels.data()[i] == best_of(lane, true, false));
    Lane ranking = ranking_of(lane, true);
    ranking.resize(static_cast<std::size_t>(k));
    REQUIRE(problem.with_length(k).lane(best.data(), i) == ranking);
  }
  REQUIRE(probabilities.gaps_survived());
}

/// A kernel that takes the stack for more aligned than it is fails at some depths only.
template <std::size_t Bytes>
NDVIEW_NOINLINE void check_lanes_deeper(const Problem& problem, Random& random) {
  [[maybe_unused]] volatile char padding[Bytes] = {};
  check_lanes(problem, random);
  padding[0] = 1;
}

void check_kernels() {
  constexpr void (*at_depth[])(const Problem&, Random&) = {
      check_lanes_deeper<16>, check_lanes_deeper<32>, check_lanes_deeper<48>,
      check_lanes_deeper<64>};
  Random random(1);
  for (const Problem& problem : problems(random, 2)) {
    current_problem = &problem;
    at_depth[random() % 4](problem, random);
  }
  current_problem = nullptr;
}

void check_array_functions() {
  constexpr index_t count = 203;
  const auto x = empty<float>({count});
  for (index_t i = 0; i < count; ++i) x(i) = static_cast<float>(i - 101) / 4;
  const auto powers = exp(x);
  const auto codes = quantize<std::int8_t>(x, 0.25F, 0);
  const auto halves = cast<float16>(x);
  for (index_t i = 0; i < count; ++i) {
    const Exact wanted = std::exp(exact(x(i)));
    REQUIRE(Bounds<float>::within(powers(i), wanted, 4 * Bounds<float>::epsilon * wanted));
    REQUIRE(codes(i) == i - 101 && halves(i) == x(i));
  }
  REQUIRE(printed(take(x, flatnonzero(greater(x, 24.6F)), 0)) == "[24.75 25.   25.25]");
}

void check_sparse() {
  const std::vector<std::int32_t> offsets{0, 2, 2, 3};
  const std::vector<std::int32_t> columns{3, 1, 0};
  const std::vector<float> values{2, 2, -3};
  const CsrView s({3, 4}, offsets, columns, values);
  REQUIRE(s.at(0, 3) == 2 && s.at(1, 1) == 0);
  REQUIRE(printed(argmax(s, 1)) == "[1 0 1]");
  REQUIRE(printed(to_dense(softmax_stored(s))[0]) == "[0.  0.5 0.  0.5]");
  REQUIRE(to_coo(to_dense(s)).at(2, 0) == -3);
}

void check_sampling() {
  std::vector<float> logits(300, -50);
  logits[7] = logits[290] = 2;
  penalize(logits, {7}, {.presence = 40});
  Sampler sampler({.top_p = 0.9});
  REQUIRE(sampler(logits) == 290);
  logits[100] = static_cast<float>(nan);
  REQUIRE(!sampler(logits));
}

void check_vision() {
  const float boxes[] = {0, 0, 4, 4, 0, 0, 4, 3, 5, 5, 6, 6};
  REQUIRE(printed(nms(TensorView(boxes, {3, 4}), arange(3.F), 0.5)) == "[2 1]");

  const auto image = empty<std::uint8_t>({2, 80, 3});
  for (index_t i = 0; i < image.size(); ++i)
    image.data()[i] = static_cast<std::uint8_t>(2 * (i / 3 % 80) + i % 3);
  const auto half = resize(image, {1, 40}, {.axes = {0, 1}});
  const auto planes = resize(clone(image.permute({2, 0, 1})), {1, 40}, {.antialias = true});
  const auto input = normalize_image(half, 0, 1);
  for (index_t x = 1; x < 39; ++x) {
    REQUIRE(half(0, x, 2) == 4 * x + 3 && planes(2, 0, x) == 4 * x + 3);
    REQUIRE(std::lround(255 * input(2, 0, x)) == 4 * x + 3);
  }
}

void check_npy() {
  const std::string header = "{'descr': '<u2', 'fortran_order': False, 'shape': (2,), }\n";
  const std::string little_endian = std::string("\x93NUMPY\1\0", 8) +
                                    static_cast<char>(header.size()) + '\0' + header + "\1\2\3\4";
  const AnyTensor x = load_npy(std::as_bytes(std::span(little_endian)));
  REQUIRE(printed(x.as<std::uint16_t>()) == "[ 513 1027]");

  // Large enough to be mapped.
  const auto large = zeros<std::uint16_t>({2, 1 << 19});
  large(1, 7) = 0x0102;
  save_npy("tour.npy", large);
  REQUIRE(load_npy("tour.npy").as<std::uint16_t>()(1, 7) == 0x0102);
  REQUIRE(std::remove("tour.npy") == 0);
}

}  // namespace
}  // namespace ndv::test

int main(int argc, char** argv) {
  if (argc > 1) REQUIRE(ndv::simd_target() == argv[1]);
  ndv::test::check_views();
  ndv::test::check_kernels();
  ndv::test::check_array_functions();
  ndv::test::check_sparse();
  ndv::test::check_sampling();
  ndv::test::check_vision();
  ndv::test::check_npy();
  std::cout << "The tour passed on " << ndv::simd_target() << '\n';
}
