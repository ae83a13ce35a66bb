// InputFile: a file or pipe that is open for reading or mapping.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ndview/io/file/file_contents.hpp"
#include "ndview/io/file/file_path.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

class InputFile {
 public:
  InputFile(const char* context, const FilePath& path) {
    if (!file_.open_to_read(path.native())) {
      fail(ErrorKind::io, context,
           {"cannot open the file: ", os::last_error_is_bad_descriptor()
                                          ? "the descriptor is closed or write-only"
                                          : os::last_error()});
    }
    status_ = file_.status();
    if (status_.kind == os::FileKind::missing) {
      fail(ErrorKind::io, context, {"cannot examine the file: ", os::last_error()});
    }
    if (status_.kind != os::FileKind::regular && status_.kind != os::FileKind::pipe) {
      fail(ErrorKind::io, context,
           {"it is a ", status_.kind == os::FileKind::directory ? "directory" : "device",
            ", not a file"});
    }
    if (status_.size > PTRDIFF_MAX) {
      fail(ErrorKind::overflow, context, {"its ", status_.size, " bytes are too many to address"});
    }
    // A descriptor at the end of its file has just written it, so all of that is meant.
    if (status_.position < status_.size) start_ = static_cast<std::size_t>(status_.position);
  }

  /// 0 for a pipe.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(status_.size) - start_; }

  /// A small file is as quick to read. A save to a writable descriptor changes its file in place,
  /// which would show through a mapping.
  [[nodiscard]] bool suits_mapping() const { return size() >= 1 << 20 && !status_.is_writable; }

  [[nodiscard]] FileContents map(const char* context) const {
    const std::shared_ptr<void> mapping = file_.map(start_ + size());
    if (!mapping) {
      fail(ErrorKind::io, context,
           {"cannot map the file's ", size(), " bytes: ", os::last_error()});
    }
    return {{static_cast<const std::byte*>(mapping.get()) + start_, size()}, mapping};
  }

  /// `length` bytes of a regular file, or as many as it has from `offset` on.
  [[nodiscard]] FileContents read(const char* context, std::size_t offset, std::size_t length) {
    const auto memory = std::const_pointer_cast<void>(allocate_bytes(static_cast<index_t>(length)));
    const std::span buffer(static_cast<std::byte*>(memory.get()), length);
    return {buffer.first(read_into(context, buffer, start_ + offset)), memory, length};
  }

  [[nodiscard]] FileContents read_all(const char* context) {
    if (status_.kind == os::FileKind::regular) return read(context, 0, size());
    constexpr std::size_t step = 1 << 16;
    std::vector<std::byte> bytes;
    for (std::size_t count = step; count == step;) {
      bytes.resize(bytes.size() + step);
      count = read_into(context, std::span(bytes).last(step), 0);
      bytes.resize(bytes.size() - step + count);
    }
    const std::size_t capacity = bytes.capacity();
    FileContents contents = contents_of(std::move(bytes));
    contents.buffer_size = capacity;
    return contents;
  }

 private:
  /// Fills `buffer`, or as much of it as the file has left, and returns how much that was. A pipe
  /// has no use for `offset`.
  std::size_t read_into(const char* context, std::span<std::byte> buffer, std::size_t offset) {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const std::span rest = buffer.subspan(filled);
      const std::ptrdiff_t count = status_.kind == os::FileKind::pipe
                                       ? file_.read_some(rest)
                                       : file_.read_some_at(offset + filled, rest);
      if (count < 0) fail(ErrorKind::io, context, {"cannot read the file: ", os::last_error()});
      if (count == 0) break;
      filled += static_cast<std::size_t>(count);
    }
    return filled;
  }

  os::File file_;
  os::FileStatus status_;
  /// The bytes before this are left out: a descriptor has already passed them.
  std::size_t start_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
