// The values that contestants are given.
#pragma once

#include <cstdint>

#include "harness/problem.hpp"

namespace bench {

/// What each lane holds.
enum class Pattern : std::uint8_t {
  random,         ///< normal(0, 4)
  mostly_masked,  ///< -inf at 99 places in 100
  all_masked,     ///< -inf
  far_below,      ///< one peak, so high that exp(x - max) is 0 elsewhere
  subnormal,      ///< one peak, so high that exp(x - max) is subnormal or nearly so elsewhere
  ascending,
  descending,
  constant,
};

/// Writes `task.input`. The values are the same in every run.
void fill_input(const Task& task, Pattern pattern);

}  // namespace bench
