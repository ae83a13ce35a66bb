// A stable sort by unsigned integer key, in linear time. It needs no vector layer.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <utility>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A cheap handle on an array: `key(i)` is what entry i sorts by, and `put(place, from, i)` copies
/// that entry of another.
template <class List>
concept KeyedList = requires(const List& list, index_t i) {
  { list.key(i) } -> std::unsigned_integral;
  list.put(i, list, i);
};

/// Sorts `count` entries, which `Count` can count, by rising key. They go back and forth between
/// the two lists; the one that they end in is returned.
template <std::integral Count, KeyedList List>
List radix_sorted(List from, List spare, index_t count) {
  constexpr int most_digit_bits = 9;
  decltype(from.key(0)) used = 0;
  for (index_t i = 0; i < count; ++i) used |= from.key(i);
  if (used == 0) return from;

  // Even digits, since a last one of a bit or two would queue every entry at the same few counters.
  const int bits = 64 - std::countl_zero(std::uint64_t{used});
  const auto digit_bits = static_cast<int>(divide_up(bits, divide_up(bits, most_digit_bits)));
  const unsigned mask = (1U << digit_bits) - 1;
  for (int shift = 0; shift < bits; shift += digit_bits) {
    Count next[1 << most_digit_bits] = {};
    for (index_t i = 0; i < count; ++i) ++next[from.key(i) >> shift & mask];
    Count start = 0;
    for (unsigned digit = 0; digit <= mask; ++digit) start += std::exchange(next[digit], start);
    for (index_t i = 0; i < count; ++i) spare.put(next[from.key(i) >> shift & mask]++, from, i);
    std::swap(from, spare);
  }
  return from;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
