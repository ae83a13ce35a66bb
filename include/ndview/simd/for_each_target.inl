// Compiles the file that NDVIEW_PER_TARGET names once for each target, in that target's namespace,
// where `Vec` and its operations are the target's own. Include simd/vector.hpp first.

#if NDVIEW_LOWEST_TARGET == 0
namespace ndv::detail::inline NDVIEW_BUILD::baseline {
#include NDVIEW_PER_TARGET
}
#endif

#if NDVIEW_X86_64 && NDVIEW_LOWEST_TARGET <= 1
NDVIEW_BEGIN_AVX2
namespace ndv::detail::inline NDVIEW_BUILD::avx2 {
#include NDVIEW_PER_TARGET  // NOLINT(readability-duplicate-include)
}
NDVIEW_END_TARGET
#endif

#if NDVIEW_X86_64
NDVIEW_BEGIN_AVX512
namespace ndv::detail::inline NDVIEW_BUILD::avx512 {
#include NDVIEW_PER_TARGET  // NOLINT(readability-duplicate-include)
}
NDVIEW_END_TARGET
#endif

#undef NDVIEW_PER_TARGET
