// The loops of a sparse matrix times a dense one: each entry adds a multiple of a dense row to a
// row of the result.
#pragma once

#include <Eigen/Core>

#include "ndview/ops/linalg/eigen_matrix.hpp"
#include "ndview/simd/address.hpp"
#include "ndview/sparse/formats/stored.hpp"
#include "ndview/sparse/lanes/scatter.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class T, class Int>
class SparseProduct {
  using N = EigenNumber<T>;

 public:
  /// An element of `sparse` adds to the row at offset `a` of the result a multiple of the dense row
  /// at offset `b`. Both kinds of row are `length` contiguous numbers.
  SparseProduct(const Stored<const T, Int>& sparse, const Projection& rows, index_t length)
      : pattern_(sparse.pattern), values_(sparse.values), rows_(rows), length_(length) {}

  void add_to(N* out, const N* dense) const {
    if (!pattern_.is_compressed() || rows_.a[1] != 0 || rows_.b[0] != 0) {
      return length_ == 1 ? scatter<true>(out, dense) : scatter<false>(out, dense);
    }
    const bool is_vector = length_ == 1 && rows_.b[1] == 1;
    if (pattern_.unit_size() == 1) {
      const bool is_packed = pattern_.unit_stride == 1 && values_.unit_stride == 1;
      return is_vector && is_packed ? gather_vector(out, dense) : gather_rows<false>(out, dense);
    }
    if constexpr (std::same_as<T, N>) {
      if (is_vector && values_.column_stride == 1) return gather_vector_by_blocks(out, dense);
    }
    gather_rows<true>(out, dense);
  }

 private:
  template <int Size>
  using Strip = Eigen::Array<N, Size, 1>;

  /// The numbers in the narrowest vector.
  static constexpr auto per_vector = static_cast<index_t>(16 / sizeof(N));

  /// Asks for the start of a row, from where the CPU fetches on by itself.
  NDVIEW_INLINE void prefetch_row(const N* row) const {
    for (index_t i = 0; i < smaller(length_, 32 * per_vector); i += 4 * per_vector) {
      prefetch(row + i);
    }
  }

  /// Compressed rows times a vector, all contiguous. A long row waits for one addition in
  /// four; a short one would lose more to a second mispredicted branch.
  NDVIEW_NOINLINE void gather_vector(N* out, const N* dense) const {
    const T* const values = values_.data;
    const Int* const columns = pattern_.indices;
    const auto term = [=](index_t i) { return convert<N>(values[i]) * dense[columns[i]]; };
    const index_t out_step = rows_.a[0];
    for (index_t row = 0, i = 0, rows = pattern_.grid[0]; row < rows; ++row) {
      const index_t end = pattern_.offset(row + 1);
      N sum{};
      if (end - i >= 32) {
        for (; i + 4 <= end; i += 4) {
          prefetch(values + smaller(i + 256, pattern_.count));
          prefetch(columns + smaller(i + 256, pattern_.count));
          sum += (term(i) + term(i + 1)) + (term(i + 2) + term(i + 3));
        }
      }
      for (; i < end; ++i) sum += term(i);
      out[row * out_step] += sum;
    }
  }

  /// The same for blocks with contiguous rows, along which vectors run.
  void gather_vector_by_blocks(N* out, const N* dense) const {
    using Vector = Strip<per_vector>;
    const index_t width = pattern_.width;
    const index_t in_vectors = width / per_vector * per_vector;
    const index_t out_step = rows_.a[0];
    for (index_t row = 0, rows = pattern_.grid[0]; row < rows; ++row) {
      const index_t end = pattern_.offset(row + 1);
      for (index_t unit = pattern_.offset(row); unit < end; ++unit) {
        const N* const x = dense + pattern_.index(unit) * width;
        const index_t later = smaller(unit + 2, pattern_.count - 1);
        for (index_t line = 0; line < pattern_.height; ++line) {
          prefetch(&values_(later, line));
          const N* const values = &values_(unit, line);
          Vector sums = Vector::Zero();
          index_t i = 0;
          for (; i < in_vectors; i += per_vector)
            sums += Vector::Map(values + i) * Vector::Map(x + i);
          N sum = sums.sum();
          for (; i < width; ++i) sum += values[i] * x[i];
          out[(row * pattern_.height + line) * out_step] += sum;
        }
      }
    }
  }

  /// Where the entries of a row are together, its sums stay in registers, a strip at a time.
  template <bool HasBlocks>
  void gather_rows(N* out, const N* dense) const {
    const index_t height = HasBlocks ? pattern_.height : 1;
    const index_t out_step = rows_.a[0];
    for (index_t row = 0, rows = pattern_.grid[0]; row < rows; ++row) {
      const index_t first = pattern_.offset(row);
      const index_t last = pattern_.offset(row + 1);
      for (index_t line = 0; line < height; ++line, out += out_step) {
        index_t i = gather_strips<8 * per_vector, HasBlocks>(out, dense, first, last, line, 0);
        i = gather_strips<2 * per_vector, HasBlocks>(out, dense, first, last, line, i);
        i = gather_strips<per_vector, HasBlocks>(out, dense, first, last, line, i);
        gather_strips<1, HasBlocks>(out, dense, first, last, line, i);
      }
    }
  }

  /// Adds row `line` of the units [first, last) for as many strips as fit from column `start` on,
  /// and returns the column after them.
  template <int Size, bool HasBlocks>
  NDVIEW_INLINE index_t gather_strips(N* out, const N* dense, index_t first, index_t last,
                                      index_t line, index_t start) const {
    constexpr index_t ahead = HasBlocks ? 1 : 12;
    const index_t width = HasBlocks ? pattern_.width : 1;
    const index_t step = rows_.b.data()[1];
    for (; start + Size <= length_; start += Size) {
      Strip<Size> sums = Strip<Size>::Map(out + start);
      const index_t prefetched = start + line == 0 ? pattern_.count - ahead : 0;
      for (index_t unit = first; unit < last; ++unit) {
        for (index_t i = 0; i < width; ++i) {
          if (unit < prefetched)
            prefetch_row(dense + (pattern_.index(unit + ahead) * width + i) * step);
          sums += convert<N>(values_(unit, HasBlocks ? line : 0, i)) *
                  Strip<Size>::Map(dense + (pattern_.index(unit) * width + i) * step + start);
        }
      }
      Strip<Size>::Map(out + start) = sums;
    }
    return start;
  }

  NDVIEW_INLINE static void add_multiple(N* out, N factor, const N* row, index_t length) {
    index_t i = 0;
    for (; i + 2 * per_vector <= length; i += 2 * per_vector) {
      Strip<2 * per_vector>::Map(out + i) += factor * Strip<2 * per_vector>::Map(row + i);
    }
    for (; i < length; ++i) out[i] += factor * row[i];
  }

  /// Entry by entry, in any order.
  template <bool IsVector>
  void scatter(N* out, const N* dense) const {
    const index_t length = IsVector ? 1 : length_;
    const UnitValues<const T> values = values_;
    if (pattern_.unit_size() > 1) {
      const index_t height = pattern_.height;
      const index_t width = pattern_.width;
      const index_t* const a = rows_.a.data();
      const index_t* const b = rows_.b.data();
      return pattern_.project({{height, 0}, {0, width}},
                              [=](index_t unit, index_t top, index_t left) {
                                for (index_t row = top; row < top + height; ++row) {
                                  for (index_t column = left; column < left + width; ++column) {
                                    add_multiple(out + row * a[0] + column * a[1],
                                                 convert<N>(values(unit, row - top, column - left)),
                                                 dense + row * b[0] + column * b[1], length);
                                  }
                                }
                              });
    }
    if constexpr (IsVector) {
      pattern_.project(rows_, [=](index_t unit, index_t a, index_t b) {
        out[a] += convert<N>(values(unit)) * dense[b];
      });
    } else {
      project_ahead(
          pattern_, rows_,
          [=, this](index_t /*unit*/, index_t a, index_t b) {
            prefetch_row(out + a);
            prefetch_row(dense + b);
            return out + a;
          },
          [=](N* row, index_t unit, index_t b) {
            add_multiple(row, convert<N>(values(unit)), dense + b, length);
          });
    }
  }

  Pattern<Int> pattern_;
  UnitValues<const T> values_;
  Projection rows_;
  index_t length_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
