// Compiles the kernels and the cold code once for a whole project. Define
// NDVIEW_SEPARATE_COMPILATION in every file that includes ndview, and include this header in
// exactly one of them. The others then see neither the kernels nor xsimd.
#pragma once

#ifndef NDVIEW_SEPARATE_COMPILATION
#error "define NDVIEW_SEPARATE_COMPILATION for every file of the project, this one too"
#endif

#include "ndview/compiled/core.hpp"
#include "ndview/compiled/dot.hpp"
#include "ndview/compiled/elementwise.hpp"
#include "ndview/compiled/engine.hpp"
#include "ndview/compiled/fft.hpp"
#include "ndview/compiled/npy.hpp"
#include "ndview/compiled/ranking.hpp"
#include "ndview/compiled/reduce.hpp"
#include "ndview/compiled/sampling.hpp"
#include "ndview/compiled/softmax.hpp"
#include "ndview/compiled/sort.hpp"
#include "ndview/compiled/vision.hpp"
