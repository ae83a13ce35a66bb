// The kernel that transforms many short lanes together.
#pragma once

#include <utility>

#include "ndview/ops/fft/stockham_job.hpp"
#include "ndview/simd/vector.hpp"

#define NDVIEW_PER_TARGET "ndview/ops/fft/stockham.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F>
Planes<F> run_stockham(const StockhamJob<F>& job) {
  return NDVIEW_DISPATCH(stockham<F>)(job);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
