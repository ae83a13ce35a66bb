// matmul of dense and sparse tensors, dot and inverse. Needs Eigen 3.4 or later.
#pragma once

#include "ndview/ops/linalg/inverse.hpp"
#include "ndview/ops/linalg/matmul.hpp"
#include "ndview/sparse/ops/matmul.hpp"
#include "ndview/sparse/views.hpp"
#include "ndview/view.hpp"
