// Views, and softmax, log_softmax and logsumexp of dense tensors.
// It compiles faster than ndview.hpp.
#pragma once

#include "ndview/ops/softmax/logsumexp.hpp"
#include "ndview/ops/softmax/softmax.hpp"
#include "ndview/view.hpp"
