// Turning short blocks on their side, so that each element of a vector works on a block of its own.
#pragma once

#include <cstring>

#include "ndview/engine/panel.hpp"
#include "ndview/simd/vector.hpp"

#define NDVIEW_PER_TARGET "ndview/engine/transpose.inl"
#include "ndview/simd/for_each_target.inl"
