// The right answer, worked out in long double.
#pragma once

#include <limits>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

struct Verdict {
  /// The worst error as a fraction of ndview's documented bound; infinite for a wrong selection.
  double error = 0.0;
  bool ties_to_lowest_index = true;

  [[nodiscard]] bool meets_contract() const { return error <= 1.0 && ties_to_lowest_index; }
};

inline constexpr Index every_element = std::numeric_limits<Index>::max();

class Reference {
 public:
  /// Covers evenly spaced lanes, the first and last among them, of about `max_elements` in all.
  explicit Reference(Task task, Index max_elements = every_element);

  /// Judges what the task's outputs hold now.
  [[nodiscard]] Verdict judge() const;

 private:
  struct Expected {
    long double value;
    Index index;   ///< argmax and topk
    double bound;  ///< the others
  };

  void expect_selection(const std::vector<long double>& lane);
  void expect_exponentials(const std::vector<long double>& lane);
  void judge_selection(Index lane, const Expected* expected, Verdict& verdict) const;
  void judge_exponentials(Index lane, const Expected* expected, Verdict& verdict) const;

  Task task_;
  std::vector<Index> lanes_;
  std::vector<Expected> expected_;  ///< `output_length()` entries for each of `lanes_`
};

}  // namespace bench
