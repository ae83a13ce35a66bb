// From a language model's logits to its next token: Sampler, penalize and apply_bitmask.
#pragma once

#include "ndview/ops/sampling/bitmask.hpp"
#include "ndview/ops/sampling/penalize.hpp"
#include "ndview/ops/sampling/sampler.hpp"
#include "ndview/view.hpp"
