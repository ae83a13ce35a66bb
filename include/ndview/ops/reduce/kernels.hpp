// The kernels of the reductions: folds of floats, extremes of integers, and flags.
#pragma once

#include <bit>
#include <cstring>

#include "ndview/ops/reduce/fold_job.hpp"
#include "ndview/simd/vector.hpp"

#define NDVIEW_PER_TARGET "ndview/ops/reduce/folds.inl"
#include "ndview/simd/for_each_target.inl"

#define NDVIEW_PER_TARGET "ndview/ops/reduce/extremes.inl"
#include "ndview/simd/for_each_target.inl"  // NOLINT(readability-duplicate-include)

#define NDVIEW_PER_TARGET "ndview/ops/reduce/flags.inl"
#include "ndview/simd/for_each_target.inl"  // NOLINT(readability-duplicate-include)

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F>
void run_fold(Fold fold, const FoldJob<F>& job) {
  switch (fold) {
    case Fold::sum:
      return NDVIEW_DISPATCH(fold_panel<Fold::sum, F>)(job);
    case Fold::sum_of_squares:
      return NDVIEW_DISPATCH(fold_panel<Fold::sum_of_squares, F>)(job);
    case Fold::sum_of_magnitudes:
      return NDVIEW_DISPATCH(fold_panel<Fold::sum_of_magnitudes, F>)(job);
    case Fold::largest:
      return NDVIEW_DISPATCH(fold_panel<Fold::largest, F>)(job);
    case Fold::smallest:
      return NDVIEW_DISPATCH(fold_panel<Fold::smallest, F>)(job);
    case Fold::largest_magnitude:
      return NDVIEW_DISPATCH(fold_panel<Fold::largest_magnitude, F>)(job);
  }
}

template <class F>
void run_divide_totals(F* out, const F* totals, index_t count, F divisor) {
  NDVIEW_DISPATCH(divide_totals<F>)(out, totals, count, divisor);
}

template <class K>
void run_extremes(const FoldJob<K>& job, K flip) {
  NDVIEW_DISPATCH(fold_extremes<K>)(job, flip);
}

template <class Flag>
index_t run_count_flags(const Flag* flags, index_t count) {
  return NDVIEW_DISPATCH(count_flags<Flag>)(flags, count);
}

template <class Flag>
index_t run_list_flags(index_t* positions, const Flag* flags, index_t count) {
  return NDVIEW_DISPATCH(list_flags<Flag>)(positions, flags, count);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
