// The kernel of Fourier transforms. It needs no Eigen.
#pragma once

#include "ndview/ops/fft/stockham_kernels.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template Planes<float> run_stockham(const StockhamJob<float>&);
template Planes<double> run_stockham(const StockhamJob<double>&);

}  // namespace ndv::detail::inline NDVIEW_COMPILED
