// xsimd, and the architecture that the library asks of it.
#pragma once

#include "ndview/core/config.hpp"

#if !NDVIEW_SCALAR
// xsimd does not compile under the I of <complex.h>, or the min and max of <windows.h>.
#pragma push_macro("I")
#pragma push_macro("min")
#pragma push_macro("max")
#undef I
#undef min
#undef max
#include <xsimd/xsimd.hpp>
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("I")

namespace ndv::detail::inline NDVIEW_BUILD {

// xsimd's symbols carry the architecture, so one that follows the flags keeps builds apart.
#if NDVIEW_NEON
using Arch = xsimd::neon64;
#elif NDVIEW_WASM
using Arch = xsimd::wasm;
#elif NDVIEW_LOWEST_TARGET > 0
using Arch = xsimd::avx2;
#elif defined(__SSE4_2__)
using Arch = xsimd::sse4_2;
#else
using Arch = xsimd::sse2;
#endif

template <class T>
using Batch = xsimd::batch<T, Arch>;

}  // namespace ndv::detail::inline NDVIEW_BUILD
#endif
