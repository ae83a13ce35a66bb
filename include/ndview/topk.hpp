// Views, and topk and softmax_topk of dense tensors.
// It compiles faster than ndview.hpp.
#pragma once

#include "ndview/ops/ranking/topk.hpp"
#include "ndview/view.hpp"
