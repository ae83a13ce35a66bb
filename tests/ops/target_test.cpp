// CTest runs the operations' tests once for each value of NDVIEW_SIMD. This checks that it took
// hold.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "ndview/simd/targets.hpp"

namespace ndv::test {
namespace {

TEST(Target, IsTheWidestThatTheCpuAndTheEnvironmentAllow) {
#if defined(NDVIEW_NO_SIMD)
  const std::vector<std::string_view> supported{"scalar"};
#elif defined(__x86_64__)
  std::vector<std::string_view> supported{"sse2"};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.emplace_back("avx2");
  }
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    supported.emplace_back("avx512");
  }
#elif defined(__aarch64__)
  const std::vector<std::string_view> supported{"neon"};
#elif defined(__wasm_simd128__)
  const std::vector<std::string_view> supported{"wasm"};
#else
  const std::vector<std::string_view> supported{"scalar"};
#endif
  const char* const cap = std::getenv("NDVIEW_SIMD");
  const bool has_cap = cap != nullptr && std::ranges::count(supported, std::string_view(cap)) > 0;
  EXPECT_EQ(simd_target(), has_cap ? cap : supported.back());
}

}  // namespace
}  // namespace ndv::test
