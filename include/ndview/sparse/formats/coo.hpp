// CooView and Coo: a list of places and values, of any rank.
#pragma once

#include "ndview/core/view/allocate.hpp"
#include "ndview/sparse/formats/owning.hpp"

namespace ndv {

template <SparseElement T, SparseIndex Int = index_t>
class Coo;

namespace detail::inline NDVIEW_BUILD {

/// A copy of the entries whose first index is `index`, without that axis, in storage order.
template <class T, class Int>
Coo<T, Int> copied_row(const Stored<const T, Int>& stored, index_t index) {
  constexpr const char* operation = "operator[]";
  const Pattern<Int>& pattern = stored.pattern;
  const index_t row = checked_index(operation, pattern.shape, 0, index);
  const Shape prefix{row / pattern.height};
  const Shape shape = without_axis(pattern.shape, 0);
  const int rank = shape.rank();
  index_t count = 0;
  pattern.for_each_under(prefix, [&](index_t, index_t) { count += pattern.width; });
  const Tensor<Int> indices =
      allocate<Int>(operation, rank == 1 ? Shape{count} : Shape{count, rank});
  const Tensor<T> values = allocate<T>(operation, {count});
  Int* next_index = indices.data();
  T* next_value = values.data();
  pattern.for_each_under(prefix, [&](index_t unit, index_t rest) {
    for (index_t column = 0; column < pattern.width; ++column) {
      for (const index_t coordinate : coordinates_of(rest * pattern.width + column, shape)) {
        check_fits<Int>(operation, pattern.shape, coordinate);
        *next_index++ = static_cast<Int>(coordinate);
      }
      *next_value++ = stored.values(unit, row % pattern.height, column);
    }
  });
  return {shape, indices, values};
}

}  // namespace detail::inline NDVIEW_BUILD

/// A sparse tensor in coordinate format, over the caller's arrays. The values may change while it
/// is in use; the indices, which are checked once, may not.
template <SparseElement T, SparseIndex Int = index_t>
class CooView : public detail::adl_barrier::SparseBase<SparseFormat::coo, T, Int> {
  using Base = typename CooView::SparseBase;

 public:
  using Base::Base;
  using typename Base::value_type;

  /// `indices` is [nnz] of row-major numbers or [nnz, rank] of coordinates; `values` is [nnz].
  CooView(const Shape& shape, const detail::adl_barrier::Borrowed<const Int>& indices,
          const detail::adl_barrier::Borrowed<T>& values)
      : Base(detail::Access(), validated(shape, indices.view, values.view)) {}

  /// Borrows from an owning tensor, which must outlive the view.
  template <detail::OwnerOf<Base> S>
  CooView(const S& owning NDVIEW_LIFETIMEBOUND) noexcept : Base(owning) {}

  template <detail::HasOwner S>
  void operator=(const S&& /*temporary*/) {
    detail::refuse_temporary<S>();
  }

  /// The indices as they were given: [nnz] or [nnz, rank].
  [[nodiscard]] TensorView<const Int> indices() const& {
    if (has_linear_indices()) return this->index_array();
    return this->coordinate_array();
  }

  /// Whether `indices()` is [nnz] of row-major numbers.
  [[nodiscard]] bool has_linear_indices() const noexcept {
    return this->pattern().addressing == detail::Addressing::linear;
  }

  /// A copy of the entries at `index` of the first axis, without that axis.
  NDVIEW_PER_BUILD Coo<value_type, Int> operator[](Index index) const {
    return detail::copied_row(detail::stored_of(*this), index);
  }

  /// The value of a rank-0 tensor; an error at any other rank.
  [[nodiscard]] value_type item() const {
    if (this->rank() != 0) {
      detail::fail_not_element("item", this->shape(), "index every axis first");
    }
    return this->at();
  }

  /// A rank-0 tensor stands for its value: `float x = s[1][2]`.
  operator value_type() const { return item(); }

  /// The axes reversed, over the same arrays. An error for linear indices above rank 1.
  [[nodiscard]] NDVIEW_PER_BUILD CooView transpose() const {
    return {detail::Access(), detail::transposed(this->stored_)};
  }

 private:
  NDVIEW_PER_BUILD static auto validated(const Shape& shape, const TensorView<const Int>& indices,
                                         const TensorView<T>& values) {
    detail::Validator<T, Int> validator("CooView", shape, values, 1);
    return indices.rank() == 1 ? validator.linear(indices) : validator.coordinates(indices);
  }
};

/// A CooView with a share in its arrays.
template <SparseElement T, SparseIndex Int>
class Coo : public detail::adl_barrier::Owning<CooView<T, Int>> {
  using View = CooView<T, Int>;

 public:
  using detail::adl_barrier::Owning<View>::Owning;

  /// Takes the arguments of the view's constructor as tensors, and shares their buffers.
  NDVIEW_PER_BUILD Coo(const Shape& shape, const Tensor<const Int>& indices,
                       const Tensor<T>& values)
      : Coo(View(shape, indices, values), detail::joint_owner(indices, values)) {}

  using View::indices;
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto indices() const&& { return this->shared(indices()); }

  /// As the view's function, but the result shares the arrays.
  [[nodiscard]] NDVIEW_PER_BUILD Coo transpose() const {
    return {View::transpose(), this->owner()};
  }
};

template <class Indices, class Values>
CooView(const Shape&, Indices&&, Values&&)
    -> CooView<detail::array_element_t<Values>, detail::array_index_t<Indices>>;

template <class Indices, class Values>
Coo(const Shape&, Indices&&, Values&&)
    -> Coo<detail::array_element_t<Values>, detail::array_index_t<Indices>>;

template <class T, class Int>
Coo(const CooView<T, Int>&, Owner) -> Coo<T, Int>;

}  // namespace ndv
