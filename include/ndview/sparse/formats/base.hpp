// What the four sparse views have in common.
#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "ndview/core/view/tensor.hpp"
#include "ndview/sparse/formats/entries.hpp"
#include "ndview/sparse/formats/key_sorter.hpp"
#include "ndview/sparse/formats/validate.hpp"

namespace ndv {

namespace detail::inline NDVIEW_BUILD {

/// The element type of a view, tensor or container.
template <class Array>
using array_element_t = typename decltype(TensorView(std::declval<Array&>()))::element_type;

template <class Array>
using array_index_t = std::remove_const_t<array_element_t<Array>>;

template <class Int>
bool has_duplicates(const Pattern<Int>& pattern) {
  if (pattern.order != Order::unsorted) return pattern.order == Order::sorted;
  using N = dependent_t<index_t, Int>;
  const Shape weights = row_major_weights(pattern.grid);
  std::vector<Keyed<N>> places;
  places.reserve(static_cast<std::size_t>(pattern.count));
  pattern.project({weights, weights}, [&](index_t unit, index_t flat, index_t /*again*/) {
    places.push_back({flat, unit});
  });
  KeySorter<N>()(places.data(), pattern.count);
  for (std::size_t i = 1; i < places.size(); ++i) {
    if (places[i].key == places[i - 1].key) return true;
  }
  return false;
}

struct SparseAccess;

}  // namespace detail::inline NDVIEW_BUILD

namespace detail::adl_barrier::inline NDVIEW_BUILD {

/// The parameter type of an array that a sparse view borrows: a view, a tensor or a container.
template <class T>
struct Borrowed {
  template <std::convertible_to<TensorView<T>> Array>
  Borrowed(Array&& array) : view(std::forward<Array>(array)) {
    static_assert(!TemporaryOwner<Array>,
                  "a sparse view of a temporary Tensor would dangle: name the Tensor, start from "
                  "its view(), or make the owning Coo, Csr, Block or Bsr");
  }

  TensorView<T> view;
};

/// What the sparse views of every format can do.
template <SparseFormat Format, class T, class Int>
class SparseBase {
  static constexpr bool has_blocks = Format == SparseFormat::block || Format == SparseFormat::bsr;

 public:
  /// `T`, which is const if the values are read-only.
  using element_type = T;
  /// `T` without its const.
  using value_type = std::remove_const_t<T>;
  /// The integer type of the index arrays.
  using index_type = Int;

  SparseBase(Access /*key*/, const Stored<T, Int>& stored) noexcept : stored_(stored) {}

  /// Adds const to the values.
  template <ViewableAs<T> U>
  SparseBase(const SparseBase<Format, U, Int>& other) noexcept
      : stored_{other.stored_.pattern, other.stored_.values} {}

  /// The storage format.
  [[nodiscard]] static constexpr SparseFormat format() noexcept { return Format; }

  /// The element type.
  [[nodiscard]] static constexpr DType dtype() noexcept { return dtype_of<T>; }

  /// The dense shape.
  [[nodiscard]] const Shape& shape() const& noexcept { return pattern().shape; }
  /// A temporary returns a copy.
  [[nodiscard]] Shape shape() const&& noexcept { return pattern().shape; }

  /// The number of axes.
  [[nodiscard]] int rank() const noexcept { return shape().rank(); }

  /// The extent of one axis.
  [[nodiscard]] index_t extent(Index axis) const {
    return shape()[checked_axis("extent", shape(), axis)];
  }

  /// The number of elements, stored or not.
  [[nodiscard]] index_t size() const noexcept { return element_count(shape()); }

  /// The number of stored values, counting duplicates, stored zeros and all of every block.
  [[nodiscard]] index_t nnz() const noexcept { return pattern().count * pattern().unit_size(); }

  /// The height and width of a block.
  [[nodiscard]] Shape block_shape() const
    requires has_blocks
  {
    return {pattern().height, pattern().width};
  }

  /// The number of stored blocks.
  [[nodiscard]] index_t block_count() const noexcept
    requires has_blocks
  {
    return pattern().count;
  }

