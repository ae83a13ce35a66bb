// The kernels of resampling. Down the columns, a weighted sum of rows is plain vector arithmetic.
// Along the rows, each 16-byte segment of a vector takes a pixel of its own; rows of one channel
// are transposed instead. Every loop adds its taps in the same order, so the number of channels
// does not change a result.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "ndview/engine/transpose.hpp"
#include "ndview/simd/convert.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// How many rows are resampled together: those that fill a vector of any target.
constexpr index_t rows_per_strip(index_t channels) { return channels == 1 ? 16 : 4; }

/// The fewest elements that `blend_rows` takes: four vectors of any target.
inline constexpr index_t shortest_blend = 64;

/// How far past the end of a window the kernels may read.
inline constexpr index_t overread_bytes = 16;

/// Along their rows, bytes take weights that are whole multiples of 1 / `fixed_one`. Their sums are
/// then exact, in floats as in integers.
inline constexpr int fixed_one = 1 << 14;

/// Resamples a strip of rows, to `width` pixels each. Up to 15 elements more may be written.
template <VectorFloat F, class In>
struct StripJob {
  /// Has room for a whole strip, however few `rows` are wanted.
  F* out;
  index_t out_pitch;
  /// A whole strip of pointers, each to the pixel in column `origin`.
  const In* const* in;
  /// The same for the following strip, to prefetch: the CPU does not foresee the jump to its rows.
  const In* const* next;
  index_t origin;
  index_t rows;
  index_t channels;
  index_t width;
  /// The windows, of which three more than `width` may be read.
  index_t taps;
  const index_t* firsts;
  const F* weights;
  /// For bytes, the same weights times `fixed_one`, with a 0 to make each window's number even.
  const std::int16_t* fixed_weights;
  /// Keeps the results between 0 and 255.
  bool saturates;
  /// For one channel: room for a vector for each of `tile_columns`, and for 16 more. Any four
  /// neighbouring windows fit.
  F* tile;
  index_t tile_columns;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/vision/resize.inl"
#include "ndview/simd/for_each_target.inl"
