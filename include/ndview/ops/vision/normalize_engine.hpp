// The engine of normalize_image.
#pragma once

#include <cstring>

#include "ndview/ops/vision/normalize_job.hpp"
#include "ndview/simd/vector.hpp"

#define NDVIEW_PER_TARGET "ndview/ops/vision/normalize.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::detail::inline NDVIEW_COMPILED {

NDVIEW_INLINE_IF_HEADER_ONLY void run_normalize_image(const NormalizeImageJob& job) {
  NDVIEW_DISPATCH(normalize_pixels)(job);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
