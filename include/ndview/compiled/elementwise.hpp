// The element-wise kernels.
#pragma once

#include "ndview/ops/elementwise/kernel_table.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template MapKernel compiled_kernel<float>(std::size_t);
template MapKernel compiled_kernel<double>(std::size_t);
template MapKernel compiled_kernel<std::int8_t>(std::size_t);
template MapKernel compiled_kernel<std::int16_t>(std::size_t);
template MapKernel compiled_kernel<std::int32_t>(std::size_t);
template MapKernel compiled_kernel<std::int64_t>(std::size_t);
template MapKernel compiled_kernel<std::uint8_t>(std::size_t);
template MapKernel compiled_kernel<std::uint16_t>(std::size_t);
template MapKernel compiled_kernel<std::uint32_t>(std::size_t);
template MapKernel compiled_kernel<std::uint64_t>(std::size_t);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
