// Regions of code that are compiled for a wider target than the build's flags allow.
//
// Inside a region, include no header, and define no lambda and no friend: not every compiler gives
// those the region's target. Make every function that takes or returns a vector NDVIEW_INLINE, and
// pass any other function a large struct by reference: GCC on Windows misaligns the copies that
// such a call makes (GCC bug 54412).
#pragma once

#include "ndview/simd/targets.hpp"

#define NDVIEW_PRAGMA(text) _Pragma(#text)

#if defined(__clang__)
#define NDVIEW_BEGIN_TARGET(features) \
  NDVIEW_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define NDVIEW_END_TARGET NDVIEW_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
// GCC 12 warns about the deliberately undefined registers in its own AVX-512 header.
#define NDVIEW_BEGIN_TARGET(features)                     \
  NDVIEW_PRAGMA(GCC push_options)                         \
  NDVIEW_PRAGMA(GCC target(features))                     \
  NDVIEW_PRAGMA(GCC diagnostic push)                      \
  NDVIEW_PRAGMA(GCC diagnostic ignored "-Wuninitialized") \
  NDVIEW_PRAGMA(GCC diagnostic ignored "-Wmaybe-uninitialized")
#define NDVIEW_END_TARGET NDVIEW_PRAGMA(GCC diagnostic pop) NDVIEW_PRAGMA(GCC pop_options)
#else
// MSVC compiles any intrinsic anywhere.
#define NDVIEW_BEGIN_TARGET(features)
#define NDVIEW_END_TARGET
#endif

#define NDVIEW_BEGIN_AVX2 NDVIEW_BEGIN_TARGET("avx2,fma,f16c,bmi,bmi2,popcnt")
#define NDVIEW_AVX512_FEATURES "avx2,fma,f16c,bmi,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl"
// To Clang 18 to 21, 512-bit registers are a separate feature, which Zig's driver turns off.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && \
    __clang_major__ <= 21
#define NDVIEW_BEGIN_AVX512 NDVIEW_BEGIN_TARGET(NDVIEW_AVX512_FEATURES ",evex512")
#else
#define NDVIEW_BEGIN_AVX512 NDVIEW_BEGIN_TARGET(NDVIEW_AVX512_FEATURES)
#endif
