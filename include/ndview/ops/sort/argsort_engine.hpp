// The engine of argsort. Each element becomes a 64-bit entry, with its rank above its position, so
// that sorting the entries leaves elements that tie in the order of their positions.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <memory>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/radix_sort.hpp"
#include "ndview/ops/ranking/positions.hpp"
#include "ndview/ops/sort/lane_sorting.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// The longest lane of 8- or 16-bit elements for which a network is quicker than counting.
inline constexpr index_t most_uncounted = 64;

/// Entries, by the rank of an element as wide as `K`.
template <VectorInteger K>
struct ByRank {
  [[nodiscard]] unsigned key(index_t i) const {
    return static_cast<unsigned>((entries[i] >> (64 - 8 * sizeof(K))) - lowest_value<K>);
  }
  void put(index_t place, const ByRank& from, index_t i) const { entries[place] = from.entries[i]; }

  index_t* entries;
};

/// Orders lanes of one length and step, one after another.
template <VectorInteger K>
class LaneRanker {
 public:
  LaneRanker(const SortOrder<K>& order, index_t length, index_t step)
      : order_(order),
        length_(length),
        step_(step),
        position_bits_(64 - std::countl_zero(static_cast<std::uint64_t>(length))) {}

  /// Writes the positions that would sort `lane`.
  void write_positions(index_t* positions, const K* lane) {
    const index_t length = length_;
    const index_t mask = position_mask();
    const index_t* sorted = positions;
    make_entries(positions, length, lane, 0, [](index_t i) { return i; });
    if (sizeof(K) <= 2 && length > most_uncounted) {
      if (!spare_) spare_.reset(new index_t[static_cast<std::size_t>(length)]);
      sorted = radix_sorted<index_t, ByRank<K>>({positions}, {spare_.get()}, length).entries;
    } else {
      sort_entries(positions, length, lane, 0);
    }
    for (index_t i = 0; i < length; ++i) store_bits(positions + i, sorted[i] & mask);
  }

 private:
  static constexpr int rank_bits = 8 * sizeof(K);

  [[nodiscard]] index_t position_mask() const {
    return static_cast<index_t>((std::uint64_t{1} << position_bits_) - 1);
  }

  /// Entry i gets `position_of(i)`, and as much of its rank as fits, past the `known` leading bits.
  template <std::invocable<index_t> PositionOf>
  NDVIEW_INLINE void make_entries(index_t* entries, index_t count, const K* lane, int known,
                                  PositionOf position_of) const {
    const SortOrder<K> order = order_;
    const index_t step = step_;
    const index_t mask = position_mask();
    // Only the first bit of a rank is a sign.
    const index_t sign = known == 0 ? 0 : lowest_value<index_t>;
    for (index_t i = 0; i < count; ++i) {
      const index_t position = position_of(i);
      const auto rank = index_t{order.rank(bits_at(lane + position * step))};
      store_bits(entries + i, (((rank << (64 - rank_bits + known)) ^ sign) & ~mask) | position);
    }
  }

  /// Sorts entries whose ranks agree in their `known` leading bits.
  void sort_entries(index_t* entries, index_t count, const K* lane, int known) const {
    sort_keys(kernels_, entries, count);
    known += 64 - position_bits_;
    if (known >= rank_bits) return;
    // The ranks did not fit, so the rest of them decides within each run that ties so far.
    const index_t mask = position_mask();
    for (index_t first = 0, end = 1; end < count; first = end++) {
      while (end < count && ((entries[end] ^ entries[first]) & ~mask) == 0) ++end;
      if (end - first == 1) continue;
      index_t* const run = entries + first;
      make_entries(run, end - first, lane, known, [=](index_t i) { return run[i] & mask; });
      sort_entries(run, end - first, lane, known);
    }
  }

  SortOrder<K> order_;
  index_t length_;
  index_t step_;
  int position_bits_;
  KeyKernels<index_t> kernels_ = key_kernels<index_t>();
  std::unique_ptr<index_t[]> spare_;
};

template <VectorInteger K>
void run_argsort(const AxisCall& call, SortOrder<K> order) {
  for_each_panel(call, [&](const AxisPanel& panel) {
    const index_t length = panel.shape.length;
    const Panel<const K> in = panel.in.as<const K>();
    const bool is_direct =
        call.indices.element_bytes == bytes_of<index_t> && panel.indices.steps.axis == 1;
    LaneRanker<K> ranker(order, length, in.steps.axis);
    KeyBuffer<index_t> buffer(length);
    for_each_lane(panel.shape, [&](index_t /*lane*/, index_t block, index_t column) {
      const ErasedPanel out = panel.indices.from(block, 0, column);
      index_t* const positions = is_direct ? out.as<index_t>().data : buffer.data();
      ranker.write_positions(positions, in.at(block, 0, column));
      if (!is_direct) store_lane_of_positions(out, length, positions);
    });
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
