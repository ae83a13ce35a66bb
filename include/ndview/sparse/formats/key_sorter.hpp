// A stable sort by integer key in linear time. Stable, so that duplicates add up in storage order.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "ndview/engine/radix_sort.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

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

  struct Items {
    [[nodiscard]] auto key(index_t i) const {
      return static_cast<std::make_unsigned_t<N>>(at[i].key);
    }
    void put(index_t place, const Items& from, index_t i) const { at[place] = from.at[i]; }

    Keyed<N>* at;
  };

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
    const Keyed<N>* const sorted = radix_sorted<N, Items>({items}, {scratch_.data()}, count).at;
    if (sorted == items) return;
    for (index_t i = 0; i < count; ++i) items[i] = sorted[i];
  }

  std::vector<Keyed<N>> scratch_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
