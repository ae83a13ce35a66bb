// Writing positions to integers of any width.
#pragma once

#include <cstring>

#include "ndview/engine/plan.hpp"
#include "ndview/simd/element_types.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Writes one position for each lane of `shape`, to integers that can hold them.
NDVIEW_INLINE void store_positions(const ErasedPanel& out, const PanelShape& shape,
                                   const index_t* positions) {
  const auto store_as = [&]<class Int>(const Panel<Int> to) {
    for_each_lane(shape, [=](index_t lane, index_t block, index_t column) {
      const auto position = static_cast<Int>(positions[lane]);
      std::memcpy(to.at(block, 0, column), &position, sizeof position);
    });
  };
  if (out.element_bytes == 8) return store_as(out.as<std::int64_t>());
  if (out.element_bytes == 4) return store_as(out.as<std::int32_t>());
  if (out.element_bytes == 2) return store_as(out.as<std::int16_t>());
  store_as(out.as<std::int8_t>());
}

/// Writes `count` positions along the first lane of `out`.
NDVIEW_INLINE void store_lane_of_positions(const ErasedPanel& out, index_t count,
                                           const index_t* positions) {
  store_positions({out.data, {out.steps.axis, 0, 0}, out.element_bytes}, {count, 1, 1}, positions);
}

/// Copies one element, which may have been written as another type of the same size.
template <class T>
NDVIEW_INLINE void copy_element(void* to, const T* from) {
  std::memmove(to, from, sizeof(T));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
