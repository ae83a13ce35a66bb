// What argmax and top-k share: the order of each element type, and writing positions out.
#pragma once

#include <cstring>
#include <limits>

#include "ndview/engine/plan.hpp"
#include "ndview/ops/ranking/order.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Types whose bits the kernels can rank as they are. The 8-bit floats are widened first.
template <class T>
concept Rankable = std::integral<T> || (Floating<T> && sizeof(T) > 1);

/// The order with integer keys. `nan_wins` puts NaN before every number, and otherwise after.
template <Rankable T>
auto bits_order(bool largest, bool nan_wins) {
  using K = BitsOf<T>;
  if constexpr (Floating<T>) {
    constexpr int mantissa = std::numeric_limits<T>::digits - 1;
    constexpr auto infinity = static_cast<K>(highest_value<K> >> mantissa << mantissa);
    const K invert = largest ? 0 : -1;
    return FloatBitsOrder<K>{invert, infinity,
                             static_cast<K>(nan_wins ? infinity + 1 : -infinity - 1)};
  } else {
    return IntegerOrder<K>{integer_flip<T>(largest)};
  }
}

template <VectorInteger Index>
NDVIEW_INLINE void store_positions_as(const Panel<Index>& out, const PanelShape& shape,
                                      const index_t* positions) {
  for_each_lane(shape, [=](index_t lane, index_t block, index_t column) {
    const auto position = static_cast<Index>(positions[lane]);
    std::memcpy(out.at(block, 0, column), &position, sizeof position);
  });
}

/// Writes one position for each lane to integers of any type that can hold them, starting at
/// element `start` of `out`.
NDVIEW_INLINE void store_positions(const AxisOutput& out, index_t start, const PanelSteps& steps,
                                   const PanelShape& shape, const index_t* positions) {
  const auto store_as = [&]<class Index>(Index* data) {
    store_positions_as<Index>({data + start, steps}, shape, positions);
  };
  if (out.element_bytes == 8) return store_as(static_cast<std::int64_t*>(out.data));
  if (out.element_bytes == 4) return store_as(static_cast<std::int32_t*>(out.data));
  if (out.element_bytes == 2) return store_as(static_cast<std::int16_t*>(out.data));
  store_as(static_cast<std::int8_t*>(out.data));
}

/// Copies one element, which may have been written as another type of the same size.
template <class T>
NDVIEW_INLINE void copy_element(void* to, const T* from) {
  std::memmove(to, from, sizeof(T));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
