// Discrete Fourier transforms, scaled as in NumPy. Needs Eigen 3.4 or later.
// The `_into` forms allocate their work space too.
#pragma once

#include "ndview/ops/fft/fft.hpp"
#include "ndview/ops/fft/stft.hpp"
#include "ndview/view.hpp"
