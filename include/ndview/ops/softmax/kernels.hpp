// The kernels of softmax, log_softmax and logsumexp.
//
// Every route makes three passes over lanes that are still in the cache: find the maximum; sum the
// exponentials of the differences from it; finish. The maximum starts at the lowest finite number,
// so a lane of -inf sums to 0 and needs no branch, while NaN and +inf make the sum NaN.
#pragma once

#include <cmath>
#include <cstring>

#include "ndview/engine/panel.hpp"
#include "ndview/engine/transpose.hpp"
#include "ndview/simd/convert.hpp"
#include "ndview/simd/math.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The longest lane that is summed against one maximum. In a longer one, elements far below the
/// maximum can make up most of the sum, and would bring in the rounding of their distance from it.
inline constexpr index_t longest_lane_with_one_shift = 1 << 20;

/// The most memory that `softmax_few_rows` is the quickest route for: in one row, and in several.
inline constexpr index_t most_single_row_bytes = 8192;
inline constexpr index_t most_few_rows_bytes = 2048;

/// A vector that is loaded from here weights the elements that no other vector has counted.
template <VectorFloat F>
inline constexpr F ones_after_zeros[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                         1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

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

/// The logsumexp of a lane whose sum is NaN. +inf makes it so too, but is its own logsumexp.
template <Floating T>
NDVIEW_COLD compute_t<T> nan_or_infinity(const T* lane, index_t length, index_t step) {
  for (index_t i = 0; i < length; ++i) {
    if (is_nan(lane[i * step])) return nan_of<compute_t<T>>();
  }
  return infinity_of<compute_t<T>>();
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

#define NDVIEW_PER_TARGET "ndview/ops/softmax/routes.inl"
#include "ndview/simd/for_each_target.inl"
