// Times the kernels against the loops people write by hand. It is one file with no dependency, so
// that Emscripten can build it: docs/performance.md has the command.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "ndview/ndview.hpp"

namespace {

using ndv::index_t;

/// The best time of one call, over a third of a second.
double microseconds(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  constexpr int calls = 5;
  double best = std::numeric_limits<double>::infinity();
  for (const auto end = Clock::now() + std::chrono::milliseconds(330); Clock::now() < end;) {
    const auto start = Clock::now();
    for (int call = 0; call < calls; ++call) work();
    best = std::min(best, std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  return best / calls;
}

/// Each loop works along the middle axis of `x`.
using Input = ndv::TensorView<const float>;

void softmax_by_hand(float* out, const Input& x) {
  const auto length = static_cast<int>(x.extent(1));
  const auto width = static_cast<int>(x.extent(2));
  for (index_t block = 0, blocks = x.extent(0); block < blocks; ++block) {
    for (int column = 0; column < width; ++column) {
      const float* const from = x.data() + block * length * width + column;
      float* const to = out + (from - x.data());
      float maximum = from[0];
      float sum = 0;
      for (int i = 0; i < length * width; i += width) maximum = std::max(maximum, from[i]);
      for (int i = 0; i < length * width; i += width) sum += to[i] = std::exp(from[i] - maximum);
      for (int i = 0; i < length * width; i += width) to[i] /= sum;
    }
  }
}

void argmax_by_hand(int* out, const Input& x) {
  const auto length = static_cast<int>(x.extent(1));
  const auto width = static_cast<int>(x.extent(2));
  for (index_t block = 0, blocks = x.extent(0); block < blocks; ++block) {
    for (int column = 0; column < width; ++column) {
      const float* next = x.data() + block * length * width + column;
      float maximum = *next;
      int best = 0;
      for (int i = 0; i < length; ++i, next += width) {
        if (*next > maximum) maximum = *next, best = i;
      }
      *out++ = best;
    }
  }
}

ndv::Tensor<float> random_logits(const ndv::Shape& shape) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, 4);
  const auto x = ndv::empty<float>(shape);
  for (float& logit : x.span()) logit = normal(random);
  return x;
}

void race(const char* name, const std::function<void()>& ndview,
          const std::function<void()>& by_hand, const std::function<bool()>& agree) {
  const double ours = microseconds(ndview);
  const double theirs = microseconds(by_hand);
  std::printf("%-32s %9.1f %9.1f %6.1f\n", name, ours, theirs, theirs / ours);
  if (!agree()) {
    std::puts("The results differ.");
    std::exit(EXIT_FAILURE);
  }
}

void race_softmax(const char* name, const ndv::Shape& shape) {
  const auto x = random_logits(shape);
  const auto ours = ndv::empty<float>(shape);
  const auto theirs = ndv::empty<float>(shape);
  race(
      name, [&] { ndv::softmax_into(ours, x, 1); }, [&] { softmax_by_hand(theirs.data(), x); },
      [&] { return ndv::allclose(ours, theirs, {.rtol = 1e-2}); });
}

void race_argmax(const char* name, const ndv::Shape& shape) {
  const auto x = random_logits(shape);
  const auto ours = ndv::empty<int>({shape[0], shape[2]});
  const auto theirs = ndv::empty<int>(ours.shape());
  race(
      name, [&] { ndv::argmax_into(ours, x, 1); }, [&] { argmax_by_hand(theirs.data(), x); },
      [&] { return ndv::array_equal(ours, theirs); });
}

void race_topk(const char* name, int length, int k) {
  const auto x = random_logits({length});
  const auto values = ndv::empty<float>({k});
  const auto ours = ndv::empty<int>({k});
  std::vector<int> order(static_cast<std::size_t>(length));
  const auto by_hand = [&, logits = x.data()] {
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + k, order.end(),
                      [=](int a, int b) { return logits[a] > logits[b]; });
  };
  race(
      name, [&] { ndv::topk_into(values, ours, x, k); }, by_hand,
      [&] { return std::equal(ours.data(), ours.data() + k, order.begin()); });
}

}  // namespace

int main() {
  const std::string target(ndv::simd_target());
  std::printf("%-32s %9s %9s %6s\n", "microseconds", target.c_str(), "by hand", "ratio");
  race_softmax("softmax [512, 9]", {512, 9, 1});
  race_softmax("softmax [1, 151936]", {1, 151936, 1});
  race_softmax("softmax [21, 128 * 128], axis 0", {1, 21, 16384});
  race_argmax("argmax [512, 9]", {512, 9, 1});
  race_argmax("argmax [1, 151936]", {1, 151936, 1});
  race_argmax("argmax [80, 8400], axis 0", {1, 80, 8400});
  race_topk("top 50 of 151936", 151936, 50);
}
