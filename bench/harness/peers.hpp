// What ndview is measured against.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "peers/implementation.hpp"

namespace bench {

enum class Role : std::uint8_t {
  library,
  hand_loop,
  floor,  ///< Only moves the bytes, so it has no answer and never counts as the fastest.
};

struct Peer {
  std::string name;
  Role role;
  Implementation implementation;
};

/// Loads every peer that was built, limited to one thread, and names the others on stderr.
std::vector<Peer> load_peers();

/// One line with the version of ndview and of each library.
std::string describe_versions(const std::vector<Peer>& peers);

}  // namespace bench
