// What an implementation provides.
#pragma once

#include <string>

#include "harness/problem.hpp"

namespace bench {

struct Implementation {
  /// Does all the set-up that a user could do once. Empty if the task is not supported.
  Call (*prepare)(const Task& task);
  /// Null for what is not a library.
  std::string (*version)() = nullptr;
};

/// Linked into each program.
extern const Implementation ndview_implementation;

/// The one export of a peer. Each is a module of its own, loaded at run time, so that its flags,
/// headers and symbols reach neither ndview nor the other peers.
extern "C" [[gnu::visibility("default")]] const Implementation bench_peer;

}  // namespace bench
