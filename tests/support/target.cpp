#include "support/target.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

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
#elif defined(__aarch64__)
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
