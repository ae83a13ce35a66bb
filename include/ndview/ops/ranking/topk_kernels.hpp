// The kernels of top-k.
//
// A vector compare against a threshold admits the few elements that could be among the best k to a
// candidate list. The first threshold comes from the maxima of interleaved groups: k of those reach
// it, so k elements do, and sorted input admits no more than random input does. A candidate list
// that fills up is cut back to k, which raises the threshold. It stays in order of position, so
// ties need no comparing.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "ndview/engine/radix_sort.hpp"
#include "ndview/ops/ranking/order.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The state of one lane's search, in arrays that the caller provides.
template <VectorInteger K>
struct Candidates {
  /// Entries past the last one in use, for a vector or a 64-element word to spill into.
  static constexpr index_t padding = 128;

  /// The count at which the list is cut back.
  static constexpr index_t limit(index_t k) { return k + larger(k / 2, smaller(3 * k, 512)) + 16; }

  /// The longest list that is put in order by counting the larger keys, without a cut before.
  static constexpr index_t most_ranked = 255;

  /// Sorting needs room for `k + 1` more entries. They start here, past those that are left by
  /// then.
  static constexpr index_t spare_start(index_t k) { return larger(k, most_ranked); }

  /// The entries that each of the two arrays needs.
  static constexpr index_t size(index_t k) {
    return larger(limit(k), spare_start(k) + k) + padding;
  }

  void restart() {
    count = 0;
    least = lowest_value<K>;
    is_closed = false;
  }

  /// For when the list holds `k` keys that reach `bound`.
  void admit_only_above(K bound) {
    is_closed = bound == highest_value<K>;
    if (!is_closed && bound >= least) least = static_cast<K>(bound + 1);
  }

  index_t k;
  K* keys;
  index_t* positions;
  index_t count = 0;
  K least = lowest_value<K>;  ///< the smallest key that is still admitted
  bool is_closed = false;     ///< k keys are as large as a key can be
};

/// Entries of a candidate list, by how far each key lies below the largest. The best few keys are
/// close, so that has fewer digits than they do.
template <VectorInteger K>
struct ByShortfall {
  using Distance = std::make_unsigned_t<K>;

  [[nodiscard]] Distance key(index_t i) const {
    return static_cast<Distance>(static_cast<Distance>(largest) - static_cast<Distance>(keys[i]));
  }
  void put(index_t place, const ByShortfall& from, index_t i) const {
    keys[place] = from.keys[i];
    positions[place] = from.positions[i];
  }

  K* keys;
  index_t* positions;
  K largest;
};

/// Sorts the `k` entries of a candidate list by falling key, keeping equals in order, and returns
/// where the positions ended up.
template <VectorInteger K>
NDVIEW_NOINLINE const index_t* sorted_positions(const Candidates<K>& list) {
  K largest = list.keys[0];
  for (index_t i = 1; i < list.k; ++i) largest = list.keys[i] > largest ? list.keys[i] : largest;
  const index_t spare = list.spare_start(list.k);
  return radix_sorted<index_t, ByShortfall<K>>({list.keys, list.positions, largest},
                                               {list.keys + spare, list.positions + spare, largest},
                                               list.k)
      .positions;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/ranking/topk.inl"
#include "ndview/simd/for_each_target.inl"
