// Copying between layouts whose innermost axes differ, a tile at a time, so that each cache line is
// fetched once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ndview/core/layout/loop_nest.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Strides are in elements: the target's, then the source's.
template <index_t Bytes>
void copy_tile(std::byte* out, const std::byte* in, const Loop<2> outer, const Loop<2> inner) {
  const index_t to = inner.stride.of[0] * Bytes;
  const index_t from = inner.stride.of[1] * Bytes;
  for (index_t row = 0; row < outer.extent; ++row) {
    std::byte* const target = out + row * outer.stride.of[0] * Bytes;
    const std::byte* const source = in + row * outer.stride.of[1] * Bytes;
    index_t i = 0;
    if constexpr (Bytes == 4) {
      // Compilers gather these in a register, and store once.
      for (; to == Bytes && i + 4 <= inner.extent; i += 4) {
        const auto word = [&](index_t k) {
          std::uint32_t bits = 0;
          std::memcpy(&bits, source + (i + k) * from, Bytes);
          return bits;
        };
        const std::uint32_t words[] = {word(0), word(1), word(2), word(3)};
        std::memcpy(target + i * Bytes, words, sizeof words);
      }
    }
    for (; i + 4 <= inner.extent; i += 4) {
      std::memcpy(target + i * to, source + i * from, Bytes);
      std::memcpy(target + (i + 1) * to, source + (i + 1) * from, Bytes);
      std::memcpy(target + (i + 2) * to, source + (i + 2) * from, Bytes);
      std::memcpy(target + (i + 3) * to, source + (i + 3) * from, Bytes);
    }
    for (; i < inner.extent; ++i) std::memcpy(target + i * to, source + i * from, Bytes);
  }
}

/// The loops of a copy: the one along which the target is closest packed, the one along which the
/// source is, and the rest. If those two are the same, `read` has one turn.
struct TransposedLoops {
  NDVIEW_NOINLINE TransposedLoops(const Layout& to, const Layout& from) {
    LoopNest<2> all = loops_over(to, from);
    all.sort();
    all.fuse();
    written = all.pop();
    for (index_t closest = magnitude(written.stride.of[1]); all.depth() > 0;) {
      const Loop<2> next = all.pop();
      const index_t stride = magnitude(next.stride.of[1]);
      const bool is_closer = stride != 0 && stride < closest;
      rest.push(is_closer ? std::exchange(read, next) : next);
      if (is_closer) closest = stride;
    }
    rest.sort();
  }

  Loop<2> written;
  Loop<2> read;
  LoopNest<2> rest;
};

/// Copies elements of `Bytes` bytes and returns true, unless tiles would gain nothing.
template <index_t Bytes>
bool copy_if_transposed(void* out, const Layout& to, const void* in, const Layout& from) {
  constexpr index_t tile = 8192 / Bytes;
  constexpr index_t side = 32;
  if (to.size() < tile) return false;
  const TransposedLoops loops(to, from);
  const Loop<2> read = loops.read;
  const Loop<2> written = loops.written;
  if (read.extent == 1) return false;

  // A tile that is short one way, as across the channels of an image, is long the other.
  const index_t height = smaller(read.extent, tile / smaller(written.extent, side));
  const index_t width = smaller(written.extent, tile / height);
  loops.rest.for_each([&](Offsets<2> at) {
    for (index_t row = 0; row < read.extent; row += height) {
      for (index_t column = 0; column < written.extent; column += width) {
        const auto start = [&](int view) {
          return (at.of[view] + row * read.stride.of[view] + column * written.stride.of[view]) *
                 Bytes;
        };
        const Loop<2> down{smaller(height, read.extent - row), read.stride};
        const Loop<2> along{smaller(width, written.extent - column), written.stride};
        const bool is_narrow = width < 8;
        copy_tile<Bytes>(static_cast<std::byte*>(out) + start(0),
                         static_cast<const std::byte*>(in) + start(1), is_narrow ? along : down,
                         is_narrow ? down : along);
      }
    }
  });
  return true;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
