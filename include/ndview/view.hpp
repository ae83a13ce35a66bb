// Views and tensors alone: no kernels, no dependencies, quick to compile.
#pragma once

#include "ndview/core/view/allocate.hpp"
#include "ndview/core/view/any_tensor.hpp"
#include "ndview/core/view/any_view.hpp"
#include "ndview/core/view/copy.hpp"
#include "ndview/core/view/element_operators.hpp"
#include "ndview/core/view/print.hpp"
#include "ndview/core/view/tensor.hpp"
#include "ndview/core/view/tensor_view.hpp"
#include "ndview/version.hpp"
