// What the engines of box_iou and non-maximum suppression are asked to do.
#pragma once

#include "ndview/core/config.hpp"

namespace ndv::detail {

/// `count` boxes in the format xyxy. Steps are in elements.
template <class F>
struct BoxList {
  const F* data;
  index_t count;
  index_t box_step;
  index_t coordinate_step;
};

template <class F>
struct NmsCall {
  BoxList<F> boxes;
  /// The boxes, best first. Those that are kept move to the front.
  index_t* order;
  /// Contiguous; or null, if all the boxes are of one class.
  const index_t* classes;
  F threshold;
  index_t max_count;
};

}  // namespace ndv::detail
