// The sizes at which the engines and kernels change route or cut work, from their own constants.
#pragma once

#include <vector>

#include "ndview/core/config.hpp"

namespace ndv::test {

enum class Engine { softmax, ranking, reduction, elementwise };

/// The boundaries of `engine`, for elements of any width, on the target in use.
std::vector<index_t> boundaries_of(Engine engine);

}  // namespace ndv::test
