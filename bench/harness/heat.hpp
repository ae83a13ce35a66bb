// One heat of the race: everyone on one problem.
#pragma once

#include <optional>
#include <vector>

#include "harness/rivals.hpp"
#include "harness/timing.hpp"

namespace bench {

struct Finish {
  const Rival* rival;
  double seconds;
};

struct Heat {
  Problem problem;
  double ndview_seconds = 0.0;
  std::vector<Finish> finishes;  ///< The rivals that support the problem and got it right.

  [[nodiscard]] std::optional<Finish> fastest_peer() const;
  [[nodiscard]] std::optional<Finish> finish_of(Role role) const;

  /// How many times as fast ndview is as that finisher.
  [[nodiscard]] std::optional<double> speedup_over(const std::optional<Finish>& finish) const;
};

/// Checks and times everyone. Empty if ndview was built without the problem's element type.
std::optional<Heat> run_heat(const Problem& problem, const std::vector<Rival>& rivals,
                             const Effort& effort);

}  // namespace bench
