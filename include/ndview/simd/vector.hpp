// The vector layer. Each target has its own namespace, with the same names in it:
//
//   Vec<T>, Mask<T>          a vector of `T`, and the result of comparing two
//   splat, load, store       no alignment is needed
//   stream                   an aligned store that passes the caches by, where the target has one
//   load_first, store_first  only the first `count` elements touch memory; 0 < count < elements
//   bits_as                  the same bytes as other elements
//   + - * / & ^              element by element; integers wrap, and have no /
//   square_root              correctly rounded, under -ffast-math too
//   && || !                  on masks
//   multiply_add             fused if `has_fma`, and then there is multiply_subtract too
//   shift_left, shift_right  zeros move in
//   maximum(a, b)            `b` if either is NaN
//   >, equal                 false if either is NaN
//   both_numbers(m, a, b)    `m`, cleared where `a` or `b` is NaN
//   select, to_bits          a mask picks elements; a mask as one bit per element
//   swap_neighbours<Bytes>   exchanges each even group of bytes with the next
//   zip_low, zip_high        interleave within each 16-byte segment
//   load_segments            segment s comes from `from + s * step`, or from `rows[s] + offset`
//   widen_segments<B, Step>  bytes B, B + Step, ... of each segment become its four 32-bit elements
//   zip_segments<B, Apart>   bytes B + i and B + i + Apart of each segment become its 16-bit pair i
//   dot_pairs                multiplies 16-bit elements, and adds each pair to one of 32 bits
//   pack_triples             moves the first three floats of each segment together, to the front
//   store_segment<S>         writes one segment
//   store_saturated          four vectors of 32-bit integers become one of bytes, from 0 to 255
//   load_widened, store_narrowed, to_float, truncate     conversions
//   load_float16, store_float16                          only if `converts_float16`
//   times_power_of_two                                   only if `scales_by_powers`
//   lookup(table, index)     the entries that the lowest `lookup_bits` pick, if that is not 0
//   opaque                   hides a value from -ffast-math's algebra, at no cost
//
// A layer need not order unsigned integers or multiply bytes: vector_common.inl builds those, and
// the rest, on what is here.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ndview/simd/address.hpp"
#include "ndview/simd/avx2.hpp"
#include "ndview/simd/avx512.hpp"
#include "ndview/simd/baseline.hpp"
#include "ndview/simd/scalar.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

// Where the build's flags leave a target out, the next one stands in for it.
#if NDVIEW_LOWEST_TARGET == 1
namespace baseline = avx2;
#elif NDVIEW_LOWEST_TARGET == 2
namespace baseline = avx512;
namespace avx2 = avx512;
#endif

/// Orders the `stream` stores so far before any later store.
NDVIEW_INLINE void end_streaming() {
#if NDVIEW_SSE2
  _mm_sfence();
#endif
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/simd/vector_common.inl"
#include "ndview/simd/for_each_target.inl"
