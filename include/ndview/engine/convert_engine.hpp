// The engine of the vectorised casts.
#pragma once

#include <type_traits>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/simd/convert.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// `T` as the cast kernels know it.
template <class T>
using KernelElement =
    std::conditional_t<std::same_as<T, float16>, Float16Bits,
                       std::conditional_t<std::same_as<T, bfloat16>, Bfloat16Bits, T>>;

template <class To, class From>
void run_vector_cast(To* out, const From* in, index_t count) {
  NDVIEW_DISPATCH(convert_elements<KernelElement<To>, KernelElement<From>>)(
      reinterpret_cast<KernelElement<To>*>(out), reinterpret_cast<const KernelElement<From>*>(in),
      count);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
