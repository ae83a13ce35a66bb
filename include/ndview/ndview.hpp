// ndview: views, operations, sparse tensors and .npy files. Needs xsimd and nothing else.
#pragma once

#include "ndview/io/npy.hpp"
#include "ndview/ops/cast.hpp"
#include "ndview/sparse/sparse.hpp"
#include "ndview/view.hpp"
