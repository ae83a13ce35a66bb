// Where a path leads on POSIX systems: through symbolic links, to a name or to a descriptor.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::os {

using Path = std::string;
using PathView = std::string_view;

inline Path to_path(std::string_view text) { return Path(text); }
inline std::string to_text(const Path& path) { return path; }

/// Up to and including the last separator.
inline Path folder_of(const Path& path) { return path.substr(0, path.rfind('/') + 1); }

/// The absolute name of `folder`, with no links in it; or `folder` itself, if it cannot be found.
/// Both end in a separator.
inline Path real_folder(const Path& folder) {
  struct Release {
    void operator()(char* text) const { std::free(text); }
  };
  const std::unique_ptr<char, Release> real(::realpath((folder + '.').c_str(), nullptr));
  return real ? Path(real.get()) + '/' : folder;
}

/// A file descriptor, which need not be open.
struct Descriptor {
  int number;
  /// False if it is another process's.
  bool is_own;
  /// Its entry in /dev/fd or /proc/PID/fd.
  Path entry;
};

/// The descriptor that `path` stands for, if it is itself such an entry.
inline std::optional<Descriptor> descriptor_at(const Path& path) {
  const Path name = path.substr(path.rfind('/') + 1);
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  if (number < 0 || name != std::to_string(number)) return std::nullopt;
  const Path folder = real_folder(folder_of(path));
  if (folder == "/dev/fd/") return Descriptor{number, true, path};
  if (!folder.starts_with("/proc/") || !folder.ends_with("/fd/")) return std::nullopt;
  return Descriptor{number, folder.starts_with(real_folder("/proc/self/")), path};
}

/// Replaces `path` with the name that its symbolic links lead to, which need not exist yet. It
/// stops at a descriptor, whose link only describes a file, as in "/tmp/log (deleted)".
inline bool follow_links(Path& path) {
  constexpr int most_links = 40;
  for (int followed = 0; followed < most_links; ++followed) {
    if (descriptor_at(path)) return true;
    char text[4096];
    const ssize_t length = ::readlink(path.c_str(), text, sizeof text);
    if (length <= 0) return true;
    path = text[0] == '/' ? Path() : folder_of(path);
    path.append(text, static_cast<std::size_t>(length));
  }
  errno = ELOOP;
  return false;
}

/// The descriptor that `path` leads to, as /dev/stdout does to 1.
inline std::optional<Descriptor> descriptor_named(Path path) {
  return follow_links(path) ? descriptor_at(path) : std::nullopt;
}

inline bool names_descriptor(const Path& path) { return descriptor_named(path).has_value(); }

}  // namespace ndv::detail::inline NDVIEW_BUILD::os
