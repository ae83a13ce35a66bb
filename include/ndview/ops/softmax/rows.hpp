// softmax along contiguous lanes that fit the cache. The order of the work is the same on every
// target, so only the passes themselves are compiled for each.
#pragma once

#include <cstring>

#include "ndview/ops/softmax/job.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most elements whose exponentials wait on the stack for their last pass.
template <VectorFloat F>
inline constexpr index_t row_chunk = 8192 / sizeof(F);

/// The most rows that go through each pass together.
inline constexpr index_t most_grouped_rows = 32;

/// Where each pass reads and writes.
template <VectorFloat F>
struct RowPointers {
  const F* later = nullptr;
  const F* in = nullptr;
  F* exponentials = nullptr;
  /// The earlier row's exponentials or, for `logarithms`, its input.
  const F* earlier = nullptr;
  F* out = nullptr;
  /// Whichever of `exponentials` and `out` is not in the cache yet.
  const F* unwritten = nullptr;
  /// A whole vector for the exponentials past the row's last whole one, which is quicker than a
  /// part.
  F* tail = nullptr;
};

/// Three groups of rows of one length, each on its way through one pass.
template <VectorFloat F>
struct RowPipeline {
  RowPipeline(const SoftmaxSettings<F>& job_settings, index_t rows)
      : settings(job_settings), group(rows) {}

  const SoftmaxSettings<F>& settings;
  /// The rows of each group but the last.
  index_t group;
  index_t length = 0;
  RowPointers<F> first;
  index_t in_step = 0;
  index_t exponentials_step = 0;
  index_t out_step = 0;

  using PerRow = F[most_grouped_rows];
  alignas(cache_line_bytes) PerRow later_maxima;
  PerRow maxima;
  PerRow sums;
  PerRow earlier_maxima;
  PerRow normalisers;

  using VectorPerRow = F[most_grouped_rows * widest_vector_bytes / bytes_of<F>];
  VectorPerRow partial_maxima;
  VectorPerRow partial_sums;
  VectorPerRow tails;
};

/// One target's passes over rows.
template <VectorFloat F>
struct RowKernels {
  SoftmaxForm form;
  index_t vector_size;
  /// Finds the maxima of so many later rows.
  void (*find_maxima)(RowPipeline<F>&, index_t rows);
  /// Sums `rows` rows and finds the maxima of as many later ones. It also finishes `earlier_rows`,
  /// which are none or at least as many.
  void (*advance)(RowPipeline<F>&, index_t rows, index_t earlier_rows);
  void (*find_normalisers)(F* normalisers, const F* sums, index_t count, const SoftmaxSettings<F>&);
  void (*stream_row)(F* out, const F* in, index_t length, F maximum, F normaliser,
                     const ExpScale<F>&);
};

/// Each pass takes a group of rows, so that no row waits on its own maximum or sum, and one
/// division or logarithm serves many.
template <VectorFloat F>
NDVIEW_NOINLINE void softmax_rows(const SoftmaxJob<F>& job, const RowKernels<F>& kernels) {
  const auto [blocks, length, width] = job.shape;
  const bool keeps = kernels.form == SoftmaxForm::probabilities;
  const index_t pitch = length & -kernels.vector_size;
  const bool waits_on_stack = pitch <= row_chunk<F>;
  index_t group = blocks == 1 ? 1 : most_grouped_rows;
  while (group > 1 && group * pitch > row_chunk<F>) group /= 2;
  const bool measures = job.passes != SoftmaxPasses::finish;
  alignas(cache_line_bytes) F exponentials[row_chunk<F>];

  RowPipeline<F> pipeline(job.settings, group);
  RowPointers<F>& first = pipeline.first;
  pipeline.length = length;
  pipeline.in_step = job.in.steps.block;
  pipeline.exponentials_step = pitch;
  pipeline.out_step = job.out.steps.block;

  index_t earlier_rows = 0;
  for (index_t row = 0; row < blocks; row += group) {
    const index_t rows = smaller(group, blocks - row);
    first.in = first.later = job.in.at(row);
    if (row == 0 || rows < group) kernels.find_maxima(pipeline, rows);
    std::memcpy(pipeline.maxima, pipeline.later_maxima, sizeof pipeline.maxima);
    if (!measures)
      std::memcpy(pipeline.maxima, job.maxima + row, static_cast<std::size_t>(rows) * sizeof(F));

    if (row + 2 * group <= blocks) first.later = job.in.at(row + group);
    first.exponentials = waits_on_stack ? exponentials : job.out.at(row);
    first.unwritten = (waits_on_stack || !keeps) && earlier_rows > 0 ? first.out : job.out.at(row);
    kernels.advance(pipeline, rows, earlier_rows);
    if (!measures)
      std::memcpy(pipeline.sums, job.sums + row, static_cast<std::size_t>(rows) * sizeof(F));
    if (job.passes == SoftmaxPasses::measure) {
      store_totals(job, row, pipeline.maxima, pipeline.sums, rows);
      continue;
    }

    kernels.find_normalisers(pipeline.normalisers, pipeline.sums, rows, job.settings);
    if (!keeps) std::memcpy(pipeline.earlier_maxima, pipeline.maxima, sizeof pipeline.maxima);
    first.earlier = keeps ? first.exponentials : first.in;
    first.out = job.out.at(row);
    earlier_rows = rows;
  }
  kernels.advance(pipeline, 0, earlier_rows);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
