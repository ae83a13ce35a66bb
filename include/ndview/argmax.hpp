// Views, and argmax, argmin, max_with_index and min_with_index of dense tensors.
// It compiles faster than ndview.hpp.
#pragma once

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/ranking/argmax_axes.hpp"
#include "ndview/view.hpp"
