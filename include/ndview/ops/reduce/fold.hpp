// The boundary between the array functions and their kernels; ops/engine/calls.hpp says why.
#pragma once

#include "ndview/engine/map.hpp"
#include "ndview/simd/targets.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// Quantised numbers, zero points among them, are `Q`s: `F` again, or bytes beside float.
template <Formula Which, class F, class Q = F>
void run_formula(const VectorJob& job);

/// `flip` has the sign bit set if the integers are unsigned, and is otherwise 0.
template <class K>
void run_comparison(const VectorJob& job, Relation relation, K flip);

template <class F>
void run_fold(Fold fold, const FoldJob<F>& job);

/// The element of each lane for which `element ^ flip` is largest. Runs fill the widest vector.
template <class K>
void run_extremes(const FoldJob<K>& job, K flip);

// `Flag` is `bool`: these are templates so that a program that does not call them compiles nothing.
template <class Flag>
index_t run_count_flags(const Flag* flags, index_t count);

template <class Flag>
index_t run_list_flags(index_t* positions, const Flag* flags, index_t count);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
