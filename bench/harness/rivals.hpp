// Those whom ndview is measured against.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "contestants/contestant.hpp"

namespace bench {

enum class Role : std::uint8_t {
  library,
  hand_loop,
  floor,  ///< Only moves the bytes, so it has no answer and is no peer.
};

struct Rival {
  std::string name;
  Role role;
  Contestant contestant;
};

/// Loads every rival that was built, limited to one thread, and names the others on stderr.
std::vector<Rival> load_rivals();

/// One line with the version of ndview and of each library.
std::string describe_versions(const std::vector<Rival>& rivals);

}  // namespace bench
