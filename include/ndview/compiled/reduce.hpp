// The kernels of the reductions.
#pragma once

#include "ndview/ops/reduce/kernels.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template void run_fold(Fold, const FoldJob<float>&);
template void run_fold(Fold, const FoldJob<double>&);
template void run_divide_totals(float*, const float*, index_t, float);
template void run_divide_totals(double*, const double*, index_t, double);
template void run_extremes(const FoldJob<std::int8_t>&, std::int8_t);
template void run_extremes(const FoldJob<std::int16_t>&, std::int16_t);
template void run_extremes(const FoldJob<std::int32_t>&, std::int32_t);
template void run_extremes(const FoldJob<std::int64_t>&, std::int64_t);
template index_t run_count_flags(const bool*, index_t);
template index_t run_list_flags(index_t*, const bool*, index_t);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
