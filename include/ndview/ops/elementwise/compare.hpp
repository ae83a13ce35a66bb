// The six comparisons. Each gives a Tensor<bool>; against NaN, only not_equal is true.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "ndview/engine/map_engine.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// `Swapped` compares `b` with `a`.
template <Relation Which, bool Swapped = false>
struct Comparison {
  static constexpr bool compares = true;

  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (Which == Relation::equal || Which == Relation::not_equal) {
      return (a == b) == (Which == Relation::equal);
    } else {
      static_assert(!ComplexNumber<T>, "complex numbers have no order: compare abs(x) or real(x)");
      if constexpr (Which == Relation::greater) return Swapped ? b > a : a > b;
      if constexpr (Which == Relation::greater_equal) return Swapped ? b >= a : a >= b;
    }
  }

  template <class T, class Other>
    requires(Floating<T> || Integer<T>)
  void map_patch(const Patch<3>& patch, bool* out, const T* a, const Other* b) const {
    using Key = std::conditional_t<Floating<T>, compute_t<T>, BitsOf<T>>;
    const auto kernel = [](VectorJob job) {
      if (Swapped) std::swap(job.in[0], job.in[1]);
      run_comparison<Key>(job, Which, std::is_unsigned_v<T> ? lowest_value<Key> : Key{});
    };
    map_vectors<compute_t<T>>(kernel, patch, out, a, b);
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `a > b`.
NDVIEW_BINARY(greater, detail::Comparison<detail::Relation::greater>)

/// `a >= b`.
NDVIEW_BINARY(greater_equal, detail::Comparison<detail::Relation::greater_equal>)

/// `a < b`.
NDVIEW_BINARY(less, detail::Comparison<detail::Relation::greater, true>)

/// `a <= b`.
NDVIEW_BINARY(less_equal, detail::Comparison<detail::Relation::greater_equal, true>)

/// `a == b`.
NDVIEW_BINARY(equal, detail::Comparison<detail::Relation::equal>)

/// `a != b`.
NDVIEW_BINARY(not_equal, detail::Comparison<detail::Relation::not_equal>)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
