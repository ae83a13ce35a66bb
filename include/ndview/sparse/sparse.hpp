// Sparse tensors: the views, and every operation on them.
#pragma once

#include "ndview/sparse/argmax.hpp"
#include "ndview/sparse/convert.hpp"
#include "ndview/sparse/print.hpp"
#include "ndview/sparse/softmax.hpp"
#include "ndview/sparse/sum.hpp"
#include "ndview/sparse/to_dense.hpp"
#include "ndview/sparse/topk.hpp"
#include "ndview/sparse/views.hpp"
