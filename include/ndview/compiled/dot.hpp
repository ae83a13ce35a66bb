// The engine of vecdot.
#pragma once

#include "ndview/ops/reduce/dot_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

#define NDVIEW_INSTANCE(T, Result)                                                          \
  template void run_dot_products<T, Result>(const ErasedView&, ErasedView, ErasedView, int, \
                                            const Executor&);
NDVIEW_INSTANCE(float, float)
NDVIEW_INSTANCE(double, double)
NDVIEW_INSTANCE(float16, float16)
NDVIEW_INSTANCE(bfloat16, bfloat16)
NDVIEW_INSTANCE(std::int8_t, std::int32_t)
NDVIEW_INSTANCE(std::uint8_t, std::int32_t)
#undef NDVIEW_INSTANCE

}  // namespace ndv::detail::inline NDVIEW_COMPILED
