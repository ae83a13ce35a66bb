// The range of a sparse tensor's stored entries.
#pragma once

#include <cstddef>
#include <iterator>
#include <ranges>
#include <utility>

#include "ndview/core/view/tensor.hpp"
#include "ndview/sparse/formats/stored.hpp"

namespace ndv {

/// One stored entry: `for (auto [index, value] : s.entries())`.
template <class T>
struct SparseEntry {
  Shape index;  ///< one coordinate for each axis
  T& value;     ///< the element of the values array
};

namespace detail::adl_barrier::inline NDVIEW_BUILD {

/// Holds all it needs, so it stays valid for as long as the arrays do.
template <class T, class Int>
class EntryIterator {
 public:
  using value_type = SparseEntry<T>;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;

  EntryIterator() = default;
  EntryIterator(const Stored<T, Int>& stored, index_t unit) : stored_(stored), unit_(unit) {
    find_grid_row();
  }

  SparseEntry<T> operator*() const {
    const Pattern<Int>& pattern = stored_.pattern;
    Shape index = pattern.place(unit_, grid_row_);
    if (pattern.unit_size() > 1) {
      index = {index[0] * pattern.height + row_, index[1] * pattern.width + column_};
    }
    return {index, stored_.values(unit_, row_, column_)};
  }

  EntryIterator& operator++() {
    if (++column_ < stored_.pattern.width) return *this;
    column_ = 0;
    if (++row_ < stored_.pattern.height) return *this;
    row_ = 0;
    ++unit_;
    find_grid_row();
    return *this;
  }

  EntryIterator operator++(int) {
    EntryIterator before = *this;
    ++*this;
    return before;
  }

  friend bool operator==(const EntryIterator& a, const EntryIterator& b) {
    return a.unit_ == b.unit_ && a.row_ == b.row_ && a.column_ == b.column_;
  }

 private:
  void find_grid_row() {
    const Pattern<Int>& pattern = stored_.pattern;
    if (!pattern.is_compressed() || unit_ == pattern.count) return;
    while (pattern.offset(grid_row_ + 1) <= unit_) ++grid_row_;
  }

  Stored<T, Int> stored_;
  index_t unit_ = 0;
  index_t grid_row_ = 0;
  index_t row_ = 0;
  index_t column_ = 0;
};

/// What `entries` returns. It shares the arrays of an owning tensor.
template <class T, class Int>
class Entries : public std::ranges::view_base {
 public:
  Entries() = default;
  Entries(const Stored<T, Int>& stored, Owner owner) : stored_(stored), owner_(std::move(owner)) {}

  [[nodiscard]] EntryIterator<T, Int> begin() const { return {stored_, 0}; }
  [[nodiscard]] EntryIterator<T, Int> end() const { return {stored_, stored_.pattern.count}; }
  [[nodiscard]] std::ptrdiff_t size() const {
    return static_cast<std::ptrdiff_t>(stored_.pattern.count * stored_.pattern.unit_size());
  }

 private:
  Stored<T, Int> stored_;
  Owner owner_;
};

}  // namespace detail::adl_barrier::inline NDVIEW_BUILD
}  // namespace ndv
