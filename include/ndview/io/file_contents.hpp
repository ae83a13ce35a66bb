// FileContents: bytes of a file in memory, and what keeps them there.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "ndview/io/raw_elements.hpp"

namespace ndv::detail {

struct FileContents {
  ByteSpan bytes;
  /// Keeps the bytes alive, and writing to them changes no file. Null if they are only on loan.
  Owner owner;
};

inline FileContents contents_of(std::vector<std::byte>&& bytes) {
  const auto owner = std::make_shared<std::vector<std::byte>>(std::move(bytes));
  return {*owner, owner};
}

}  // namespace ndv::detail
