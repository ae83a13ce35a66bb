// The weights with which one axis is resampled. The formulas are those of PyTorch's `interpolate`.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ndview/ops/vision/resize_job.hpp"
#include "ndview/simd/element_types.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// In float32, whose rounding decides some of PyTorch's picks.
inline index_t nearest_sample(index_t output, index_t in, index_t out) {
  if (in == out) return output;
  const float scale = static_cast<float>(in) / static_cast<float>(out);
  return smaller(static_cast<index_t>(static_cast<float>(output) * scale), in - 1);
}

/// The weight of a sample that is `offset` away.
inline double weight_at(double offset, const ResizeOptions& options) {
  const double x = std::fabs(offset);
  if (options.mode == Interpolation::linear) return x < 1 ? 1 - x : 0;
  const double a = options.antialias ? -0.5 : -0.75;
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

/// Each output is a weighted sum of a *window* of `taps` adjacent samples. No window starts before
/// the one before it.
template <VectorFloat F>
class Filter {
 public:
  /// From `in` samples to `out`.
  Filter(index_t in, index_t out, const ResizeOptions& options)
      : size_(out), firsts_(static_cast<std::size_t>(out + padding)) {
    const double scale = !options.align_corners ? ratio(in, out)
                         : out > 1              ? ratio(in - 1, out - 1)
                                                : 0;
    if (in == out || options.mode == Interpolation::nearest) {
      weights_.assign(firsts_.size(), 1);
      for (index_t i = 0; i < out; ++i) firsts_.data()[i] = nearest_sample(i, in, out);
    } else if (options.antialias) {
      average(in, scale, options);
    } else {
      interpolate(in, scale, options);
    }
    for (index_t i = out; i < out + padding; ++i) firsts_.data()[i] = first(out - 1);
  }

  [[nodiscard]] index_t taps() const { return taps_; }
  [[nodiscard]] index_t first(index_t output) const { return firsts_.data()[output]; }
  [[nodiscard]] const index_t* firsts(index_t output) const { return firsts_.data() + output; }
  [[nodiscard]] const F* weights(index_t output) const { return weights_.data() + output * taps_; }

  /// Renumbers the samples so as to leave out those that no window has, and returns the rest.
  std::vector<index_t> drop_unused_samples() {
    std::vector<index_t> used;
    used.reserve(static_cast<std::size_t>(smaller(firsts_.back() + taps_, size_ * taps_)));
    index_t end = 0;
    for (index_t& first : firsts_) {
      for (end = larger(end, first); end < first + taps_; ++end) used.push_back(end);
      first = std::ssize(used) - taps_;
    }
    return used;
  }

  /// Rounds the weights to multiples of 1 / `one`, and returns those, with a 0 to make each
  /// window's number even. It is the running sum that is rounded, so each window still sums to 1.
  std::vector<std::int16_t> round_weights(int one) {
    const index_t even = round_up(taps_, 2);
    std::vector<std::int16_t> fixed(firsts_.size() * static_cast<std::size_t>(even));
    const double unit = 1.0 / one;
    for (index_t i = 0; i < size_; ++i) {
      // Starting above 1 keeps it positive, for the cast to round down.
      double sum = one + 0.5;
      int before = one;
      for (index_t tap = 0; tap < taps_; ++tap) {
        F& weight = weights_.data()[i * taps_ + tap];
        const auto rounded = static_cast<int>(sum += double{weight} * one);
        fixed.data()[i * even + tap] = static_cast<std::int16_t>(rounded - before);
        weight = static_cast<F>((rounded - std::exchange(before, rounded)) * unit);
      }
    }
    return fixed;
  }

 private:
  /// The last window is repeated, for a kernel that takes four at a time.
  static constexpr index_t padding = 3;

  static double ratio(index_t a, index_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  }

  static index_t radius_of(const ResizeOptions& options) {
    return options.mode == Interpolation::cubic ? 2 : 1;
  }

  /// The edge samples stand for those beyond them.
  void interpolate(index_t in, double scale, const ResizeOptions& options) {
    const index_t radius = radius_of(options);
    const double half = options.align_corners ? 0 : 0.5;
    taps_ = smaller(2 * radius, in);
    weights_.resize(firsts_.size() * static_cast<std::size_t>(taps_));
    for (index_t i = 0; i < size_; ++i) {
      const double centre = scale * (static_cast<double>(i) + half) - half;
      // The cast rounds down, since the centre is above -1.
      const index_t low = static_cast<index_t>(centre + 1) - radius;
      const index_t first = firsts_.data()[i] = larger(0, smaller(low, in - taps_));
      for (index_t sample = low; sample < low + 2 * radius; ++sample) {
        weights_.data()[i * taps_ + larger(0, smaller(sample, in - 1)) - first] +=
            static_cast<F>(weight_at(static_cast<double>(sample) - centre, options));
      }
    }
  }

  /// The filter is as wide as an output, and what lies beyond the edges is left out of the mean.
  void average(index_t in, double scale, const ResizeOptions& options) {
    const double stretch = scale > 1 ? scale : 1;
    const double support = static_cast<double>(radius_of(options)) * stretch;
    const auto centre = [=](index_t i) { return scale * (static_cast<double>(i) + 0.5); };
    const auto edge = [=](index_t i, double reach) {
      return larger(0, smaller(static_cast<index_t>(std::floor(centre(i) + reach + 0.5)), in));
    };
    for (index_t i = 0; i < size_; ++i) taps_ = larger(taps_, edge(i, support) - edge(i, -support));
    weights_.resize(firsts_.size() * static_cast<std::size_t>(taps_));
    std::vector<double> window(static_cast<std::size_t>(taps_));
    const double per_sample = 1 / stretch;
    for (index_t i = 0; i < size_; ++i) {
      index_t sample = firsts_.data()[i] = smaller(edge(i, -support), in - taps_);
      double total = 0;
      for (double& weight : window) {
        weight = weight_at((static_cast<double>(sample++) + 0.5 - centre(i)) * per_sample, options);
        total += weight;
      }
      const double share = 1 / total;
      F* next = weights_.data() + i * taps_;
      for (const double weight : window) *next++ = static_cast<F>(weight * share);
    }
  }

  index_t size_;
  index_t taps_ = 1;
  std::vector<index_t> firsts_;
  std::vector<F> weights_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
