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

/// Holds all it needs, so it stays valid for as long as the arrays do. Knowing the format lets the
/// compiler keep an entry's index in registers.
template <SparseFormat Format, class T, class Int>
class EntryIterator {
  static constexpr bool has_blocks = Format == SparseFormat::block || Format == SparseFormat::bsr;
  static constexpr bool is_compressed = Format == SparseFormat::csr || Format == SparseFormat::bsr;

 public:
  using value_type = SparseEntry<T>;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;

  EntryIterator() = default;
  NDVIEW_INLINE EntryIterator(const Stored<T, Int>& stored, index_t unit)
      : stored_(stored), unit_(unit) {
    find_run();
  }

  NDVIEW_INLINE SparseEntry<T> operator*() const {
    const Pattern<Int>& pattern = stored_.pattern;
    if constexpr (Format == SparseFormat::coo) {
      return {pattern.place(unit_), stored_.values(unit_)};
    } else {
      const index_t row = is_compressed ? grid_row_ : pattern.index(unit_, 0);
      const index_t column = pattern.index(unit_, is_compressed ? 0 : 1);
      if constexpr (!has_blocks) return {{row, column}, stored_.values(unit_)};
      return {{row * pattern.height + row_, column * pattern.width + column_},
              stored_.values(unit_, row_, column_)};
    }
  }

  NDVIEW_INLINE EntryIterator& operator++() {
    if constexpr (has_blocks) {
      if (++column_ < stored_.pattern.width) return *this;
      column_ = 0;
      if (++row_ < stored_.pattern.height) return *this;
      row_ = 0;
    }
    if (++unit_ == run_end_) [[unlikely]]
      find_run();
    return *this;
  }

  EntryIterator operator++(int) {
    EntryIterator before = *this;
    ++*this;
    return before;
  }

  NDVIEW_INLINE friend bool operator==(const EntryIterator& a, const EntryIterator& b) {
    if (a.is_at_end_ || b.is_at_end_) return a.is_at_end_ == b.is_at_end_;
    return a.unit_ == b.unit_ && a.row_ == b.row_ && a.column_ == b.column_;
  }

 private:
  /// Only this can reach the end, so most steps make one comparison.
  NDVIEW_INLINE void find_run() {
    run_end_ = stored_.pattern.count;
    is_at_end_ = unit_ == run_end_;
    if constexpr (is_compressed) {
      if (is_at_end_) return;
      while ((run_end_ = stored_.pattern.offset(grid_row_ + 1)) <= unit_) ++grid_row_;
    }
  }

  Stored<T, Int> stored_;
  bool is_at_end_ = true;
  index_t unit_ = 0;
  index_t grid_row_ = 0;
  index_t run_end_ = 0;  ///< the first unit after a compressed row, or else after them all
  index_t row_ = 0;
  index_t column_ = 0;
};

/// What `entries` returns. It shares the arrays of an owning tensor.
template <SparseFormat Format, class T, class Int>
class Entries : public std::ranges::view_base {
 public:
  Entries() = default;
  Entries(const Stored<T, Int>& stored, Owner owner) : stored_(stored), owner_(std::move(owner)) {}

  [[nodiscard]] NDVIEW_INLINE EntryIterator<Format, T, Int> begin() const { return {stored_, 0}; }
  [[nodiscard]] NDVIEW_INLINE EntryIterator<Format, T, Int> end() const {
    return {stored_, stored_.pattern.count};
  }
  [[nodiscard]] std::ptrdiff_t size() const {
    return static_cast<std::ptrdiff_t>(stored_.pattern.count * stored_.pattern.unit_size());
  }

 private:
  Stored<T, Int> stored_;
  Owner owner_;
};

}  // namespace detail::adl_barrier::inline NDVIEW_BUILD
}  // namespace ndv
