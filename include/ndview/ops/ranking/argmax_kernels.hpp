// The kernels of argmax and argmin: the position of the largest key in each lane.
#pragma once

#include <bit>
#include <cstdint>

#include "ndview/engine/panel.hpp"
#include "ndview/engine/transpose.hpp"
#include "ndview/ops/ranking/order.hpp"
#include "ndview/simd/float_mode.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class Order>
struct ArgmaxJob {
  Order order;
  PanelShape shape;
  Panel<const typename Order::Key> in;
  bool select_last;
  /// One for each lane, block by block.
  index_t* positions;
  /// Whether a whole vector may be read from the start of any row.
  bool is_padded = false;
};

/// -1 if the thread reads subnormal numbers as 0, and so may have seen ties that are none.
NDVIEW_NOINLINE inline index_t unless_flushing(index_t position) {
  return FloatMode::flushes_inputs() ? -1 : position;
}

/// Whether the kernels of every target can take this panel of keys of `key_bytes` each.
inline bool argmax_takes(const PanelShape& shape, const PanelSteps& steps, index_t key_bytes) {
  if (!has_contiguous_runs(shape, steps)) return false;
  if (shape.width * key_bytes >= widest_vector_bytes) return true;
  // Columns that do not fill a vector number their rows in 32 bits.
  if (key_bytes >= 4) return shape.width == 1 || shape.length <= INT32_MAX;
  // Narrower keys can be neither transposed nor loaded in part, and folding repays only a tall
  // block.
  if (!has_dense_blocks(shape, steps)) return false;
  if (shape.width == 1) return shape.length * key_bytes >= widest_vector_bytes;
  return shape.length >= 256;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/ranking/argmax_routes.inl"
#include "ndview/simd/for_each_target.inl"
