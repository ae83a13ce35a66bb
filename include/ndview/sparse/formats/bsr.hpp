// BsrView and Bsr: a matrix in compressed rows of dense blocks.
#pragma once

#include "ndview/sparse/formats/coo.hpp"

namespace ndv {

/// A block-sparse matrix in compressed rows, over the caller's arrays. The blocks may change while
/// it is in use; the offsets and columns, which are checked once, may not.
template <SparseElement T, SparseIndex Int = index_t>
class BsrView : public detail::adl_barrier::SparseBase<SparseFormat::bsr, T, Int> {
  using Base = typename BsrView::SparseBase;

 public:
  using Base::Base;
  using typename Base::value_type;

  /// As CSR, in units of blocks. `blocks` is [count, height, width], and such blocks must tile
  /// `shape`.
  BsrView(const Shape& shape, const detail::adl_barrier::Borrowed<const Int>& row_offsets,
          const detail::adl_barrier::Borrowed<const Int>& block_columns,
          const detail::adl_barrier::Borrowed<T>& blocks)
      : Base(detail::Access(), detail::Validator<T, Int>("BsrView", shape, blocks.view, 3)
                                   .compressed(row_offsets.view, block_columns.view)) {}

  /// Borrows from an owning tensor, which must outlive the view.
  template <detail::OwnerOf<Base> S>
  BsrView(const S& owning NDVIEW_LIFETIMEBOUND) noexcept : Base(owning) {}

  template <detail::HasOwner S>
  void operator=(const S&& /*temporary*/) {
    detail::refuse_temporary<S>();
  }

  /// Where each row of blocks starts, and the last one ends: [rows / height + 1].
  [[nodiscard]] TensorView<const Int, 1> row_offsets() const& { return this->offset_array(); }

  /// The block column of each block: [count].
  [[nodiscard]] TensorView<const Int, 1> block_columns() const& { return this->index_array(); }

  /// The same as `values()`: [count, height, width].
  [[nodiscard]] TensorView<T, 3> blocks() const& { return this->values(); }

  /// A copy of the entries in one row of the matrix.
  Coo<value_type, Int> operator[](Index index) const {
    return detail::copied_row(detail::stored_of(*this), index);
  }

  template <class U = T>
  void transpose() const {
    static_assert(detail::never<U>,
                  "transposing BSR needs a copy: write to_block(s, s.block_shape()).transpose()");
  }
};

/// A BsrView with a share in its arrays.
template <SparseElement T, SparseIndex Int = index_t>
class Bsr : public detail::adl_barrier::Owning<BsrView<T, Int>> {
  using View = BsrView<T, Int>;

 public:
  using detail::adl_barrier::Owning<View>::Owning;

  /// Takes the arguments of the view's constructor as tensors, and shares their buffers.
  Bsr(const Shape& shape, const Tensor<const Int>& row_offsets,
      const Tensor<const Int>& block_columns, const Tensor<T>& blocks)
      : Bsr(View(shape, row_offsets, block_columns, blocks),
            detail::joint_owner(row_offsets, block_columns, blocks)) {}

  using View::block_columns;
  using View::blocks;
  using View::row_offsets;
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto block_columns() const&& { return this->shared(block_columns()); }
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto blocks() const&& { return this->shared(blocks()); }
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto row_offsets() const&& { return this->shared(row_offsets()); }
};

template <class Offsets, class Columns, class Blocks>
BsrView(const Shape&, Offsets&&, Columns&&, Blocks&&)
    -> BsrView<detail::array_element_t<Blocks>, detail::array_index_t<Columns>>;

template <class Offsets, class Columns, class Blocks>
Bsr(const Shape&, Offsets&&, Columns&&, Blocks&&)
    -> Bsr<detail::array_element_t<Blocks>, detail::array_index_t<Columns>>;

template <class T, class Int>
Bsr(const BsrView<T, Int>&, Owner) -> Bsr<T, Int>;

}  // namespace ndv
