// Which instruction sets a build holds kernels for, and which of them this CPU runs.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "ndview/core/config.hpp"

#if NDVIEW_X86_64 && defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

enum class Target { baseline, avx2, avx512 };

inline constexpr std::string_view target_names[] = {NDVIEW_SSE2   ? "sse2"
                                                    : NDVIEW_NEON ? "neon"
                                                    : NDVIEW_WASM ? "wasm"
                                                                  : "scalar",
                                                    "avx2", "avx512"};

#if NDVIEW_X86_64

struct CpuidLeaf {
  std::uint32_t eax, ebx, ecx, edx;
};

inline CpuidLeaf read_cpuid(int leaf) {
  CpuidLeaf words{};
#if defined(_MSC_VER) && !defined(__clang__)
  __cpuidex(reinterpret_cast<int*>(&words), leaf, 0);
#else
  __asm__("cpuid"
          : "=a"(words.eax), "=b"(words.ebx), "=c"(words.ecx), "=d"(words.edx)
          : "a"(leaf), "c"(0));
#endif
  return words;
}

/// The registers that the operating system saves. Faults on a CPU without OSXSAVE.
inline std::uint32_t saved_registers() {
#if defined(_MSC_VER) && !defined(__clang__)
  return static_cast<std::uint32_t>(_xgetbv(0));
#else
  std::uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
#endif
}

inline Target widest_supported_target() {
  constexpr std::uint32_t fma_popcnt_osxsave_avx_f16c = 0x38801000;
  constexpr std::uint32_t bmi_avx2_bmi2 = 0x00000128;
  constexpr std::uint32_t avx512_f_dq_bw_vl = 0xC0030000;
  constexpr std::uint32_t ymm_state = 0x06;
  constexpr std::uint32_t zmm_state = 0xE6;
  const auto has = [](std::uint32_t word, std::uint32_t bits) { return (word & bits) == bits; };

  if (read_cpuid(0).eax < 7 || !has(read_cpuid(1).ecx, fma_popcnt_osxsave_avx_f16c)) {
    return Target::baseline;
  }
  const std::uint32_t features = read_cpuid(7).ebx;
  const std::uint32_t saved = saved_registers();
  if (!has(features, bmi_avx2_bmi2) || !has(saved, ymm_state)) return Target::baseline;
  return has(features, avx512_f_dq_bw_vl) && has(saved, zmm_state) ? Target::avx512 : Target::avx2;
}

#else

inline Target widest_supported_target() { return Target::baseline; }

#endif

NDVIEW_COLD inline Target choose_target() {
  int target = static_cast<int>(widest_supported_target());
#if defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)  // Microsoft deprecates getenv
#endif
  const char* const cap = std::getenv("NDVIEW_SIMD");
#if defined(_MSC_VER)
#pragma warning(pop)
#endif
  for (int lower = 0; cap != nullptr && lower < target; ++lower) {
    if (target_names[lower] == cap) target = lower;
  }
  return static_cast<Target>(larger(target, NDVIEW_LOWEST_TARGET));
}

inline Target active_target() {
  static const Target target = choose_target();
  return target;
}

template <class Kernel>
Kernel for_active_target(Kernel baseline, Kernel avx2, Kernel avx512) {
  const Target target = active_target();
  return target == Target::avx512 ? avx512 : target == Target::avx2 ? avx2 : baseline;
}

}  // namespace detail::inline NDVIEW_BUILD

inline namespace NDVIEW_BUILD {

/// The instruction set that the kernels use: "avx512", "avx2", "sse2", "neon", "wasm" or "scalar".
/// The environment variable `NDVIEW_SIMD`, read at first use, caps it at one of those names.
inline std::string_view simd_target() {
  return detail::target_names[static_cast<int>(detail::active_target())];
}

}  // namespace NDVIEW_BUILD
}  // namespace ndv

// NDVIEW_DISPATCH(kernel<T>) is a pointer to that kernel, as compiled for the active target.
#if !NDVIEW_X86_64
#define NDVIEW_DISPATCH(...) (&baseline::__VA_ARGS__)
#elif NDVIEW_LOWEST_TARGET == 0
#define NDVIEW_DISPATCH(...) \
  for_active_target(&baseline::__VA_ARGS__, &avx2::__VA_ARGS__, &avx512::__VA_ARGS__)
#elif NDVIEW_LOWEST_TARGET == 1
#define NDVIEW_DISPATCH(...) \
  for_active_target(&avx2::__VA_ARGS__, &avx2::__VA_ARGS__, &avx512::__VA_ARGS__)
#else
#define NDVIEW_DISPATCH(...) (&avx512::__VA_ARGS__)
#endif
