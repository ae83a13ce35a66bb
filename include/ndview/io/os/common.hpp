// What posix.hpp and windows.hpp share. Each offers the same few calls on files, which report a
// failure by their result and leave its reason in `last_error()`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::os {

/// `missing` also stands for a file that cannot be examined.
enum class FileKind { missing, regular, directory, pipe, device };

struct FileStatus {
  FileKind kind = FileKind::missing;
  std::uint64_t size = 0;
  /// Where the path named a descriptor: how far into its file that is, and whether it can write.
  std::uint64_t position = 0;
  bool is_writable = false;
};

/// How much of a transfer to ask for in one call: no system takes more than 2 GiB.
constexpr std::uint32_t one_transfer(std::size_t bytes) {
  constexpr std::uint32_t most = 1U << 30;
  return bytes < most ? static_cast<std::uint32_t>(bytes) : most;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::os
