// What the sampler's engine is asked to do, and the memory that it is lent.
#pragma once

#include <cstdint>
#include <vector>

#include "ndview/core/index.hpp"

namespace ndv {

/// The options of a `Sampler`. The first four apply in this order, and their defaults switch them
/// off.
struct SamplerOptions {
  /// Divides the logits. 0 always gives the best token.
  double temperature = 1;
  /// Keeps this many of the best tokens.
  Index top_k = 0;
  /// Keeps the fewest of the best that hold this share of what is left, and at least one.
  double top_p = 1;
  /// Keeps the tokens that are at least this many times as likely as the best.
  double min_p = 0;
  /// Seeds a `std::mt19937_64`.
  std::uint64_t seed = 0;
};

namespace detail {

/// Kept from token to token. The sizes depend on the options and the vocabulary alone.
struct SamplerMemory {
  NDVIEW_PER_BUILD SamplerMemory() = default;
  NDVIEW_PER_BUILD SamplerMemory(const SamplerMemory&) = default;
  NDVIEW_PER_BUILD SamplerMemory(SamplerMemory&&) noexcept = default;
  NDVIEW_PER_BUILD SamplerMemory& operator=(const SamplerMemory&) = default;
  NDVIEW_PER_BUILD SamplerMemory& operator=(SamplerMemory&&) noexcept = default;
  ~SamplerMemory() = default;

  std::vector<float> widened;
  std::vector<std::int32_t> keys;
  std::vector<index_t> positions;
  std::vector<float> best_logits;
  std::vector<float> sums;
};

/// One contiguous row of logits, which is not empty.
struct SamplerCall {
  const float* logits;
  index_t count;
  const SamplerOptions& options;
  SamplerMemory& memory;
};

}  // namespace detail
}  // namespace ndv
