// Picks the kernels of the array vocabulary for the active target.
#pragma once

#include "ndview/ops/elementwise/kernels.hpp"
#include "ndview/ops/reduce/fold.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <Formula Which, class F, class Q>
void run_formula(const VectorJob& job) {
  NDVIEW_DISPATCH(evaluate_rows<Which, F, Q>)(job);
}

template <class K>
void run_comparison(const VectorJob& job, Relation relation, K flip) {
  NDVIEW_DISPATCH(compare_rows<K>)(job, relation, flip);
}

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
