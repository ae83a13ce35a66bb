// ndview and its peers, checked and timed on one problem.
#pragma once

#include <optional>
#include <vector>

#include "harness/peers.hpp"
#include "harness/timing.hpp"

namespace bench {

struct Timing {
  const Peer* peer;
  double seconds;
};

struct Comparison {
  Problem problem;
  double ndview_seconds = 0.0;
  std::vector<Timing> timings;  ///< The peers that support the problem and got it right.

  [[nodiscard]] std::optional<Timing> fastest_peer() const;
  [[nodiscard]] std::optional<Timing> timing_of(Role role) const;

  /// How many times as fast ndview is as that peer.
  [[nodiscard]] std::optional<double> speedup_over(const std::optional<Timing>& timing) const;
};

/// Checks and times everyone. Empty if ndview was built without the problem's element type.
std::optional<Comparison> compare(const Problem& problem, const std::vector<Peer>& peers,
                                  const Effort& effort);

}  // namespace bench
