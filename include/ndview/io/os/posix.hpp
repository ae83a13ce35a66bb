// Files on POSIX systems.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>

#include "ndview/io/os/common.hpp"
#include "ndview/io/os/posix_paths.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::os {

inline std::string last_error() { return std::generic_category().message(errno); }
inline bool last_error_is_name_taken() { return errno == EEXIST; }
inline bool last_error_is_bad_descriptor() { return errno == EBADF; }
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

/// Whether a descriptor of this process is open for `access`, which is O_RDONLY or O_WRONLY.
inline bool is_open_for(int descriptor, int access) {
  const int flags = ::fcntl(descriptor, F_GETFL);
#if defined(O_PATH)
  if ((flags & O_PATH) != 0) return false;
#endif
  return flags >= 0 && ((flags & O_ACCMODE) == access || (flags & O_ACCMODE) == O_RDWR);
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

  /// A path that names a descriptor reads on from where the program has got to.
  bool open_to_read(const Path& path) {
    const std::optional<Descriptor> named = descriptor_named(path);
    if (!named || !named->is_own) return open_with(path, O_RDONLY, 0);
    is_writable_ = is_open_for(named->number, O_WRONLY);
    if (!is_open_for(named->number, O_RDONLY)) {
      return kind_of(path) == FileKind::regular ? open_with(path, O_RDONLY, 0) : refuse();
    }
    is_stdin_ = named->number == ::fileno(stdin);
    // This moves the descriptor back over what stdio has read ahead.
    if (is_stdin_ && kind_of(path) == FileKind::regular) std::fflush(stdin);
    return share(named->number);
  }

  /// Neither creates nor truncates. A path that names a descriptor writes as that would.
  bool open_to_write(const Path& path) {
    const std::optional<Descriptor> named = descriptor_named(path);
    if (!named) return open_with(path, O_WRONLY, 0);
    // What was printed earlier must arrive earlier, and any descriptor may be a copy of these.
    std::fflush(stdout);
    std::fflush(stderr);
    if (named->is_own) {
      return is_open_for(named->number, O_WRONLY) ? share(named->number) : refuse();
    }
    // Another process's position cannot be shared. Its link has the mode that it was opened with.
    struct stat link = {};
    if (::lstat(named->entry.c_str(), &link) != 0) return false;
    return (link.st_mode & S_IWUSR) != 0 ? open_with(path, O_WRONLY | O_APPEND, 0) : refuse();
  }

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
    const auto kept = static_cast<mode_t>(has_group ? 0777 : 0707 | (info.st_mode & 07) << 3);
    // This fails only on file systems that have no permissions to keep.
    ::fchmod(descriptor_, info.st_mode & kept);
    return true;
  }

  /// A file that cannot seek counts as a pipe.
  [[nodiscard]] FileStatus status() const {
    struct stat info = {};
    if (::fstat(descriptor_, &info) != 0) return {};
    FileStatus result = to_status(info);
    const off_t position = ::lseek(descriptor_, 0, SEEK_CUR);
    if (position < 0 && result.kind == FileKind::regular) return {FileKind::pipe};
    if (position > 0) result.position = static_cast<std::uint64_t>(position);
    result.is_writable = is_writable_;
    return result;
  }

  /// The number of bytes read: 0 at the end, and negative on failure.
  std::ptrdiff_t read_some(std::span<std::byte> into) {
    const std::size_t most = one_transfer(into.size());
    return when_ready(POLLIN, [&]() -> std::ptrdiff_t {
      if (!is_stdin_) return ::read(descriptor_, into.data(), most);
      // The next bytes may be in stdio's buffer, and a pipe cannot take them back.
      std::clearerr(stdin);
      const std::size_t count = std::fread(into.data(), 1, most, stdin);
      return count == 0 && std::ferror(stdin) != 0 ? -1 : static_cast<std::ptrdiff_t>(count);
    });
  }

  /// `read_some` for a regular file, from `offset`. It moves no descriptor.
  std::ptrdiff_t read_some_at(std::uint64_t offset, std::span<std::byte> into) {
    const std::size_t most = one_transfer(into.size());
    return uninterrupted(
        [&] { return ::pread(descriptor_, into.data(), most, static_cast<off_t>(offset)); });
  }

  /// The number of bytes written, or a negative one on failure.
  std::ptrdiff_t write_some(std::span<const std::byte> bytes) {
    return when_ready(
        POLLOUT, [&] { return ::write(descriptor_, bytes.data(), one_transfer(bytes.size())); });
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

  /// A duplicate has the position and mode of the original, which a file opened anew would not.
  bool share(int original) {
    descriptor_ = ::fcntl(original, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return descriptor_ >= 0;
  }

  static bool refuse() {
    errno = EBADF;
    return false;
  }

  /// Repeats a transfer until it makes progress, since a shared descriptor may be non-blocking.
  template <class Transfer>
  [[nodiscard]] std::ptrdiff_t when_ready(short event, const Transfer& transfer) const {
    for (;;) {
      const std::ptrdiff_t count = uninterrupted(transfer);
      if (count >= 0 || errno != EAGAIN) return count;
      // On a blocking socket, the same error means that its timeout has passed.
      if ((::fcntl(descriptor_, F_GETFL) & O_NONBLOCK) == 0) return count;
      pollfd awaited{descriptor_, event, 0};
      if (uninterrupted([&] { return ::poll(&awaited, 1, -1); }) < 0) return -1;
    }
  }

  int descriptor_ = -1;
  bool is_stdin_ = false;
  bool is_writable_ = false;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD::os
