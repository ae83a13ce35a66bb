// exp, log, tanh and sigmoid. docs/array-performance.md gives their error bounds.
#pragma once

#include "ndview/engine/map_engine.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Formula Which>
struct Exponential : Vectorised<Which> {
  /// Gives the result's type. The kernel does the work, so that no layout gives other bits.
  template <class T>
  auto operator()(T x) const {
    require_floats<T>();
    return x;
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// e to the power of each element.
NDVIEW_UNARY(exp, detail::Exponential<detail::Formula::exp>)

/// The natural logarithm: -inf at 0, and NaN below.
NDVIEW_UNARY(log, detail::Exponential<detail::Formula::log>)

/// The hyperbolic tangent.
NDVIEW_UNARY(tanh, detail::Exponential<detail::Formula::tanh>)

/// 1 / (1 + e^-x), without overflow.
NDVIEW_UNARY(sigmoid, detail::Exponential<detail::Formula::sigmoid>)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
