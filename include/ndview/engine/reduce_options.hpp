// What dense and sparse reductions share.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/parallel/executor.hpp"

namespace ndv {

/// The options of a reduction, such as `sum` or `logsumexp`.
struct ReduceOptions {
  /// Keeps each reduced axis, with extent 1.
  bool keepdims = false;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// As in NumPy: integers widen to 64 bits, and `bool` counts.
template <class T>
using sum_t = std::conditional_t<
    !std::integral<T>, T,
    std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>>;

/// The type of a value between elements, such as their mean.
template <class T>
using mean_t = std::conditional_t<std::integral<T>, double, T>;

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
