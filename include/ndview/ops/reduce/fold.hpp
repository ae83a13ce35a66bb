// The kernels that reductions call.
#pragma once

#include "ndview/ops/reduce/fold_job.hpp"
#include "ndview/simd/element_types.hpp"
#include "ndview/simd/targets.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/reduce/kernels.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F>
void run_fold(Fold fold, const FoldJob<F>& job);

template <class F>
void run_divide_totals(F* out, const F* totals, index_t count, F divisor);

/// The element of each lane for which `element ^ flip` is largest. Runs fill the widest vector.
template <class K>
void run_extremes(const FoldJob<K>& job, K flip);

// `Flag` is `bool`: these are templates so that a program that does not call them compiles nothing.
template <class Flag>
index_t run_count_flags(const Flag* flags, index_t count);

template <class Flag>
index_t run_list_flags(index_t* positions, const Flag* flags, index_t count);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
