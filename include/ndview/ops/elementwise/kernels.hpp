// The kernels of the array vocabulary: formulas, comparisons, folds and flags.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "ndview/engine/map.hpp"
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

#define NDVIEW_PER_TARGET "ndview/ops/elementwise/exponential.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/ops/elementwise/kernels.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/ops/reduce/flags.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/ops/reduce/folds.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/ops/reduce/extremes.inl"
#include "ndview/simd/for_each_target.inl"
