// The memory of one task.
#pragma once

#include <cstddef>
#include <memory>

#include "harness/problem.hpp"

namespace bench {

/// Owns one input and one set of outputs. All implementations share them, so none is luckier than
/// another in alignment or in the physical pages it gets.
class Buffers {
 public:
  /// The input is normal(0, 4), and the same in every run.
  explicit Buffers(const Problem& problem);

  [[nodiscard]] const Task& task() const { return task_; }

  /// Overwrites the outputs, so that no implementation passes on the previous one's answer.
  void spoil_outputs() const;

 private:
  struct Free {
    void operator()(void* memory) const;
  };
  using Buffer = std::unique_ptr<void, Free>;
  static Buffer allocate(std::size_t bytes);

  std::size_t value_bytes_;
  std::size_t index_bytes_;
  Buffer input_;
  Buffer values_;
  Buffer indices_;
  Task task_;
};

}  // namespace bench
