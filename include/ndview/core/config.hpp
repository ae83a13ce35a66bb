// Compiler attributes and the index type: all that core/ and simd/ have in common.
#pragma once

// MSVC's __cplusplus stays at 1997 unless it is asked otherwise.
#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
// A missing file stops the compiler here. After an #error it would go on for thousands of lines.
#include "ndview needs C++20: build with -std=c++20 or later"
#endif

#include <cstdint>
#include <limits>

#include "ndview/core/build_flags.hpp"

#if defined(__GNUC__) || defined(__clang__)
#define NDVIEW_INLINE [[gnu::always_inline]] inline
#define NDVIEW_NOINLINE [[gnu::noinline]]
#define NDVIEW_COLD [[gnu::cold, gnu::noinline]]
#elif defined(_MSC_VER)
#define NDVIEW_INLINE __forceinline
#define NDVIEW_NOINLINE __declspec(noinline)
#define NDVIEW_COLD __declspec(noinline)
#else
#define NDVIEW_INLINE inline
#define NDVIEW_NOINLINE
#define NDVIEW_COLD
#endif

// For the steps from a public function to its test for one row. Inlined, they leave a view that
// `[]` has just made in registers. Without optimisation they would only grow the caller's stack
// frame.
#if defined(__OPTIMIZE__)
#define NDVIEW_DIRECT NDVIEW_INLINE
#else
#define NDVIEW_DIRECT
#endif

// What lets Clang warn of a view that outlives its buffer.
#if defined(__clang__)
#define NDVIEW_LIFETIMEBOUND [[clang::lifetimebound]]
#define NDVIEW_BORROWS [[gsl::Pointer]]
#define NDVIEW_OWNS [[gsl::Owner]]
#else
#define NDVIEW_LIFETIMEBOUND
#define NDVIEW_BORROWS
#define NDVIEW_OWNS
#endif

namespace ndv {

/// The type of every extent, stride and index.
using index_t = std::int64_t;

// Operations are declared in `ops` and reached as `ndv::name`. Argument-dependent lookup ignores a
// using-directive, so an unqualified `exp(v[0])` in a user's code never finds one of them.
namespace ops {}
using namespace ops;

namespace detail {

/// False, but only once a template is used: the condition of a `static_assert` that names a misuse.
template <class...>
inline constexpr bool never = false;

template <class T>
inline constexpr index_t bytes_of = sizeof(T);

inline constexpr int cache_line_bytes = 64;

// Without optimisation the standard's forms of these are calls, and the linker may take the
// function from a file that was built for a newer CPU.
template <class T>
inline constexpr T lowest_value = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest_value = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T smallest_normal = (std::numeric_limits<T>::min)();

template <class To, class From>
NDVIEW_INLINE constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

// In place of std::min and std::max, whose header is slow to parse and whose names are macros on
// Windows.
NDVIEW_INLINE constexpr index_t smaller(index_t a, index_t b) { return a < b ? a : b; }
NDVIEW_INLINE constexpr index_t larger(index_t a, index_t b) { return a < b ? b : a; }
NDVIEW_INLINE constexpr index_t magnitude(index_t a) { return a < 0 ? -a : a; }

/// For `a >= 0` and `b > 0`.
NDVIEW_INLINE constexpr index_t divide_up(index_t a, index_t b) { return (a + b - 1) / b; }
NDVIEW_INLINE constexpr index_t round_up(index_t a, index_t b) { return divide_up(a, b) * b; }

}  // namespace detail
}  // namespace ndv
