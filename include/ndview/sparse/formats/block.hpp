// BlockView and Block: a matrix as a list of dense blocks and their places.
#pragma once

#include "ndview/sparse/formats/coo.hpp"

namespace ndv {

/// A block-sparse matrix with a coordinate pair for each block, over the caller's arrays. The
/// blocks may change while it is in use; the coordinates, which are checked once, may not.
template <SparseElement T, SparseIndex Int = index_t>
class BlockView : public detail::adl_barrier::SparseBase<SparseFormat::block, T, Int> {
  using Base = typename BlockView::SparseBase;

 public:
  using Base::Base;
  using typename Base::value_type;

  /// `block_coords` is [count, 2], in units of blocks; `blocks` is [count, height, width], and
  /// such blocks must tile `shape`.
  BlockView(const Shape& shape, const detail::adl_barrier::Borrowed<const Int>& block_coords,
            const detail::adl_barrier::Borrowed<T>& blocks)
      : Base(detail::Access(), detail::Validator<T, Int>("BlockView", shape, blocks.view, 3)
                                   .coordinates(block_coords.view)) {}

  /// Borrows from an owning tensor, which must outlive the view.
  template <detail::OwnerOf<Base> S>
  BlockView(const S& owning NDVIEW_LIFETIMEBOUND) noexcept : Base(owning) {}

  template <detail::HasOwner S>
  void operator=(const S&& /*temporary*/) {
    detail::refuse_temporary<S>();
  }

  /// The block row and block column of each block: [count, 2].
  [[nodiscard]] TensorView<const Int, 2> block_coords() const& { return this->coordinate_array(); }

  /// The same as `values()`: [count, height, width].
  [[nodiscard]] TensorView<T, 3> blocks() const& { return this->values(); }

  /// A copy of the entries in one row of the matrix.
  Coo<value_type, Int> operator[](Index index) const {
    return detail::copied_row(detail::stored_of(*this), index);
  }

  /// The transpose, over the same arrays.
  [[nodiscard]] NDVIEW_PER_BUILD BlockView transpose() const {
    return {detail::Access(), detail::transposed(this->stored_)};
  }
};

/// A BlockView with a share in its arrays.
template <SparseElement T, SparseIndex Int = index_t>
class Block : public detail::adl_barrier::Owning<BlockView<T, Int>> {
  using View = BlockView<T, Int>;

 public:
  using detail::adl_barrier::Owning<View>::Owning;

  /// Takes the arguments of the view's constructor as tensors, and shares their buffers.
  Block(const Shape& shape, const Tensor<const Int>& block_coords, const Tensor<T>& blocks)
      : Block(View(shape, block_coords, blocks), detail::joint_owner(block_coords, blocks)) {}

  using View::block_coords;
  using View::blocks;
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto block_coords() const&& { return this->shared(block_coords()); }
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto blocks() const&& { return this->shared(blocks()); }

  /// As the view's function, but the result shares the arrays.
  [[nodiscard]] NDVIEW_PER_BUILD Block transpose() const {
    return {View::transpose(), this->owner()};
  }
};

template <class Coords, class Blocks>
BlockView(const Shape&, Coords&&, Blocks&&)
    -> BlockView<detail::array_element_t<Blocks>, detail::array_index_t<Coords>>;

template <class Coords, class Blocks>
Block(const Shape&, Coords&&, Blocks&&)
    -> Block<detail::array_element_t<Blocks>, detail::array_index_t<Coords>>;

template <class T, class Int>
Block(const BlockView<T, Int>&, Owner) -> Block<T, Int>;

}  // namespace ndv
