// Files on POSIX systems.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "ndview/io/os_common.hpp"

namespace ndv::detail::os {

using Path = std::string;
using PathView = std::string_view;

inline Path to_path(std::string_view text) { return Path(text); }
inline std::string to_text(const Path& path) { return path; }

/// Up to and including the last separator.
inline Path folder_of(const Path& path) { return path.substr(0, path.rfind('/') + 1); }

inline std::string last_error() { return std::generic_category().message(errno); }
inline bool last_error_is_name_taken() { return errno == EEXIST; }
inline unsigned long process_id() { return static_cast<unsigned long>(::getpid()); }

/// Repeats a call that a signal interrupted.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

inline FileStatus to_status(const struct stat& info) {
  if (S_ISREG(info.st_mode)) return {FileKind::regular, static_cast<std::uint64_t>(info.st_size)};
  if (S_ISDIR(info.st_mode)) return {FileKind::directory};
  return {S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode) ? FileKind::pipe : FileKind::device};
}

/// Follows symbolic links.
inline FileKind kind_of(const Path& path) {
  struct stat info = {};
  return ::stat(path.c_str(), &info) == 0 ? to_status(info).kind : FileKind::missing;
}

/// Replaces `path` with the name that its symbolic links lead to, which need not exist yet.
inline bool follow_links(Path& path) {
  constexpr int most_links = 40;
  for (int followed = 0; followed < most_links; ++followed) {
    char text[4096];
    const ssize_t length = ::readlink(path.c_str(), text, sizeof text);
    if (length <= 0) return true;
    path = text[0] == '/' ? Path() : folder_of(path);
    path.append(text, static_cast<std::size_t>(length));
  }
  errno = ELOOP;
  return false;
}

/// Gives the file `from` the name `to`, in one step.
inline bool rename_over(const Path& from, const Path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

inline void remove_file(const Path& path) { ::unlink(path.c_str()); }

class File {
 public:
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(); }

  bool open_to_read(const Path& path) { return open_with(path, O_RDONLY, 0); }

  /// Neither creates nor truncates.
  bool open_to_write(const Path& path) { return open_with(path, O_WRONLY, 0); }

  /// Creates a file under a name that must be free.
  bool create(const Path& path) { return open_with(path, O_WRONLY | O_CREAT | O_EXCL, 0666); }

  /// Creates a file that is to replace `earlier`, with its permissions and, if allowed, its owner.
  bool create_like(const Path& path, const Path& earlier) {
    struct stat info = {};
    if (::faccessat(AT_FDCWD, earlier.c_str(), W_OK, AT_EACCESS) != 0) return false;
    if (::stat(earlier.c_str(), &info) != 0) return false;
    if (!open_with(path, O_WRONLY | O_CREAT | O_EXCL, 0600)) return false;
    const bool has_group = ::fchown(descriptor_, info.st_uid, info.st_gid) == 0 ||
                           ::fchown(descriptor_, static_cast<uid_t>(-1), info.st_gid) == 0;
    // A different group must gain nothing: it gets no more than everyone had.
    const mode_t kept = has_group ? 0777 : 0707 | (info.st_mode & 07) << 3;
    // This fails only on file systems that have no permissions to keep.
    ::fchmod(descriptor_, info.st_mode & kept);
    return true;
  }

  [[nodiscard]] FileStatus status() const {
    struct stat info = {};
    return ::fstat(descriptor_, &info) == 0 ? to_status(info) : FileStatus();
  }

  /// The number of bytes read: 0 at the end, and negative on failure.
  std::ptrdiff_t read_some(std::span<std::byte> into) {
    return uninterrupted(
        [&] { return ::read(descriptor_, into.data(), one_transfer(into.size())); });
  }

  /// The number of bytes written, or a negative one on failure.
  std::ptrdiff_t write_some(std::span<const std::byte> bytes) {
    return uninterrupted(
        [&] { return ::write(descriptor_, bytes.data(), one_transfer(bytes.size())); });
  }

  /// Waits until what was written is on the disk, where the file system can promise that.
  bool flush_to_disk() {
    return uninterrupted([&] { return ::fsync(descriptor_); }) == 0 || errno == EINVAL;
  }

  /// A copy-on-write mapping of the first `length` bytes, which outlives this; null on failure.
  [[nodiscard]] std::shared_ptr<void> map(std::size_t length) const {
#if defined(MAP_NORESERVE)
    constexpr int flags = MAP_PRIVATE | MAP_NORESERVE;  // So the file may be larger than memory.
#else
    constexpr int flags = MAP_PRIVATE;
#endif
    void* const start = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, flags, descriptor_, 0);
    if (start == MAP_FAILED) return nullptr;
    return {start, [length](void* mapping) { ::munmap(mapping, length); }};
  }

  bool close() {
    const bool closed = descriptor_ < 0 || ::close(descriptor_) == 0;
    descriptor_ = -1;
    return closed;
  }

 private:
  bool open_with(const Path& path, int flags, mode_t mode) {
    descriptor_ =
        uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode); });
    return descriptor_ >= 0;
  }

  int descriptor_ = -1;
};

}  // namespace ndv::detail::os
