// What a contestant provides.
#pragma once

#include <string>

#include "harness/problem.hpp"

namespace bench {

struct Contestant {
  /// Does all the set-up that a user could do once. Empty if the task is not supported.
  Call (*prepare)(const Task& task);
  /// Null for what is not a library.
  std::string (*version)() = nullptr;
};

/// Linked into each program.
extern const Contestant ndview_contestant;

/// The one export of a rival. Each is a module of its own, loaded at run time, so that its flags,
/// headers and symbols reach neither ndview nor the other rivals.
extern "C" [[gnu::visibility("default")]] const Contestant bench_rival;

}  // namespace bench
