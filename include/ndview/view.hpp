// Views and tensors alone: no kernels, no dependencies, quick to compile.
#pragma once

#include "ndview/core/allocate.hpp"
#include "ndview/core/any_tensor.hpp"
#include "ndview/core/any_view.hpp"
#include "ndview/core/copy.hpp"
#include "ndview/core/element_operators.hpp"
#include "ndview/core/print.hpp"
#include "ndview/core/tensor.hpp"
#include "ndview/core/tensor_view.hpp"
#include "ndview/version.hpp"
