// The sampler's one kernel, which sums the weights of the best tokens. A token's weight is its
// probability over that of the very best.
#pragma once

#include <cmath>
#include <cstring>

#include "ndview/core/dtype/float_bits.hpp"
#include "ndview/simd/math.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Names the best tokens with no need to sort them: those above `logit`, and those that equal it
/// and come before position `end`.
struct Cutoff {
  float logit;
  index_t end;
};

/// The kernel gives one sum for each stretch of this many tokens.
inline constexpr index_t tokens_per_sum = 256;

struct WeighJob {
  const float* logits;
  index_t count;
  float maximum;
  ExpScale<float> scale;
  Cutoff cutoff;
  float* sums;
  /// Is left with the weights of the last stretch, where a token that is cut off has 0.
  float* weights;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/sampling/weigh.inl"
#include "ndview/simd/for_each_target.inl"
