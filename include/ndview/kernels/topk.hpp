// The kernels of top-k.
//
// A vector compare against a threshold admits the few elements that could be among the best k to a
// shortlist. The first threshold comes from the maxima of interleaved groups: k of those reach it,
// so k elements do, and sorted input admits no more than random input does. A shortlist that fills
// up is cut back to k, which raises the threshold. It stays in order of position, so ties need no
// comparing.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "ndview/kernels/order.hpp"

namespace ndv::detail {

/// The state of one lane's search, in arrays that the caller provides.
template <IntegerLane K>
struct Shortlist {
  /// Entries past the last one in use, for a vector or a 64-element word to spill into.
  static constexpr index_t padding = 128;

  /// The count at which the list is cut back.
  static constexpr index_t limit(index_t k) { return k + larger(k / 2, smaller(3 * k, 512)) + 16; }

  /// The entries that each array needs.
  static constexpr index_t size(index_t k) { return limit(k) + padding; }
  static constexpr index_t spare_size(index_t k) { return k + padding; }

  void restart() {
    count = 0;
    least = std::numeric_limits<K>::lowest();
    is_closed = false;
  }

  /// For when the list holds `k` keys that reach `bound`.
  void admit_only_above(K bound) {
    is_closed = bound == (std::numeric_limits<K>::max)();
    if (!is_closed && bound >= least) least = static_cast<K>(bound + 1);
  }

  index_t k;
  K* keys;
  index_t* positions;
  K* spare_keys;
  index_t* spare_positions;
  index_t count = 0;
  K least = std::numeric_limits<K>::lowest();  ///< the smallest key that is still admitted
  bool is_closed = false;                      ///< k keys are as large as a key can be
};

/// Sorts the `k` entries of a shortlist by falling key, keeping equals in order, and returns where
/// the positions ended up.
template <IntegerLane K>
NDVIEW_NOINLINE const index_t* radix_sorted(const Shortlist<K>& list) {
  K* keys[] = {list.keys, list.spare_keys};
  index_t* positions[] = {list.positions, list.spare_positions};
  int from = 0;
  for (int shift = 0; shift < 8 * bytes_of<K>; shift += 8) {
    const auto digit = [shift](K key) {
      return static_cast<std::uint8_t>((key ^ (std::numeric_limits<K>::max)()) >> shift);
    };
    index_t starts[256] = {};
    for (index_t i = 0; i < list.k; ++i) ++starts[digit(keys[from][i])];
    if (starts[digit(keys[from][0])] == list.k) continue;
    for (index_t total = 0; index_t & start : starts) {
      total += start;
      start = total - start;
    }
    for (index_t i = 0; i < list.k; ++i) {
      const index_t place = starts[digit(keys[from][i])]++;
      keys[1 - from][place] = keys[from][i];
      positions[1 - from][place] = positions[from][i];
    }
    from = 1 - from;
  }
  return positions[from];
}

}  // namespace ndv::detail

#define NDVIEW_PER_TARGET "ndview/kernels/topk.inl"
#include "ndview/simd/for_each_target.inl"
