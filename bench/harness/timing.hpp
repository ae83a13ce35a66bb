// Timing several calls against each other on a machine whose speed drifts.
#pragma once

#include <functional>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

struct Effort {
  int rounds;
  double seconds_per_round;  ///< A call is repeated to fill this.
  double seconds_per_call;   ///< A call that needs more over all rounds gets fewer rounds.
  Index checked_elements;
};

inline constexpr Effort quick_effort{
    .rounds = 21, .seconds_per_round = 1e-3, .seconds_per_call = 0.15, .checked_elements = 1 << 19};
inline constexpr Effort full_effort{.rounds = 101,
                                    .seconds_per_round = 2e-3,
                                    .seconds_per_call = 1.5,
                                    .checked_elements = Index{1} << 62};

/// The median seconds of each call. Their many short rounds run in a random order, so
/// that drift and noise fall on all alike.
std::vector<double> time_interleaved(const std::vector<Call>& calls, const Effort& effort);

/// Makes some call as many times as it is told to.
using Batch = std::function<void(int repeats)>;

Batch repeated(Call call);

/// The median seconds of one call of each. A batch takes milliseconds, so that the round trip to a
/// peer in another process counts for little.
std::vector<double> time_in_batches(const std::vector<Batch>& batches);

}  // namespace bench
