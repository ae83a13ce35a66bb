// What the AVX2 and AVX-512 layers share: the intrinsics, and a way to pick one by element type.
#pragma once

#include "ndview/simd/element_types.hpp"
#include "ndview/simd/regions.hpp"

#if NDVIEW_X86_64
#include <immintrin.h>
#endif

// Older releases of clang-cl leave out of <immintrin.h> whatever the build's flags do not enable.
#if NDVIEW_X86_64 && defined(_MSC_VER) && defined(__clang__)
// clang-format off: each needs those before it
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#include <bmi2intrin.h>
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
// clang-format on
#endif

// Each returns name_ps(...), name_pd(...) or name_epiN(...), as suits the element type `T` in
// scope. `suffix` follows the type in the intrinsic's name, and may be empty.
// clang-format off
#define NDVIEW_RETURN_FOR_FLOATS(name, suffix, ...)                   \
  if constexpr (is_f32<T>) return {name##_ps##suffix(__VA_ARGS__)};   \
  if constexpr (is_f64<T>) return {name##_pd##suffix(__VA_ARGS__)}

#define NDVIEW_RETURN_FOR_INTEGERS(name, suffix, ...)                                            \
  if constexpr (VectorInteger<T> && sizeof(T) == 1) return {name##_epi8##suffix(__VA_ARGS__)};   \
  if constexpr (VectorInteger<T> && sizeof(T) == 2) return {name##_epi16##suffix(__VA_ARGS__)};  \
  if constexpr (VectorInteger<T> && sizeof(T) == 4) return {name##_epi32##suffix(__VA_ARGS__)};  \
  if constexpr (VectorInteger<T> && sizeof(T) == 8) return {name##_epi64##suffix(__VA_ARGS__)}
#define NDVIEW_RETURN_FOR_ELEMENTS(name, ...)            \
  NDVIEW_RETURN_FOR_FLOATS(name, , __VA_ARGS__);      \
  NDVIEW_RETURN_FOR_INTEGERS(name, , __VA_ARGS__)
// clang-format on
