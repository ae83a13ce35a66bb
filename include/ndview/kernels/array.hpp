// The kernels of the array vocabulary: formulas, comparisons, folds and flags.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "ndview/kernels/array_jobs.hpp"
#include "ndview/kernels/cast.hpp"
#include "ndview/simd/math.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Lambert's continued fraction for tanh(x) / x, as two polynomials in x^2, lowest power first. It
/// is exact to the last place up to `limit`.
template <FloatLane F>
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

#define NDVIEW_PER_TARGET "ndview/kernels/functions.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/kernels/formulas.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/kernels/flags.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/kernels/folds.inl"
#include "ndview/simd/for_each_target.inl"
#define NDVIEW_PER_TARGET "ndview/kernels/extremes.inl"
#include "ndview/simd/for_each_target.inl"
