#include "support/target.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#if defined(_M_X64) && !defined(__x86_64__)
#include <windows.h>
#endif

namespace ndv::test {
namespace {

std::vector<std::string_view> targets_of_this_cpu() {
#if defined(NDVIEW_NO_SIMD)
  return {"scalar"};
#elif defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return {"sse2"};
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl"))
    return {"sse2", "avx2"};
  return {"sse2", "avx2", "avx512"};
#elif defined(_M_X64)
  if (!IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE)) return {"sse2"};
  if (!IsProcessorFeaturePresent(PF_AVX512F_INSTRUCTIONS_AVAILABLE)) return {"sse2", "avx2"};
  return {"sse2", "avx2", "avx512"};
#elif defined(__aarch64__) || defined(_M_ARM64)
  return {"neon"};
#elif defined(__wasm_simd128__)
  return {"wasm"};
#else
  return {"scalar"};
#endif
}

const bool cpu_has_target = [] {
  if (std::ranges::count(targets_of_this_cpu(), expected_target()) > 0) return true;
  std::puts("Skipped: this CPU lacks the instruction set that NDVIEW_SIMD names");
  constexpr int skip_return_code = 77;
  std::exit(skip_return_code);
}();

}  // namespace

std::string_view expected_target() {
  const char* const asked = std::getenv("NDVIEW_SIMD");
  return asked != nullptr ? asked : targets_of_this_cpu().back();
}

}  // namespace ndv::test
