// A stable sort by integer key in linear time. Stable, so that duplicates add up in storage order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "ndview/config.hpp"

namespace ndv::detail {

/// A unit's number in storage, and a key that is not negative.
template <class N>
struct Keyed {
  N key;
  N unit;
};

/// Sorts one list after another, keeping its scratch space between them.
template <class N>
class KeySorter {
 public:
  void operator()(Keyed<N>* items, index_t count) {
    index_t in_order = 1;
    while (in_order < count && items[in_order - 1].key <= items[in_order].key) ++in_order;
    if (in_order >= count) return;
    if (count <= most_for_insertion) {
      insert_from(in_order, items, count);
    } else {
      sort_by_digits(items, count);
    }
  }

 private:
  static constexpr index_t most_for_insertion = 32;
  static constexpr int most_digit_bits = 9;

  static void insert_from(index_t first, Keyed<N>* items, index_t count) {
    for (index_t next = first; next < count; ++next) {
      const Keyed<N> item = items[next];
      index_t place = next;
      for (; place > 0 && item.key < items[place - 1].key; --place) items[place] = items[place - 1];
      items[place] = item;
    }
  }

  void sort_by_digits(Keyed<N>* items, index_t count) {
    if (std::ssize(scratch_) < count) scratch_.resize(static_cast<std::size_t>(count));
    N used = 0;
    for (index_t i = 0; i < count; ++i) used |= items[i].key;
    const int bits = 64 - std::countl_zero(static_cast<std::uint64_t>(used));
    const auto digit_bits = static_cast<int>(divide_up(bits, divide_up(bits, most_digit_bits)));
    Keyed<N>* from = items;
    Keyed<N>* to = scratch_.data();
    for (int shift = 0; shift < bits; shift += digit_bits) {
      distribute(to, from, count, shift, (N{1} << digit_bits) - 1);
      std::swap(from, to);
    }
    if (from == items) return;
    for (index_t i = 0; i < count; ++i) items[i] = from[i];
  }

  static void distribute(Keyed<N>* to, const Keyed<N>* from, index_t count, int shift, N mask) {
    N next[1 << most_digit_bits] = {};
    for (index_t i = 0; i < count; ++i) ++next[from[i].key >> shift & mask];
    for (N digit = 0, start = 0; digit <= mask; ++digit) start += std::exchange(next[digit], start);
    for (index_t i = 0; i < count; ++i) to[next[from[i].key >> shift & mask]++] = from[i];
  }

  std::vector<Keyed<N>> scratch_;
};

}  // namespace ndv::detail
