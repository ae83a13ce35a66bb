// The names that the cases in misuses.cmake use. They are never linked.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <vector>

#include "ndview/ndview.hpp"
#include "ndview/sampling.hpp"
#include "ndview/vision.hpp"

extern std::vector<float> buffer;
extern ndv::TensorView<float> x;
extern ndv::TensorView<float> y;
extern ndv::TensorView<const float> read_only;
extern ndv::TensorView<float, 2> matrix;
extern ndv::TensorView<int> labels;
extern ndv::TensorView<std::string> words;
extern ndv::TensorView<std::complex<float>> spectrum;
extern ndv::Tensor<float> tensor;
extern ndv::AnyView any;
extern ndv::AnyTensor any_tensor;

/// A tensor that nothing else keeps alive.
template <class Tensor = ndv::Tensor<float>>
Tensor temporary();
