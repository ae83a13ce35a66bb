// The kernels of the element-wise functions.
#pragma once

#include <cstring>
#include <tuple>
#include <utility>

#include "ndview/engine/map_job.hpp"
#include "ndview/ops/elementwise/transcendental_kernel.hpp"
#include "ndview/simd/convert.hpp"
#include "ndview/simd/math.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Lambert's continued fraction for tanh(x) / x, as two polynomials in x^2, lowest power first. It
/// is exact to the last place up to `limit`.
template <VectorFloat F>
struct TanhFraction {
  static constexpr F limit = 0.6F;
  static constexpr int degree = 2;
  static constexpr F above[] = {1, F{105} / 945, F{1} / 945};
  static constexpr F below[] = {1, F{420} / 945, F{15} / 945};
};

template <>
struct TanhFraction<double> {
  static constexpr double limit = 0.6;
  static constexpr int degree = 4;
  static constexpr double unit = 2027025;
  static constexpr double above[] = {1, 270270 / unit, 6930 / unit, 36 / unit, 0};
  static constexpr double below[] = {1, 945945 / unit, 51975 / unit, 630 / unit, 1 / unit};
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/elementwise/functions.inl"
#include "ndview/simd/for_each_target.inl"

#define NDVIEW_PER_TARGET "ndview/ops/elementwise/formulas.inl"
#include "ndview/simd/for_each_target.inl"  // NOLINT(readability-duplicate-include)

#define NDVIEW_PER_TARGET "ndview/ops/elementwise/kernels.inl"
#include "ndview/simd/for_each_target.inl"  // NOLINT(readability-duplicate-include)

namespace ndv::detail::inline NDVIEW_BUILD {

/// The kernel of `F` on vectors of `T`, for the active target.
template <class F, VectorElement T>
NDVIEW_INLINE MapKernel pick_kernel() {
  if constexpr (place_of<F> < std::tuple_size_v<formula::Formulas>) {
    return NDVIEW_DISPATCH(map_rows<place_of<F>, T>);
  } else {
    return map_transcendental<F, T>;
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
