// bincount: how often each small integer occurs.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include "ndview/core/view/copy.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Counts in one pass, in bins that grow with the largest value so far.
template <std::integral Int>
class Histogram {
 public:
  /// `shape` is that of the values, for the message about a negative one.
  Histogram(index_t fewest_bins, const Shape& shape) : fewest_bins_(fewest_bins), shape_(shape) {
    resize(fewest_bins);
  }

  /// `step` is an integer, or a `std::integral_constant`.
  void count(const Int* values, index_t length, auto step) {
    const auto at = [=](index_t i) { return convert<std::uint64_t>(values[i * step]); };
    for (index_t i = 0; i < length;) {
      index_t* const first = counts_.data();
      index_t* const second = first + pitch_;
      index_t* const third = second + pitch_;
      index_t* const fourth = third + pitch_;
      for (const auto bins = static_cast<std::uint64_t>(bins_); i + 4 <= length; i += 4) {
        const std::uint64_t a = at(i), b = at(i + 1), c = at(i + 2), d = at(i + 3);
        if ((a | b | c | d) >= bins) break;
        ++first[a];
        ++second[b];
        ++third[c];
        ++fourth[d];
      }
      if (i < length) count_one(Index(+values[i++ * step]));
    }
  }

  /// The counts up to the last that is not 0, or as many as were asked for.
  [[nodiscard]] Tensor<index_t> result() {
    merge_tables();
    index_t length = bins_;
    while (length > fewest_bins_ && counts_.data()[length - 1] == 0) --length;
    return counts_.narrow(0, 0, length);
  }

 private:
  /// Up to this many bins there are four tables, so that equal neighbours, as in a picture, do not
  /// wait for each other. More would not stay in the first-level cache.
  static constexpr index_t most_split_bins = 512;

  void count_one(index_t value) {
    if (value < 0) {
      fail(ErrorKind::argument, "bincount",
           {"the value ", value, ", in shape ", shape_, ", is negative"});
    }
    if (value >= bins_) resize(smaller(value, INT64_MAX - 1) + 1);
    ++counts_.data()[value];
  }

  void merge_tables() {
    index_t* const counts = counts_.data();
    for (index_t i = 0; pitch_ > 0 && i < bins_; ++i) {
      counts[i] += counts[pitch_ + i] + counts[2 * pitch_ + i] + counts[3 * pitch_ + i];
    }
  }

  /// To a power of two, so that one comparison checks several values.
  void resize(index_t wanted) {
    checked_size("bincount", {wanted}, 2 * bytes_of<index_t>);
    const auto bins = static_cast<index_t>(std::bit_ceil(static_cast<std::uint64_t>(wanted)));
    // A cache line apart, or the tables would compete for the same sets of the cache.
    const index_t pitch = bins <= most_split_bins ? bins + 8 : 0;
    const Tensor<index_t> grown = zeros<index_t>({bins + 3 * pitch});
    merge_tables();
    copy_into(grown.view().narrow(0, 0, bins_), counts_.view().narrow(0, 0, bins_));
    counts_ = grown;
    bins_ = bins;
    pitch_ = pitch;
  }

  index_t fewest_bins_;
  const Shape& shape_;
  Tensor<index_t> counts_;
  index_t bins_ = 0;
  /// The distance from each table to the next; 0 if there is only one.
  index_t pitch_ = 0;
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// How often each of 0, 1, 2 ... occurs in `x`, of any shape: up to the largest, and for at least
/// `minlength` values. A negative value is an error.
template <detail::ArrayLike X = detail::BracedIndices>
[[nodiscard]] Tensor<index_t> bincount(const X& x, Index minlength = 0) {
  static_assert(std::integral<detail::value_t<X>>,
                "bincount counts integers: use cast<index_t> first");
  const auto& in = detail::as_view(x);
  if (minlength < 0) {
    detail::fail(ErrorKind::argument, "bincount",
                 {"minlength = ", index_t{minlength}, " is negative, for shape ", in.shape()});
  }
  detail::Histogram<detail::value_t<X>> histogram(minlength, in.shape());
  const auto count_run = [&](detail::Offsets<1> at, detail::Loop<1> run) {
    if (run.stride.of[0] == 1) {
      histogram.count(in.data() + at.of[0], run.extent, std::integral_constant<index_t, 1>());
    } else {
      histogram.count(in.data() + at.of[0], run.extent, run.stride.of[0]);
    }
  };
  detail::for_each_run(count_run, detail::layout_of(in));
  return histogram.result();
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
