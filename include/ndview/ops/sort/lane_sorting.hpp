// What sort and argsort share: the kernels of the active target, and room to sort in.
#pragma once

#include <memory>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/ops/ranking/sort_order.hpp"
#include "ndview/ops/sort/kernels.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <VectorInteger K>
KeyKernels<K> key_kernels() {
  return {NDVIEW_DISPATCH(sort_by_network<K>), NDVIEW_DISPATCH(bounds_of<K>)};
}

/// Room for the keys of a lane, or of a tile of short lanes. It is allocated only when it is first
/// asked for, and only if a tile is too small.
template <VectorInteger K>
class KeyBuffer {
 public:
  explicit KeyBuffer(index_t length) : length_(length) {}

  K* data() {
    if (length_ <= tile_size<K>) return tile_;
    if (!allocated_) allocated_.reset(new K[static_cast<std::size_t>(length_)]);
    return allocated_.get();
  }

 private:
  index_t length_;
  std::unique_ptr<K[]> allocated_;
  K tile_[tile_size<K>];
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
