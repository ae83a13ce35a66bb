// Boxes and resampling.
#pragma once

#include "ndview/ops/vision/iou_engine.hpp"
#include "ndview/ops/vision/normalize_engine.hpp"
#include "ndview/ops/vision/resize_engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template void run_box_iou(float*, const BoxList<float>&, const BoxList<float>&);
template void run_box_iou(double*, const BoxList<double>&, const BoxList<double>&);
template index_t run_nms(const NmsCall<float>&);
template index_t run_nms(const NmsCall<double>&);

template void run_resize<std::uint8_t>(const ResizeCall&);
template void run_resize<float>(const ResizeCall&);
template void run_resize<double>(const ResizeCall&);
template void run_resize<float16>(const ResizeCall&);
template void run_resize<bfloat16>(const ResizeCall&);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
