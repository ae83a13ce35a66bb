// What a softmax kernel is asked to do.
#pragma once

#include <cmath>
#include <cstring>

#include "ndview/engine/panel.hpp"
#include "ndview/simd/math.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The longest lane that is summed against one maximum. In a longer one, elements far below the
/// maximum can make up most of the sum, and would bring in the rounding of their distance from it.
inline constexpr index_t longest_lane_with_one_shift = 1 << 20;

enum class SoftmaxForm { probabilities, logarithms };

enum class SoftmaxPasses {
  all,
  /// Only reports each lane's maximum and sum. For `probabilities`, the output is scratch space.
  measure,
  /// Takes the maxima and sums as given: the panel is one chunk of longer lanes.
  finish,
};

template <VectorFloat F>
struct SoftmaxSettings {
  ExpScale<F> scale;
  /// The factor or offset for a lane that sums to 0: NaN, or 0 to keep its zeros.
  F masked_lane;
  /// The whole output is too large for any cache, so there is no point in reading it in to write
  /// it.
  bool streams = false;
  /// Whether the options are the defaults.
  bool are_usual = false;
};

template <VectorFloat F>
struct SoftmaxJob {
  PanelShape shape;
  /// Both have contiguous runs. They are the same elements, or apart.
  Panel<const F> in;
  Panel<F> out;
  SoftmaxSettings<F> settings;
  SoftmaxPasses passes = SoftmaxPasses::all;
  /// One for each lane, block by block. Unused by `SoftmaxPasses::all`.
  F* maxima = nullptr;
  F* sums = nullptr;
};

/// Hands the maxima and sums of `count` lanes, from lane `first` on, to whoever asked to measure
/// them.
template <VectorFloat F>
NDVIEW_NOINLINE void store_totals(const SoftmaxJob<F>& job, index_t first, const F* maxima,
                                  const F* sums, index_t count) {
  std::memcpy(job.maxima + first, maxima, static_cast<std::size_t>(count) * sizeof(F));
  std::memcpy(job.sums + first, sums, static_cast<std::size_t>(count) * sizeof(F));
}

/// The maximum and sum of a lane that is measured chunk by chunk.
class LaneTotal {
 public:
  void add(double maximum, double sum, double inverse_temperature) {
    if (maximum > maximum_) {
      const double factor = std::exp((maximum_ - maximum) * inverse_temperature);
      sum_ *= factor;
      excess_ *= factor;
      maximum_ = maximum;
    } else if (maximum < maximum_) {
      sum *= std::exp((maximum - maximum_) * inverse_temperature);
    }
    // Kahan's step, through volatile so that -ffast-math keeps it.
    const volatile double term = sum - excess_;
    const volatile double total = sum_ + term;
    const volatile double added = total - sum_;
    excess_ = added - term;
    sum_ = total;
  }

  [[nodiscard]] double maximum() const { return maximum_; }
  [[nodiscard]] double sum() const { return sum_; }

 private:
  double maximum_ = lowest_value<double>;
  double sum_ = 0;
  double excess_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
