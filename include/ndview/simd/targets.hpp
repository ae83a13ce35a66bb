// Which instruction sets a build holds kernels for, and which of them this CPU runs.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "ndview/core/config.hpp"

#if NDVIEW_X86_64 && defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// An instruction set, and the bits by which an x86 CPU says that it has it.
struct Target {
  std::string_view name;
  std::uint32_t leaf_1_ecx = 0;
  std::uint32_t leaf_7_ebx = 0;
  std::uint32_t saved_registers = 0;
};

// The table of targets, narrowest first, and their namespaces in the same order.
#if NDVIEW_X86_64
inline constexpr Target targets[] = {
    {"sse2"},
    {"avx2", 0x38801000, 0x00000128, 0x06},    // FMA, POPCNT, OSXSAVE, AVX, F16C; BMI, AVX2, BMI2
    {"avx512", 0x38801000, 0xC0030128, 0xE6},  // and AVX-512 F, DQ, BW and VL
};
#define NDVIEW_ON_EACH_TARGET(...) &baseline::__VA_ARGS__, &avx2::__VA_ARGS__, &avx512::__VA_ARGS__
#else
inline constexpr Target targets[] = {{NDVIEW_SSE2   ? "sse2"
                                      : NDVIEW_NEON ? "neon"
                                      : NDVIEW_WASM ? "wasm"
                                                    : "scalar"}};
#define NDVIEW_ON_EACH_TARGET(...) &baseline::__VA_ARGS__
#endif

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

inline bool cpu_has(const Target& target) {
  const auto has = [](std::uint32_t word, std::uint32_t bits) { return (word & bits) == bits; };
  return read_cpuid(0).eax >= 7 && has(read_cpuid(1).ecx, target.leaf_1_ecx) &&
         has(read_cpuid(7).ebx, target.leaf_7_ebx) &&
         has(saved_registers(), target.saved_registers);
}

#else

inline bool cpu_has(const Target& /*target*/) { return false; }

#endif

/// The widest target that the CPU has, up to the one that the environment names.
NDVIEW_COLD inline int choose_target() {
#if defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)  // Microsoft deprecates getenv
#endif
  const char* const cap = std::getenv("NDVIEW_SIMD");
#if defined(_MSC_VER)
#pragma warning(pop)
#endif
  int target = 0;
  while (target + 1 < std::ssize(targets) && (cap == nullptr || targets[target].name != cap) &&
         cpu_has(targets[target + 1])) {
    ++target;
  }
  return static_cast<int>(larger(target, NDVIEW_LOWEST_TARGET));
}

/// -1 until the first kernel runs. A local static would cost each call a guard.
inline std::atomic<int> chosen_target = -1;

NDVIEW_COLD inline int remember_target() {
  static const int target = choose_target();
  chosen_target.store(target, std::memory_order_relaxed);
  return target;
}

NDVIEW_INLINE int active_target() {
  const int target = chosen_target.load(std::memory_order_relaxed);
  return target >= 0 ? target : remember_target();
}

/// The target for a single run of `bytes`. One that two AVX2 vectors cover is quicker with those.
NDVIEW_INLINE int target_for_run(index_t bytes) {
  const int target = chosen_target.load(std::memory_order_relaxed);
  if (bytes <= 64 && target >= 1) [[likely]]
    return 1;
  return active_target();
}

/// One kernel as compiled for each of `targets`, in their order.
template <auto First, auto... Wider>
inline constexpr decltype(First) kernel_table[] = {First, Wider...};

}  // namespace detail::inline NDVIEW_BUILD

inline namespace NDVIEW_BUILD {

/// The instruction set that the kernels use: "avx512", "avx2", "sse2", "neon", "wasm" or "scalar".
/// The environment variable `NDVIEW_SIMD`, read at first use, caps it at "avx2" or "sse2", though
/// not below what the build's own flags allow.
inline std::string_view simd_target() { return detail::targets[detail::active_target()].name; }

}  // namespace NDVIEW_BUILD
}  // namespace ndv

// NDVIEW_KERNELS(kernel<T>) is an array of pointers to that kernel, as compiled for each target,
// and NDVIEW_DISPATCH(kernel<T>) is the one for the active target.
#define NDVIEW_KERNELS(...) kernel_table<NDVIEW_ON_EACH_TARGET(__VA_ARGS__)>
#define NDVIEW_DISPATCH(...) NDVIEW_KERNELS(__VA_ARGS__)[active_target()]
