// What the kernels of dot products are asked to do.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ndview/engine/panel.hpp"
#include "ndview/simd/convert.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// What the products of two `T`s are added up in.
template <class T>
using dot_sum_t =
    std::conditional_t<sizeof(T) == 1, std::int32_t, std::conditional_t<is_f64<T>, double, float>>;

/// The most blocks in a job. Their sums share each vector that is loaded from `a`.
inline constexpr index_t most_queries = 4;

/// The most additions that one sum takes in turn.
inline constexpr index_t longest_chain = 64;

/// The dot product of each lane of `a` with that lane of `b`, for each block of `b`. `a` is the
/// same in every block. Where `b.steps.lane` is 0, a block is one *query*, whose elements are
/// contiguous, and which meets every lane.
template <class T>
struct DotJob {
  dot_sum_t<T>* sums;  ///< one for each lane, block by block
  PanelShape shape;
  Panel<const T> a;
  Panel<const T> b;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
