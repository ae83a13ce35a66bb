// sort and argsort.
#pragma once

#include "ndview/ops/sort/argsort_engine.hpp"
#include "ndview/ops/sort/sort_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template void run_sort(const AxisCall&, SortOrder<std::int8_t>);
template void run_sort(const AxisCall&, SortOrder<std::int16_t>);
template void run_sort(const AxisCall&, SortOrder<std::int32_t>);
template void run_sort(const AxisCall&, SortOrder<std::int64_t>);
template void run_argsort(const AxisCall&, SortOrder<std::int8_t>);
template void run_argsort(const AxisCall&, SortOrder<std::int16_t>);
template void run_argsort(const AxisCall&, SortOrder<std::int32_t>);
template void run_argsort(const AxisCall&, SortOrder<std::int64_t>);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
