// The order that sort uses. Unlike those of order.hpp it gives each bit pattern a key of its own,
// so the keys can be sorted in the elements' place and turned back into them.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "ndview/core/config.hpp"
#include "ndview/core/dtype/dtype.hpp"
#include "ndview/simd/element_types.hpp"

namespace ndv::detail {

/// Maps the bits of any real type as wide as `K` to keys, which are to be put in ascending order.
/// As it stands, it is the ascending order of `K` itself.
template <VectorInteger K>
struct SortOrder {
  /// The bits from here to -1 are negative floats, whose values fall as their bits rise.
  K first_mirrored = 0;
  /// What is subtracted next, so that negative NaNs, or large unsigned integers, wrap to the top.
  K offset = 0;
  /// All ones for descending.
  K flip = 0;
  /// Whether there is a -0, and more than one NaN: elements that tie although their bits differ.
  bool has_ties = false;

  [[nodiscard]] NDVIEW_INLINE K key(K bits) const { return wrapped(ascending(bits) ^ flip); }

  [[nodiscard]] NDVIEW_INLINE K bits(K key) const { return mirrored(sum(key ^ flip, offset)); }

  /// `key`, but the same for all the elements that tie.
  [[nodiscard]] NDVIEW_INLINE K rank(K bits) const {
    auto place = index_t{ascending(bits)};
    if (has_ties) place = smaller(place + (bits == negative_zero), first_nan());
    return wrapped(place ^ flip);
  }

  /// Whether `key` is that of a NaN, in an order that `has_ties`.
  [[nodiscard]] NDVIEW_INLINE bool is_nan_key(K key) const { return (key ^ flip) >= first_nan(); }

  static constexpr K negative_zero = lowest_value<K>;

 private:
  NDVIEW_INLINE static K wrapped(index_t value) { return static_cast<K>(value); }

  NDVIEW_INLINE static K sum(index_t a, index_t b) {
    return static_cast<K>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  }

  /// A mask, since a branch on the sign would be mispredicted.
  [[nodiscard]] NDVIEW_INLINE K mirrored(K bits) const {
    if (first_mirrored == 0) return bits;
    const index_t mask = -index_t{(bits < 0) & (bits >= first_mirrored)};
    return sum(bits ^ mask, first_mirrored & mask);
  }

  [[nodiscard]] NDVIEW_INLINE K ascending(K bits) const {
    return wrapped(~sum(~mirrored(bits), offset));
  }

  /// There are `offset` NaNs of each sign.
  [[nodiscard]] NDVIEW_INLINE index_t first_nan() const {
    return highest_value<K> - 2 * index_t{offset} + 1;
  }
};

inline namespace NDVIEW_BUILD {

template <Real T>
constexpr SortOrder<BitsOf<T>> sort_order(bool descending = false) {
  using K = BitsOf<T>;
  using Limits = std::numeric_limits<T>;
  constexpr K sign = lowest_value<K>;
  const K flip = descending ? -1 : 0;
  if constexpr (std::integral<T>) {
    return {.offset = Limits::is_signed ? K{0} : sign, .flip = flip};
  } else if constexpr (bit_cast<K>(Limits::quiet_NaN()) == sign) {
    // The one NaN has the bits that -0 has in other formats.
    return {.first_mirrored = sign + 1, .offset = 1, .flip = flip};
  } else {
    constexpr K nans = ~sign - bit_cast<K>((Limits::max)()) - Limits::has_infinity;
    return {.first_mirrored = sign, .offset = nans, .flip = flip, .has_ties = true};
  }
}

/// An integer that has the order of `value`: -0 ties with +0, and every NaN ranks above +inf. It
/// comes from the bits, so -ffast-math takes no subnormal for 0.
template <Real T>
NDVIEW_INLINE index_t rank_of(T value) {
  constexpr SortOrder<BitsOf<T>> order = sort_order<T>();
  return order.rank(bit_cast<BitsOf<T>>(value));
}

template <VectorInteger K>
NDVIEW_INLINE void store_bits(K* element, K bits) {
  std::memcpy(element, &bits, sizeof bits);
}

}  // namespace NDVIEW_BUILD
}  // namespace ndv::detail
