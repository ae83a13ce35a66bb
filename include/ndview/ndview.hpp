// ndview: views, operations, sparse tensors and .npy files. Needs xsimd and nothing else.
#pragma once

#include "ndview/io/npy.hpp"
#include "ndview/ops/argmax.hpp"
#include "ndview/ops/cast.hpp"
#include "ndview/ops/elementwise.hpp"
#include "ndview/ops/reduce.hpp"
#include "ndview/ops/softmax.hpp"
#include "ndview/ops/topk.hpp"
#include "ndview/sparse/sparse.hpp"
#include "ndview/view.hpp"
