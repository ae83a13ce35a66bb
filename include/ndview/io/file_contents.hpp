// The bytes of a whole file: mapped if it is large, and read otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ndview/io/file_path.hpp"
#include "ndview/io/raw_elements.hpp"

namespace ndv::detail {

struct FileContents {
  ByteSpan bytes;
  /// Keeps the bytes alive, and writing to them changes no file. Null if they are only on loan.
  Owner owner;
};

/// Smaller files are read: that is as quick, and leaves nothing tied to the file.
inline constexpr std::uint64_t smallest_mapped_file = 1 << 20;

inline FileContents contents_of(std::vector<std::byte>&& bytes) {
  const auto owner = std::make_shared<std::vector<std::byte>>(std::move(bytes));
  return {*owner, owner};
}

/// Fills `buffer`, or as much of it as the file has left, and returns how much that was.
inline std::size_t read_into(const char* context, os::File& file, std::span<std::byte> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::ptrdiff_t count = file.read_some(buffer.subspan(filled));
    if (count < 0) fail(ErrorKind::io, context, {"cannot read the file: ", os::last_error()});
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  return filled;
}

inline FileContents read_pipe(const char* context, os::File& file) {
  constexpr std::size_t step = 1 << 16;
  std::vector<std::byte> bytes;
  for (std::size_t count = step; count == step;) {
    bytes.resize(bytes.size() + step);
    count = read_into(context, file, std::span(bytes).last(step));
    bytes.resize(bytes.size() - step + count);
  }
  return contents_of(std::move(bytes));
}

inline FileContents read_file(const char* context, const FilePath& path, bool may_map) {
  os::File file;
  if (!file.open_to_read(path.native())) {
    fail(ErrorKind::io, context, {"cannot open the file: ", os::last_error()});
  }
  const os::FileStatus status = file.status();
  if (status.kind == os::FileKind::pipe) return read_pipe(context, file);
  if (status.kind == os::FileKind::missing) {
    fail(ErrorKind::io, context, {"cannot examine the file: ", os::last_error()});
  }
  if (status.kind != os::FileKind::regular) {
    fail(ErrorKind::io, context,
         {"it is a ", status.kind == os::FileKind::directory ? "directory" : "device",
          ", not a file"});
  }
  if (status.size > PTRDIFF_MAX) {
    fail(ErrorKind::overflow, context, {"its ", status.size, " bytes are too many to address"});
  }
  const auto size = static_cast<std::size_t>(status.size);
  if (may_map && size >= smallest_mapped_file) {
    const std::shared_ptr<void> mapping = file.map(size);
    if (!mapping) {
      fail(ErrorKind::io, context, {"cannot map the file's ", size, " bytes: ", os::last_error()});
    }
    return {{static_cast<const std::byte*>(mapping.get()), size}, mapping};
  }
  const std::shared_ptr<void> memory = allocate_bytes(static_cast<index_t>(size));
  const std::span buffer(static_cast<std::byte*>(memory.get()), size);
  return {buffer.first(read_into(context, file, buffer)), memory};
}

}  // namespace ndv::detail
