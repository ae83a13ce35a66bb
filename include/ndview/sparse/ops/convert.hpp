// to_coo, to_csr, to_block, to_bsr and coalesce.
#pragma once

#include <type_traits>
#include <vector>

#include "ndview/core/view/copy.hpp"
#include "ndview/sparse/lanes/builder.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// For a target with the source's own units.
template <class J, class T, class Int>
SparseBuilder<T, J> with_same_units(const ResultForm& target, const Stored<const T, Int>& source) {
  const LaneLayout rows{group_rows(source.pattern)};
  const SparseBuilder<T, J> result(target, source.pattern.shape, rows);
  const UnitValues<const T> from = source.values;
  const UnitValues<T> to = result.stored().values;
  const auto pair_up = [&](index_t slot, index_t unit, auto combine) {
    for (index_t row = 0; row < target.height; ++row) {
      for (index_t i = 0; i < target.width; ++i) combine(to(slot, row, i), from(unit, row, i));
    }
  };
  const IndexArray units = rows.groups.units;
  const index_t count = rows.groups.slot_count();
  if (source.pattern.unit_size() > 1) {
    for (index_t slot = 0; slot < count; ++slot) {
      pair_up(slot, units[slot], [](T& sum, T value) { sum = value; });
    }
  } else if (units.is_identity()) {
    copy_elements(to.data, {{count}, {1}}, from.data, {{count}, {from.unit_stride}});
  } else {
    for (index_t slot = 0; slot < count; ++slot) to.data[slot] = from(units[slot]);
  }
  rows.groups.for_each_duplicate(0, count, [&](index_t slot, index_t unit) {
    pair_up(slot, unit, [](T& sum, T value) { sum = added(sum, value); });
  });
  return result;
}

/// For a target of single elements, from blocks.
template <class J, class T, class Int>
SparseBuilder<T, J> with_blocks_split(const ResultForm& target,
                                      const Stored<const T, Int>& source) {
  const SparseLanes<T> rows(source, 1, Listed::as_needed);
  const SparseBuilder<T, J> result(target, source.pattern.shape, rows);
  rows.gather(result.stored().values.data, 0, rows.groups.count);
  return result;
}

/// Calls `body(block, within, value)` for each stored value of a matrix, with the row-major numbers
/// of the target's block that holds it, and of its place in that block.
template <class T, class Int, class Body>
void for_each_in_blocks(const ResultForm& target, const Stored<const T, Int>& source, Body body) {
  const Pattern<Int>& pattern = source.pattern;
  const index_t blocks_across = pattern.shape[1] / target.width;
  const auto walk_unit = [&](index_t unit, index_t top, index_t left) {
    for (index_t row = top; row < top + pattern.height; ++row) {
      for (index_t column = left; column < left + pattern.width; ++column) {
        body(row / target.height * blocks_across + column / target.width,
             row % target.height * target.width + column % target.width,
             source.values(unit, row - top, column - left));
      }
    }
  };
  pattern.project({{pattern.height, 0}, {0, pattern.width}}, walk_unit);
}

/// For a target of blocks other than the source's units.
template <class J, class T, class Int>
SparseBuilder<T, J> with_new_blocks(const ResultForm& target, const Stored<const T, Int>& source) {
  // Neighbouring values tend to share a block, which is then listed and looked up once.
  std::vector<dependent_t<index_t, T>> touched;
  for_each_in_blocks(target, source, [&](index_t block, index_t /*within*/, T /*value*/) {
    if (touched.empty() || touched.back() != block) touched.push_back(block);
  });
  Pattern<dependent_t<index_t, T>> blocks;
  blocks.grid = block_grid(target.operation, source.pattern.shape, target.height, target.width);
  blocks.count = std::ssize(touched);
  blocks.order = Order::unsorted;
  blocks.indices = touched.data();
  blocks.unit_stride = 1;
  const LaneLayout rows{group_rows(blocks)};
  const SparseBuilder<T, J> result(target, source.pattern.shape, rows);

  // From here on, `touched` holds each listed block's slot.
  const auto note_slot = [&](index_t slot, index_t listed) { touched.data()[listed] = slot; };
  const index_t count = rows.groups.slot_count();
  for (index_t slot = 0; slot < count; ++slot) note_slot(slot, rows.groups.units[slot]);
  rows.groups.for_each_duplicate(0, count, note_slot);

  const UnitValues<T> to = result.stored().values;
  for (index_t i = 0; i < count * to.unit_stride; ++i) to.data[i] = T{};
  index_t listed = -1;
  index_t previous = -1;
  for_each_in_blocks(target, source, [&](index_t block, index_t within, T value) {
    if (block != std::exchange(previous, block)) ++listed;
    T& sum = (&to(touched.data()[listed]))[within];
    sum = added(sum, value);
  });
  return result;
}

