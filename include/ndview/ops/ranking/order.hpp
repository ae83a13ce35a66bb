// Orders: each maps the elements of one type to keys, so that the best element has the largest key.
// One kernel then serves signed and unsigned, largest and smallest.
#pragma once

#include <limits>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// What elements of `T` are widened to, where they are staged.
template <class T>
using staged_t = std::conditional_t<sizeof(T) >= 4 || Floating<T>, compute_t<T>, std::int32_t>;

/// Integers. `flip` has the sign bit set for an unsigned type, and is inverted for the smallest.
template <VectorInteger K>
struct IntegerOrder {
  using Key = K;
  K flip;

  [[nodiscard]] K key(K bits) const { return static_cast<K>(bits ^ flip); }
};

/// Floats of any width, by their bits: -0 ties with +0, and every NaN has `nan_key`.
template <VectorInteger K>
struct FloatBitsOrder {
  using Key = K;
  K flip;  ///< all ones for the smallest
  K infinity;
  K nan_key;

  [[nodiscard]] K key(K bits) const {
    const auto size = static_cast<K>(bits & highest_value<K>);
    const auto sign = static_cast<K>((bits ^ flip) >> (8 * sizeof(K) - 1));
    return size > infinity ? nan_key : static_cast<K>((size ^ sign) - sign);
  }
};

/// float or double as they are. It is the fastest, but NaN has no place in it: kernels report one.
template <VectorFloat F, bool Largest>
struct NumberOrder {
  using Key = F;

  [[nodiscard]] static F key(F value) { return Largest ? value : -value; }
};

/// Keys as they are.
template <VectorElement K>
using PlainOrder = std::conditional_t<VectorFloat<K>, NumberOrder<FloatOfSize<sizeof(K)>, true>,
                                      IntegerOrder<BitsOf<K>>>;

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

/// The key of an element that may have been written as another type of the same size.
template <class Order>
NDVIEW_INLINE typename Order::Key key_at(const Order& order, const typename Order::Key* element) {
  return order.key(bits_at(element));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/ranking/order.inl"
#include "ndview/simd/for_each_target.inl"
