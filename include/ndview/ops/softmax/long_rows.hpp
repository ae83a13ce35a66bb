// softmax along contiguous lanes that outgrow the first-level cache. A row is read from memory
// once: each chunk is exponentiated against the maximum so far, while it is in the cache, and the
// last pass makes up for a maximum that rose later.
#pragma once

#include <cmath>

#include "ndview/ops/softmax/rows.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The longest row that goes through the passes whole.
template <VectorFloat F>
inline constexpr index_t longest_whole_row = 4 * row_chunk<F>;

/// The longest row that is written through the cache although the whole output cannot fit it.
template <VectorFloat F>
inline constexpr index_t longest_unstreamed_row = 3 * row_chunk<F> / 2;

inline constexpr index_t most_row_chunks = 256;

template <VectorFloat F>
class LongRows {
 public:
  LongRows(const SoftmaxJob<F>& job, const RowKernels<F>& kernels)
      : job_(job),
        kernels_(kernels),
        chunk_(round_up(divide_up(job.shape.length, most_row_chunks), row_chunk<F>)),
        streams_(job.settings.streams && chunk_ == row_chunk<F> && job.in.data != job.out.data),
        pipeline_(job.settings, 1) {}

  void run() {
    const bool overlaps = job_.passes == SoftmaxPasses::all && !streams_;
    for (index_t row = 0; row < job_.shape.blocks; ++row) {
      measure(row, overlaps && row > 0);
      if (job_.passes == SoftmaxPasses::measure)
        store_totals(job_, row, &maximum_, pipeline_.sums, 1);
      if (streams_) {
        kernels_.stream_row(job_.out.at(row), job_.in.at(row), job_.shape.length, maximum_,
                            normaliser_, job_.settings.scale);
      }
    }
    for (index_t start = 0; overlaps && start < job_.shape.length; start += chunk_) {
      aim_last_pass(job_.shape.blocks - 1, start);
      kernels_.advance(pipeline_, 0, 1);
    }
  }

 private:
  /// Sums a row, and may finish the one before meanwhile.
  void measure(index_t row, bool finishes_earlier) {
    const index_t length = job_.shape.length;
    RowPointers<F>& first = pipeline_.first;
    LaneTotal total;
    F shift = lowest_value<F>;
    for (index_t start = 0, c = 0; start < length; start += chunk_, ++c) {
      if (finishes_earlier) aim_last_pass(row - 1, start);
      pipeline_.length = smaller(chunk_, length - start);
      first.in = first.later = job_.in.at(row) + start;
      if (start == 0 || pipeline_.length < chunk_) kernels_.find_maxima(pipeline_, 1);
      const F top = pipeline_.later_maxima[0];
      if (top > shift || length > longest_lane_with_one_shift) shift = top;
      pipeline_.maxima[0] = shifts_[c] = shift;

      if (start + 2 * chunk_ <= length) first.later += chunk_;
      first.exponentials = streams_ ? discarded_ : job_.out.at(row) + start;
      first.unwritten = finishes_earlier && !keeps() ? first.out : first.exponentials;
      kernels_.advance(pipeline_, 1, finishes_earlier ? 1 : 0);
      total.add(shift, pipeline_.sums[0], job_.settings.scale.inverse_temperature);
    }
    pipeline_.sums[0] = static_cast<F>(total.sum());
    kernels_.find_normalisers(pipeline_.normalisers, pipeline_.sums, 1, job_.settings);
    normaliser_ = pipeline_.normalisers[0];
    pipeline_.earlier_maxima[0] = finished_shift_ = maximum_ = static_cast<F>(total.maximum());
  }

  /// Points the last pass at a chunk of the row that was last measured.
  NDVIEW_NOINLINE void aim_last_pass(index_t row, index_t start) {
    pipeline_.length = smaller(chunk_, job_.shape.length - start);
    pipeline_.first.out = job_.out.at(row) + start;
    pipeline_.first.earlier = keeps() ? pipeline_.first.out : job_.in.at(row) + start;
    const F shift = shifts_[start / chunk_];
    if (!keeps() || shift == finished_shift_) return;
    finished_shift_ = shift;
    pipeline_.normalisers[0] =
        static_cast<F>(normaliser_ * std::exp((double{shift} - maximum_) *
                                              job_.settings.scale.inverse_temperature));
  }

  [[nodiscard]] bool keeps() const { return kernels_.form == SoftmaxForm::probabilities; }

  const SoftmaxJob<F>& job_;
  const RowKernels<F>& kernels_;
  index_t chunk_;
  bool streams_;
  /// Of the row that was last measured.
  F maximum_ = 0;
  F normaliser_ = 0;
  /// The shift that the pipeline's normaliser makes up for.
  F finished_shift_ = 0;
  F shifts_[most_row_chunks];
  RowPipeline<F> pipeline_;
  alignas(cache_line_bytes) F discarded_[row_chunk<F>];
};

template <VectorFloat F>
NDVIEW_NOINLINE void softmax_long_rows(const SoftmaxJob<F>& job, const RowKernels<F>& kernels) {
  LongRows<F>(job, kernels).run();
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
