// One random-access iterator for the three ways to walk a view: first axis, lanes and elements.
#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <ranges>
#include <type_traits>
#include <utility>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/view/strided.hpp"

namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD {

/// The offsets along one axis.
class AxisCursor {
 public:
  AxisCursor() = default;
  explicit AxisCursor(index_t stride) : stride_(stride) {}

  [[nodiscard]] NDVIEW_INLINE index_t offset(index_t position) const { return position * stride_; }
  NDVIEW_INLINE void step_to(index_t /*position*/) {}
  NDVIEW_INLINE void jump_to(index_t /*position*/) {}

 private:
  index_t stride_ = 0;
};

/// The offsets of a whole layout in row-major order. Its two innermost loops, along a run and over
/// the runs of a plane, cost no division.
class FlatCursor {
 public:
  FlatCursor() = default;

  explicit FlatCursor(const Layout& layout) {
    if (layout.size() == 0) return;
    planes_ = loops_over(layout);
    elements_ = planes_.pop();
    runs_ = planes_.pop();
    size_ = layout.size();
    run_end_ = elements_.extent;
    plane_end_ = elements_.extent * runs_.extent;
  }

  [[nodiscard]] NDVIEW_INLINE index_t offset(index_t /*position*/) const { return offset_; }

  NDVIEW_INLINE void step_to(index_t position) {
    if (position < run_end_) [[likely]] {
      offset_ += elements_.stride.of[0];
    } else if (position < plane_end_) {
      run_end_ += elements_.extent;
      offset_ = run_offset_ += runs_.stride.of[0];
    } else {
      jump_to(position);
    }
  }

  NDVIEW_INLINE void jump_to(index_t position) {
    if (position < 0 || position >= size_) return;
    if (position >= run_end_ || position < run_end_ - elements_.extent) {
      const index_t run = position / elements_.extent;
      const index_t plane = run / runs_.extent;
      run_end_ = (run + 1) * elements_.extent;
      plane_end_ = (plane + 1) * runs_.extent * elements_.extent;
      run_offset_ = planes_.offsets_at(plane).of[0] + run % runs_.extent * runs_.stride.of[0];
    }
    offset_ = run_offset_ + (position - (run_end_ - elements_.extent)) * elements_.stride.of[0];
  }

 private:
  LoopNest<1> planes_;
  Loop<1> runs_;
  Loop<1> elements_;
  index_t size_ = 0;
  index_t plane_end_ = 0;
  index_t run_end_ = 0;
  index_t run_offset_ = 0;
  index_t offset_ = 0;
};

/// Turns an offset into the element there.
template <class T>
struct ElementAt {
  T* origin = nullptr;

  NDVIEW_INLINE T& operator()(index_t offset) const { return origin[offset]; }
};

/// Turns an offset into the subview there. The subview is const, so that algorithms which move
/// elements, and would only rebind views, do not compile. `std::permutable` has to answer no rather
/// than assert, so the advice is a name that the compiler's message will show.
template <class View, class Pointer,
          class Advice = struct to_reorder_elements_pass_flat_or_use_sort_into>
struct SubviewAt {
  Pointer origin = {};
  Layout layout;

  NDVIEW_INLINE const View operator()(index_t offset) const {
    return Access::make<View>(Trailing<0>{layout}, origin + offset);
  }
};

/// Holds all it needs, so it stays valid for as long as the data does.
template <class Cursor, class Yield>
class Iterator {
 public:
  using reference = decltype(std::declval<const Yield&>()(0));
  using value_type = std::remove_cvref_t<reference>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  Iterator() = default;
  NDVIEW_INLINE Iterator(const Cursor& cursor, const Yield& yield)
      : cursor_(cursor), yield_(yield) {}

  NDVIEW_INLINE reference operator*() const { return yield_(cursor_.offset(position_)); }
  reference operator[](difference_type distance) const { return *(*this + distance); }

  auto operator->() const {
    if constexpr (std::is_reference_v<reference>) {
      return &**this;
    } else {
      return Arrow{**this};
    }
  }

  NDVIEW_INLINE Iterator& operator++() {
    cursor_.step_to(++position_);
    return *this;
  }
  NDVIEW_INLINE Iterator& operator+=(difference_type distance) {
    cursor_.jump_to(position_ += distance);
    return *this;
  }
  Iterator& operator--() { return *this += -1; }
  Iterator& operator-=(difference_type distance) { return *this += -distance; }
  Iterator operator++(int) { return std::exchange(*this, *this + 1); }
  Iterator operator--(int) { return std::exchange(*this, *this - 1); }

  NDVIEW_INLINE friend Iterator operator+(Iterator it, difference_type n) { return it += n; }
  friend Iterator operator+(difference_type n, Iterator it) { return it += n; }
  friend Iterator operator-(Iterator it, difference_type n) { return it -= n; }
  friend difference_type operator-(const Iterator& a, const Iterator& b) {
    return static_cast<difference_type>(a.position_ - b.position_);
  }
  NDVIEW_INLINE friend bool operator==(const Iterator& a, const Iterator& b) {
    return a.position_ == b.position_;
  }
  friend std::strong_ordering operator<=>(const Iterator& a, const Iterator& b) {
    return a.position_ <=> b.position_;
  }

 private:
  struct Arrow {
    value_type view;
    const value_type* operator->() const { return &view; }
  };

  Cursor cursor_;
  Yield yield_;
  index_t position_ = 0;
};

struct NoOwner {};

/// The range that `flat` and `lanes` return. `Owner` keeps a tensor's buffer alive. Not built on
/// `view_interface`, which Clang 14 cannot compile from libstdc++.
template <class Yield, class Owner = NoOwner>
class Walk : public std::ranges::view_base {
 public:
  using iterator = Iterator<FlatCursor, Yield>;
  using const_iterator = iterator;
  using value_type = typename iterator::value_type;

  Walk() = default;
  Walk(const Layout& layout, const Yield& yield)
      : first_(FlatCursor(layout), yield), size_(static_cast<std::ptrdiff_t>(layout.size())) {}
  Walk(const Walk<Yield>& borrowed, Owner owner)
      : first_(borrowed.begin()), size_(borrowed.size()), owner_(std::move(owner)) {}

  [[nodiscard]] iterator begin() const { return first_; }
  [[nodiscard]] iterator end() const { return first_ + size_; }
  [[nodiscard]] std::ptrdiff_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// Checked, and counts from the end if negative, as a view's does.
  typename iterator::reference operator[](index_t position) const {
    return first_[static_cast<std::ptrdiff_t>(checked_index("operator[]", {size_}, 0, position))];
  }

 private:
  iterator first_;
  std::ptrdiff_t size_ = 0;
  Owner owner_;
};

}  // namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD

template <class Yield>
inline constexpr bool std::ranges::enable_borrowed_range<ndv::detail::adl_barrier::Walk<Yield>> =
    true;
