// The kernels of softmax, log_softmax and logsumexp.
//
// Every route makes three passes over lanes that are still in the cache: find the maximum; sum the
// exponentials of the differences from it; finish. Most run all three in one loop, each on other
// lanes, where finding the true maximum costs one instruction for each vector. The maximum starts
// at the lowest finite number, so a lane of -inf sums to 0 and needs no branch, while NaN and +inf
// make the sum NaN. Only one short row of moderate values skips the maximum.
#pragma once

#include "ndview/core/dtype/convert.hpp"
#include "ndview/engine/transpose.hpp"
#include "ndview/ops/softmax/columns.hpp"
#include "ndview/ops/softmax/long_rows.hpp"
#include "ndview/simd/convert.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <VectorFloat F>
inline constexpr SoftmaxSettings<F> usual_settings{
    .scale = ExpScale<F>(1), .masked_lane = std::numeric_limits<F>::quiet_NaN(), .are_usual = true};

/// The most memory that `softmax_few_rows` is the quickest route for: in one row, and in several.
inline constexpr index_t most_single_row_bytes = 8192;
inline constexpr index_t most_few_rows_bytes = 2048;

/// A vector that is loaded from here weights the elements that no other vector has counted.
template <VectorFloat F>
inline constexpr F ones_after_zeros[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                                         1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

/// The logsumexp of a lane whose sum is NaN. +inf makes it so too, but is its own logsumexp.
template <Floating T>
NDVIEW_COLD compute_t<T> nan_or_infinity(const T* lane, index_t length, index_t step) {
  for (index_t i = 0; i < length; ++i) {
    if (is_nan(lane[i * step])) return nan_of<compute_t<T>>();
  }
  return infinity_of<compute_t<T>>();
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/softmax/routes.inl"
#include "ndview/simd/for_each_target.inl"
