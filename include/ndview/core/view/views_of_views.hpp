// The views of a view, written once for TensorView, Tensor, AnyView and AnyTensor.
#pragma once

#include <array>
#include <string_view>

#include "ndview/core/layout/slice.hpp"
#include "ndview/core/view/strided.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/core/layout/slice_parser.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

/// Writes up to `most_slice_items` items, and returns how many.
std::size_t parse_slice(std::string_view text, SliceItem* items);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD {

/// The views of a view, added to `Base`. None copies an element or allocates, and each has the kind
/// of `Self`: a view gives a view, and a tensor gives a tensor that shares its buffer. A static
/// rank stays static wherever the result's follows from it.
///
/// `Self` provides `with_layout<Rank>(Relayout)`, `as_const()` and `element_bytes()`.
template <class Self, class Base, int Rank>
class ViewsOfViews : public Base {
  static constexpr int one_fewer = Rank > 0 ? Rank - 1 : dynamic_rank;
  static constexpr int one_more = Rank >= 0 && Rank < max_rank ? Rank + 1 : dynamic_rank;

 public:
  /// The extents, for `auto [height, width] = x.extents<2>()`. An error unless the rank is `Count`.
  template <int Count>
  [[nodiscard]] auto extents() const {
    static_assert(Count >= 0 && Count <= max_rank && (Rank == dynamic_rank || Count == Rank),
                  "extents<N>() takes the number of axes that the view has");
    check_rank("extents", this->layout_.shape, Count);
    std::array<index_t, static_cast<std::size_t>(Count)> all = {};
    for (int axis = 0; axis < Count; ++axis) all.data()[axis] = this->layout_.extent(axis);
    return all;
  }

  // Refuses NumPy's advanced indexing. `Index` does that for the arrays which convert to it.
  template <std::ranges::range Array>
    requires(!std::convertible_to<const Array&, Index> && requires { typename Array::value_type; })
  Self operator[](const Array& /*unused*/) const {
    refuse_array_as_index<typename Array::value_type>();
    return self();
  }

  // C++ would take `t["1:"]` of a view of integers as `"1:"[t]`.
  template <std::same_as<char> Char, std::size_t Length>
  Self operator[](const Char (& /*unused*/)[Length]) const {
    static_assert(never<Self, Char[Length]>, "text is not an index: write slice(\"1:\")");
    return self();
  }

  /// NumPy's basic indexing, from indices, `range`s, `newaxis` and `ellipsis`.
  template <SliceArgument... Items>
  [[nodiscard]] auto slice(const Items&... items) const {
    const std::array<SliceItem, sizeof...(Items)> list{to_slice_item(items)...};
    return as_self<dynamic_rank>(sliced(this->layout_, list));
  }

  /// NumPy's basic indexing, from text such as "0, :, 1:-1, ::-1, None, ...".
  [[nodiscard]] auto slice(std::string_view text) const {
    SliceItem items[most_slice_items];
    return as_self<dynamic_rank>(sliced(this->layout_, {items, parse_slice(text, items)}));
  }

  /// Applies a `range` to one axis, which may be chosen at run time.
  [[nodiscard]] auto slice_axis(Index axis, const range& part) const {
    SliceItem items[max_rank];
    items[checked_axis("slice_axis", this->layout_.shape, axis)] = part;
    return as_self<Rank>(sliced(this->layout_, {items, this->layout_.shape.size()}));
  }

  /// Position `index` of `axis`, with that axis dropped.
  [[nodiscard]] auto select(Index axis, Index index) const {
    return as_self<one_fewer>(selected(this->layout_, axis, index));
  }

  /// `length` positions of `axis`, from `start`. Unlike a slice it does not clamp: all must exist.
  [[nodiscard]] auto narrow(Index axis, Index start, Index length) const {
    return as_self<Rank>(narrowed(this->layout_, axis, start, length));
  }

  /// The same elements in another shape, one extent of which may be -1. An error where that would
  /// need a copy.
  [[nodiscard]] auto reshape(const Shape& shape) const {
    return as_self<dynamic_rank>(reshaped("reshape", this->layout_, shape, self().element_bytes()));
  }

  /// The same elements along one axis. An error where that would need a copy.
  [[nodiscard]] auto flatten() const {
    return as_self<(Rank == dynamic_rank ? dynamic_rank : 1)>(
        reshaped("flatten", this->layout_, {this->size()}, self().element_bytes()));
  }

  /// The axes in reverse order.
  [[nodiscard]] auto transpose() const { return as_self<Rank>(transposed(this->layout_)); }

  /// Axis `i` of the result is axis `axes[i]` of this.
  [[nodiscard]] auto permute(const Shape& axes) const {
    return as_self<Rank>(permuted(this->layout_, axes));
  }

  /// Two axes exchanged.
  [[nodiscard]] auto swap_axes(Index first, Index second) const {
    return as_self<Rank>(with_axes_swapped(this->layout_, first, second));
  }

  /// Without any axis of extent 1.
  [[nodiscard]] auto squeeze() const { return as_self<dynamic_rank>(squeezed(this->layout_)); }

  /// Without `axis`, whose extent must be 1.
  [[nodiscard]] auto squeeze(Index axis) const {
    return as_self<one_fewer>(squeezed(this->layout_, axis));
  }

  /// With a new axis of extent 1, which is axis `axis` of the result.
  [[nodiscard]] auto unsqueeze(Index axis) const {
    return as_self<one_more>(unsqueezed("unsqueeze", this->layout_, axis));
  }

  /// With `axis` running backwards.
  [[nodiscard]] auto flip(Index axis) const { return as_self<Rank>(flipped(this->layout_, axis)); }

  /// Repeated to `shape` by NumPy's rules. Read-only, because its elements share memory.
  [[nodiscard]] auto broadcast_to(const Shape& shape) const {
    return as_self<dynamic_rank>(
               broadcast("broadcast_to", this->layout_, shape, self().element_bytes()))
        .as_const();
  }

  /// The diagonal of two axes, `offset` above the main one, as a new last axis.
  [[nodiscard]] auto diagonal(Index offset = 0, Index axis1 = 0, Index axis2 = 1) const {
    return as_self<one_fewer>(diagonal_of(this->layout_, offset, axis1, axis2));
  }

  /// Any layout, starting `offset` elements past `data()`, that stays between this view's lowest
  /// and highest elements.
  [[nodiscard]] auto as_strided(const Shape& shape, const Shape& strides, Index offset = 0) const {
    return as_self<dynamic_rank>(
        restrided(this->layout_, shape, strides, offset, self().element_bytes()));
  }

 protected:
  template <class... Arguments>
  NDVIEW_INLINE ViewsOfViews(Access /*unused*/, const Arguments&... base) noexcept
      : Base(base...) {}

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }

  template <int NewRank>
  auto as_self(const Relayout& relayout) const {
    return self().template with_layout<NewRank>(relayout);
  }
};

}  // namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD
