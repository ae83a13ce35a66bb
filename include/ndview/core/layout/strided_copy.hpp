// The library's one strided copy. It moves bytes, so it is compiled once for each size of element.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include "ndview/core/layout/loop_nest.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Copies `count` items of `Bytes` bytes. The steps are in bytes too.
template <index_t Bytes>
NDVIEW_INLINE void copy_run(std::byte* to, index_t to_step, const std::byte* from,
                            index_t from_step, index_t count) {
  index_t i = 0;
  if constexpr (Bytes == 4 || Bytes == 8) {
    // Compilers gather these words in a vector, and store once.
    using Word = std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>;
    for (; to_step == Bytes && i + 4 <= count; i += 4) {
      const auto word = [=](index_t k) {
        Word bits = 0;
        std::memcpy(&bits, from + (i + k) * from_step, Bytes);
        return bits;
      };
      if constexpr (Bytes == 4) {
        const Word words[] = {word(0), word(1), word(2), word(3)};
        std::memcpy(to + i * Bytes, words, sizeof words);
      } else {
        const Word low[] = {word(0), word(1)};
        const Word high[] = {word(2), word(3)};
        std::memcpy(to + i * Bytes, low, sizeof low);
        std::memcpy(to + (i + 2) * Bytes, high, sizeof high);
      }
    }
  }
  for (; i + 4 <= count; i += 4) {
    std::memcpy(to + i * to_step, from + i * from_step, Bytes);
    std::memcpy(to + (i + 1) * to_step, from + (i + 1) * from_step, Bytes);
    std::memcpy(to + (i + 2) * to_step, from + (i + 2) * from_step, Bytes);
    std::memcpy(to + (i + 3) * to_step, from + (i + 3) * from_step, Bytes);
  }
  for (; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, Bytes);
}

/// Apart from `copy_matrix`, so that its few values stay in registers from row to row.
template <index_t Bytes>
NDVIEW_NOINLINE void copy_strided_rows(std::byte* to, const std::byte* from, Loop<2> rows,
                                       Loop<2> row) {
  for (index_t r = 0; r < rows.extent; ++r) {
    copy_run<Bytes>(to + r * rows.stride.of[0] * Bytes, row.stride.of[0] * Bytes,
                    from + r * rows.stride.of[1] * Bytes, row.stride.of[1] * Bytes, row.extent);
  }
}

/// Copies a matrix. The strides are in elements: first the target's, then the source's.
template <index_t Bytes>
NDVIEW_NOINLINE void copy_matrix(void* out, const void* in, Loop<2> rows, Loop<2> row) {
  auto* const to = static_cast<std::byte*>(out);
  const auto* const from = static_cast<const std::byte*>(in);
  const auto copy_as_items = [&](auto length) {
    copy_run<length * Bytes>(to, rows.stride.of[0] * Bytes, from, rows.stride.of[1] * Bytes,
                             rows.extent);
  };
  if (row.stride.of[0] == 1 && row.stride.of[1] == 1) {
    if (rows.stride.of[0] == row.extent && rows.stride.of[1] == row.extent)
      row.extent *= std::exchange(rows.extent, 1);
    if (with_short_length(row.extent, copy_as_items)) return;
  }
  if (row.extent >= shortest_run && (row.stride.of[0] != 1 || row.stride.of[1] != 1)) {
    return copy_strided_rows<Bytes>(to, from, rows, row);
  }
  for_each_long_run(rows, row, [=](Offsets<2> at, Loop<2> run) {
    if (run.stride.of[0] == 1 && run.stride.of[1] == 1) {
      std::memcpy(to + at.of[0] * Bytes, from + at.of[1] * Bytes,
                  static_cast<std::size_t>(run.extent * Bytes));
    } else {
      copy_strided_rows<Bytes>(to + at.of[0] * Bytes, from + at.of[1] * Bytes, {}, run);
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
