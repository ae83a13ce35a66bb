// CsrView and Csr: a matrix in compressed sparse rows.
#pragma once

#include "ndview/sparse/formats/coo.hpp"

namespace ndv {

/// A sparse matrix in compressed rows, over the caller's arrays. The values may change while it is
/// in use; the offsets and columns, which are checked once, may not.
template <SparseElement T, SparseIndex Int = index_t>
class CsrView : public detail::adl_barrier::SparseBase<SparseFormat::csr, T, Int> {
  using Base = typename CsrView::SparseBase;

 public:
  using Base::Base;

  /// Row `i` has the `columns` and `values` from `row_offsets[i]` up to `row_offsets[i + 1]`.
  CsrView(const Shape& shape, const detail::adl_barrier::Borrowed<const Int>& row_offsets,
          const detail::adl_barrier::Borrowed<const Int>& columns,
          const detail::adl_barrier::Borrowed<T>& values)
      : Base(detail::Access(), detail::Validator<T, Int>("CsrView", shape, values.view, 1)
                                   .compressed(row_offsets.view, columns.view)) {}

  /// Borrows from an owning tensor, which must outlive the view.
  template <detail::OwnerOf<Base> S>
  CsrView(const S& owning NDVIEW_LIFETIMEBOUND) noexcept : Base(owning) {}

  template <detail::HasOwner S>
  void operator=(const S&& /*temporary*/) {
    detail::refuse_temporary<S>();
  }

  /// Where each row starts, and the last one ends: [rows + 1].
  [[nodiscard]] TensorView<const Int, 1> row_offsets() const& { return this->offset_array(); }

  /// The column of each entry: [nnz].
  [[nodiscard]] TensorView<const Int, 1> columns() const& { return this->index_array(); }

  /// A row, over the same arrays. Always checked, and a negative index counts from the end.
  NDVIEW_PER_BUILD CooView<T, Int> operator[](Index index) const& {
    const detail::Pattern<Int>& matrix = this->pattern();
    const index_t position = detail::checked_index("operator[]", matrix.shape, 0, index);
    const index_t first = matrix.offset(position);
    detail::Stored<T, Int> row;
    row.pattern.shape = row.pattern.grid = {matrix.shape[1]};
    row.pattern.count = matrix.offset(position + 1) - first;
    if (row.pattern.count > 0) {
      row.pattern.indices = matrix.indices + first * matrix.unit_stride;
      row.pattern.unit_stride = matrix.unit_stride;
      row.values = {&this->stored_.values(first), this->stored_.values.unit_stride};
    }
    if (!this->is_coalesced()) row.pattern.order = detail::order_of(row.pattern);
    return {detail::Access(), row};
  }

  template <class U = T>
  void transpose() const {
    static_assert(detail::never<U>, "transposing CSR needs a copy: write to_coo(s).transpose()");
  }
};

/// A CsrView with a share in its arrays.
template <SparseElement T, SparseIndex Int = index_t>
class Csr : public detail::adl_barrier::Owning<CsrView<T, Int>> {
  using View = CsrView<T, Int>;

 public:
  using detail::adl_barrier::Owning<View>::Owning;

  /// Takes the arguments of the view's constructor as tensors, and shares their buffers.
  Csr(const Shape& shape, const Tensor<const Int>& row_offsets, const Tensor<const Int>& columns,
      const Tensor<T>& values)
      : Csr(View(shape, row_offsets, columns, values),
            detail::joint_owner(row_offsets, columns, values)) {}

  using View::columns;
  using View::row_offsets;
  using View::operator[];
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto columns() const&& { return this->shared(columns()); }
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto row_offsets() const&& { return this->shared(row_offsets()); }
  /// The row of a temporary, which shares its arrays.
  NDVIEW_PER_BUILD auto operator[](Index index) const&& {
    return Coo((*this)[index], this->owner());
  }
};

template <class Offsets, class Columns, class Values>
CsrView(const Shape&, Offsets&&, Columns&&, Values&&)
    -> CsrView<detail::array_element_t<Values>, detail::array_index_t<Columns>>;

template <class Offsets, class Columns, class Values>
Csr(const Shape&, Offsets&&, Columns&&, Values&&)
    -> Csr<detail::array_element_t<Values>, detail::array_index_t<Columns>>;

template <class T, class Int>
Csr(const CsrView<T, Int>&, Owner) -> Csr<T, Int>;

}  // namespace ndv
