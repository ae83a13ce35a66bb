// FileContents: bytes of a file in memory, and what keeps them there.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "ndview/io/file/raw_elements.hpp"

namespace ndv::detail {

struct FileContents {
  ByteSpan bytes;
  /// Keeps the bytes alive, and writing to them changes no file. Null if they are only on loan.
  Owner owner;
  /// The size of the buffer that the bytes were read into; 0 for a mapping or a caller's vector.
  std::size_t buffer_size = 0;

  /// Some of the bytes. They are only on loan if to own them would keep a much larger buffer alive.
  [[nodiscard]] FileContents part(ByteSpan some) const {
    // Room for a header, so that a large file of one tensor is not copied.
    constexpr std::size_t most_waste = 4096;
    return {some, buffer_size <= some.size() + most_waste ? owner : nullptr, buffer_size};
  }
};

NDVIEW_PER_BUILD inline FileContents contents_of(std::vector<std::byte>&& bytes) {
  const auto owner = std::make_shared<std::vector<std::byte>>(std::move(bytes));
  return {*owner, owner};
}

}  // namespace ndv::detail
