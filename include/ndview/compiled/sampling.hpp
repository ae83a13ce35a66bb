// The sampler.
#pragma once

#include "ndview/ops/sampling/engine.hpp"
