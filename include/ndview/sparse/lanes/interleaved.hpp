// Lanes whose entries are interleaved in storage, as a CSR matrix's columns are. Keeping a total
// for each while the entries pass is several times faster than moving each lane's entries together.
#pragma once

#include "ndview/sparse/formats/stored.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Whether the lanes along `axis` are such, and each gets its elements once and in order.
template <class Int>
bool has_interleaved_lanes(const Pattern<Int>& pattern, int axis) {
  return axis < pattern.shape.rank() - 1 && pattern.unit_size() == 1 &&
         pattern.order == Order::coalesced;
}

/// Calls `body(unit, lane)` for each entry, in storage order.
template <class Int, std::invocable<index_t, index_t> Body>
void for_each_in_lane(const Pattern<Int>& pattern, int axis, Body body) {
  pattern.project(to_lanes(pattern.shape, axis),
                  [body](index_t unit, index_t lane, index_t /*position*/) { body(unit, lane); });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