  /// Whether the entries, or blocks, are stored in row-major order.
  [[nodiscard]] bool is_sorted() const noexcept { return pattern().order != Order::unsorted; }

  /// Whether they are sorted and free of duplicates.
  [[nodiscard]] bool is_coalesced() const noexcept { return pattern().order == Order::coalesced; }

  /// Whether a place is stored twice. Unless the tensor is sorted, this sorts a copy of its
  /// indices.
  [[nodiscard]] bool has_duplicates() const { return detail::has_duplicates(pattern()); }

  /// The stored values: [nnz], or [block_count, height, width].
  [[nodiscard]] NDVIEW_INLINE auto values() const& {
    if constexpr (has_blocks) {
      return stored_.blocks();
    } else {
      return array_view<1>(stored_.values.data, {pattern().count}, {stored_.values.unit_stride});
    }
  }

  /// The value at one index for each axis: the sum of what is stored there, or 0. Always checked,
  /// and a negative index counts from the end. A binary search if the tensor is sorted.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] value_type at(const Indices&... indices) const {
    return value_at(stored_, Shape{Index(indices)...});
  }
  /// `at`, with the indices in a list.
  [[nodiscard]] value_type at(const Shape& index) const { return value_at(stored_, index); }

  /// A range of a `SparseEntry` for each stored value, in storage order.
  [[nodiscard]] Entries<Format, T, Int> entries() const { return {stored_, nullptr}; }

 protected:
  [[nodiscard]] const Pattern<Int>& pattern() const noexcept { return stored_.pattern; }

  [[nodiscard]] NDVIEW_INLINE TensorView<const Int, 1> offset_array() const {
    return array_view<1>(pattern().offsets, {pattern().grid[0] + 1}, {pattern().offset_stride});
  }
  [[nodiscard]] NDVIEW_INLINE TensorView<const Int, 1> index_array() const {
    return array_view<1>(pattern().indices, {pattern().count}, {pattern().unit_stride});
  }
  [[nodiscard]] NDVIEW_INLINE TensorView<const Int, 2> coordinate_array() const {
    return array_view<2>(pattern().indices, {pattern().count, rank()},
                         {pattern().unit_stride, pattern().axis_stride});
  }

  Stored<T, Int> stored_;

 private:
  friend SparseAccess;
  template <SparseFormat, class, class>
  friend class SparseBase;
};

}  // namespace detail::adl_barrier::inline NDVIEW_BUILD

namespace detail::inline NDVIEW_BUILD {

struct SparseAccess {
  template <SparseFormat Format, class T, class Int>
  static Stored<const T, Int> stored(const adl_barrier::SparseBase<Format, T, Int>& s) {
    return {s.stored_.pattern, s.stored_.values};
  }
};

/// Any of the four sparse views, or an owning form.
template <class S>
concept Sparse = requires(const S& s) { SparseAccess::stored(s); };

/// What is the same for every format and constness, so that an operation is compiled once for all.
template <Sparse S>
Stored<const typename S::value_type, typename S::index_type> stored_of(const S& s) {
  return SparseAccess::stored(s);
}

/// The transpose of a tensor that is addressed by coordinates, over the same arrays.
template <class T, class Int>
Stored<T, Int> transposed(Stored<T, Int> stored) {
  Pattern<Int>& pattern = stored.pattern;
  const int last = pattern.shape.rank() - 1;
  if (last <= 0) return stored;
  if (pattern.addressing == Addressing::linear) {
    fail(ErrorKind::layout, "transpose",
         {"the linear indices of shape ", pattern.shape,
          " cannot be transposed in place; to_coo gives coordinates"});
  }
  for (int axis = 0; axis < last - axis; ++axis) {
    std::swap(pattern.shape[axis], pattern.shape[last - axis]);
    std::swap(pattern.grid[axis], pattern.grid[last - axis]);
  }
  std::swap(pattern.height, pattern.width);
  std::swap(stored.values.row_stride, stored.values.column_stride);
  pattern.indices += last * pattern.axis_stride;
  pattern.axis_stride = -pattern.axis_stride;
  pattern.order = order_of(pattern);
  return stored;
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