/// The elements of `x` that are not zero, with linear indices.
template <class T>
Coo<T> nonzeros(const char* operation, const TensorView<const T>& x) {
  index_t count = 0;
  for (const T& value : x.flat()) count += value != T{} ? 1 : 0;
  const auto indices = allocate_array<dependent_t<index_t, T>>(operation, {count});
  const Tensor<T> values = allocate_array<T>(operation, {count});
  index_t flat = 0;
  index_t next = 0;
  for (const T& value : x.flat()) {
    if (value != T{}) {
      indices.data()[next] = flat;
      values.data()[next++] = value;
    }
    ++flat;
  }
  return {x.shape(), indices, values};
}

/// One value for each place that is stored, in any shape: borrowed, unless duplicates may have to
/// be added up.
template <class T, class Int>
Tensor<const T> distinct_values(const char* operation, const Stored<const T, Int>& stored) {
  const Pattern<Int>& pattern = stored.pattern;
  if (pattern.order != Order::coalesced) {
    const ResultForm form{operation, Addressing::linear, pattern.height, pattern.width};
    return with_same_units<index_t>(form, stored).values();
  }
  return {stored.blocks(), nullptr};
}

template <class X>
concept DenseOrSparse = Dense<X> || Sparse<X>;

/// `Int` is the result's index type, or `void` for that of the source.
template <SparseFormat Format, class Int, DenseOrSparse X>
auto to_format(const ResultForm& target, const X& x) {
  constexpr bool to_blocks = Format == SparseFormat::block || Format == SparseFormat::bsr;
  if constexpr (Format == SparseFormat::csr) check_rank(target.operation, x.shape(), 2);
  if constexpr (Dense<X>) {
    return to_format<Format, Int>(target, nonzeros<value_t<X>>(target.operation, as_view(x)));
  } else {
    using J = std::conditional_t<std::is_void_v<Int>, typename X::index_type, Int>;
    const auto source = stored_of(x);
    if (source.pattern.height == target.height && source.pattern.width == target.width) {
      return with_same_units<J>(target, source).template finish<Format>();
    }
    if constexpr (to_blocks) {
      return with_new_blocks<J>(target, source).template finish<Format>();
    } else {
      return with_blocks_split<J>(target, source).template finish<Format>();
    }
  }
}

inline ResultForm block_form(const char* operation, Addressing addressing, const Shape& shape,
                             const Shape& block_shape) {
  if (block_shape.rank() != 2) {
    fail(ErrorKind::shape, operation, {"the block shape ", block_shape, " is not {height, width}"});
  }
  block_grid(operation, shape, block_shape[0], block_shape[1]);
  checked_size(operation, block_shape, 1);
  return {operation, addressing, block_shape[0], block_shape[1]};
}

/// The form that a tensor already has.
template <class Int>
ResultForm form_of(const char* operation, const Pattern<Int>& pattern) {
  return {operation, pattern.addressing, pattern.height, pattern.width};
}

template <class Int>
concept SparseIndexOrVoid = SparseIndex<Int> || std::is_void_v<Int>;

}  // namespace detail::inline NDVIEW_BUILD

// Every result owns new arrays and is coalesced. From a dense tensor it holds the elements that are
// not zero; from a sparse one, every stored value. `Int` is its index type: by default that of a
// sparse `x`, or int64.
namespace ops::inline NDVIEW_BUILD {

/// `x` as COO, with indices [nnz, rank].
template <detail::SparseIndexOrVoid Int = void, detail::DenseOrSparse X>
[[nodiscard]] auto to_coo(const X& x) {
  return detail::to_format<SparseFormat::coo, Int>({"to_coo", detail::Addressing::coordinates}, x);
}

/// The matrix `x` as CSR. An error at any other rank, or if an index does not fit the index type.
template <detail::SparseIndexOrVoid Int = void, detail::DenseOrSparse X>
[[nodiscard]] auto to_csr(const X& x) {
  return detail::to_format<SparseFormat::csr, Int>({"to_csr", detail::Addressing::compressed}, x);
}

/// The matrix `x` as a list of blocks of `{height, width}`, which are filled out with zeros. An
/// error unless they tile it.
template <detail::SparseIndexOrVoid Int = void, detail::DenseOrSparse X>
[[nodiscard]] auto to_block(const X& x, const Shape& block_shape) {
  return detail::to_format<SparseFormat::block, Int>(
      detail::block_form("to_block", detail::Addressing::coordinates, x.shape(), block_shape), x);
}

/// The matrix `x` as BSR, with blocks of `{height, width}`, which are filled out with zeros. An
/// error unless they tile it.
template <detail::SparseIndexOrVoid Int = void, detail::DenseOrSparse X>
[[nodiscard]] auto to_bsr(const X& x, const Shape& block_shape) {
  return detail::to_format<SparseFormat::bsr, Int>(
      detail::block_form("to_bsr", detail::Addressing::compressed, x.shape(), block_shape), x);
}

/// A copy of `s` in the same format, sorted and with duplicates added up.
template <detail::Sparse S>
[[nodiscard]] auto coalesce(const S& s) {
  const auto source = detail::stored_of(s);
  return detail::with_same_units<typename S::index_type>(
             detail::form_of("coalesce", source.pattern), source)
      .template finish<S::format()>();
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
