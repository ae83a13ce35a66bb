// Sparse tensors: the views, and every operation on them.
#pragma once

#include "ndview/sparse/formats/print.hpp"
#include "ndview/sparse/ops/argmax.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/sparse/ops/softmax.hpp"
#include "ndview/sparse/ops/sum.hpp"
#include "ndview/sparse/ops/to_dense.hpp"
#include "ndview/sparse/ops/topk.hpp"
#include "ndview/sparse/views.hpp"
