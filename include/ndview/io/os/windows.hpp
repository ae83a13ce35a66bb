// Files on Windows: the calls of posix.hpp, which documents them.
#pragma once

#if defined(_WIN32)

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "ndview/io/os/common.hpp"
#include "ndview/io/os/win32_api.hpp"

namespace ndv::detail::inline NDVIEW_BUILD::os {

using Path = std::wstring;
using PathView = std::wstring_view;

inline Path to_path(PathView text) { return Path(text); }

inline Path to_path(std::string_view text) {
  const auto length = static_cast<int>(text.size());
  Path path(text.size(), L'\0');
  path.resize(static_cast<std::size_t>(
      win32::MultiByteToWideChar(win32::cp_acp, 0, text.data(), length, path.data(), length)));
  return path;
}

inline std::string to_text(const Path& path) {
  std::string text(4 * path.size(), '\0');
  text.resize(static_cast<std::size_t>(
      win32::WideCharToMultiByte(win32::cp_acp, 0, path.data(), static_cast<int>(path.size()),
                                 text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
  return text;
}

inline Path folder_of(const Path& path) { return path.substr(0, path.find_last_of(L"/\\:") + 1); }

/// Windows has no such paths.
inline bool names_descriptor(const Path& /*path*/) { return false; }
inline bool last_error_is_bad_descriptor() { return false; }

inline std::string last_error() {
  return std::system_category().message(static_cast<int>(win32::GetLastError()));
}
inline bool last_error_is_name_taken() { return win32::GetLastError() == win32::error_file_exists; }
inline unsigned long process_id() { return win32::GetCurrentProcessId(); }

class File {
 public:
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(); }

  bool open_with(const Path& path, win32::Dword access,
                 win32::Dword disposition = win32::open_existing, win32::Dword flags = 0) {
    const win32::Handle opened = win32::CreateFileW(path.c_str(), access, win32::file_share_all,
                                                    nullptr, disposition, flags, nullptr);
    handle_ = reinterpret_cast<std::intptr_t>(opened) == -1 ? nullptr : opened;
    return handle_ != nullptr;
  }

  bool open_to_read(const Path& path) { return open_with(path, win32::generic_read); }
  bool open_to_write(const Path& path) { return open_with(path, win32::generic_write); }
  bool create(const Path& path) { return open_with(path, win32::generic_write, win32::create_new); }

  /// Here it is `rename_over` that carries the permissions across.
  bool create_like(const Path& path, const Path& /*earlier*/) { return create(path); }

  [[nodiscard]] FileStatus status() const {
    const win32::Dword type = win32::GetFileType(handle_);
    if (type == win32::file_type_pipe) return {FileKind::pipe};
    if (type != win32::file_type_disk) return {FileKind::device};
    win32::Dword high = 0;
    const win32::Dword low = win32::GetFileSize(handle_, &high);
    return {FileKind::regular, std::uint64_t{high} << 32 | low};
  }

  /// The name that is left once every link is followed; empty if the volume cannot tell.
  [[nodiscard]] Path final_path() const {
    Path path(win32::GetFinalPathNameByHandleW(handle_, nullptr, 0, 0), L'\0');
    const auto room = static_cast<win32::Dword>(path.size());
    const win32::Dword length = win32::GetFinalPathNameByHandleW(handle_, path.data(), room, 0);
    path.resize(length < room ? length : 0);
    return path;
  }

  std::ptrdiff_t read_some(std::span<std::byte> into) {
    win32::Dword count = 0;
    if (win32::ReadFile(handle_, into.data(), one_transfer(into.size()), &count, nullptr) != 0) {
      return static_cast<std::ptrdiff_t>(count);
    }
    return win32::GetLastError() == win32::error_broken_pipe ? 0 : -1;
  }

  std::ptrdiff_t read_some_at(std::uint64_t offset, std::span<std::byte> into) {
    auto high = static_cast<long>(offset >> 32);
    // The result that marks a failure is also the low half of a valid position.
    win32::SetLastError(0);
    win32::SetFilePointer(handle_, static_cast<long>(offset), &high, win32::file_begin);
    return win32::GetLastError() == 0 ? read_some(into) : -1;
  }

  std::ptrdiff_t write_some(std::span<const std::byte> bytes) {
    win32::Dword count = 0;
    const int wrote =
        win32::WriteFile(handle_, bytes.data(), one_transfer(bytes.size()), &count, nullptr);
    return wrote != 0 ? static_cast<std::ptrdiff_t>(count) : -1;
  }

  bool flush_to_disk() { return win32::FlushFileBuffers(handle_) != 0; }

  [[nodiscard]] std::shared_ptr<void> map(std::size_t length) const {
    File section;
    section.handle_ =
        win32::CreateFileMappingW(handle_, nullptr, win32::page_writecopy, 0, 0, nullptr);
    if (section.handle_ == nullptr) return nullptr;
    void* const start = win32::MapViewOfFile(section.handle_, win32::file_map_copy, 0, 0, length);
    if (start == nullptr) return nullptr;
    return {start, [](void* mapping) { win32::UnmapViewOfFile(mapping); }};
  }

  bool close() {
    const bool closed = handle_ == nullptr || win32::CloseHandle(handle_) != 0;
    handle_ = nullptr;
    return closed;
  }

 private:
  win32::Handle handle_ = nullptr;
};

inline FileKind kind_of(const Path& path) {
  // To open a named pipe, even to look at it, would use up its connection.
  if (path.starts_with(LR"(\\.\pipe\)")) return FileKind::pipe;
  File file;
  if (file.open_with(path, 0)) return file.status().kind;
  const win32::Dword attributes = win32::GetFileAttributesW(path.c_str());
  const bool is_directory = attributes != win32::invalid_file_attributes &&
                            (attributes & win32::file_attribute_directory) != 0;
  return is_directory ? FileKind::directory : FileKind::missing;
}

inline bool follow_links(Path& path) {
  File file;
  const Path target = file.open_with(path, 0) ? file.final_path() : Path();
  if (!target.empty()) path = target;
  return true;
}

/// Unlike DeleteFileW, this also serves for a file that is still mapped.
inline void remove_file(const Path& path) {
  File().open_with(path, win32::delete_access, win32::open_existing,
                   win32::file_flag_delete_on_close);
}

inline bool rename_over(const Path& from, const Path& to) {
  if (kind_of(to) == FileKind::missing) {
    return win32::MoveFileExW(from.c_str(), to.c_str(), win32::movefile_replace_existing) != 0;
  }
  // A mapped file cannot be overwritten, but it can be moved aside.
  const Path aside = from + L".old";
  if (win32::ReplaceFileW(to.c_str(), from.c_str(), aside.c_str(),
                          win32::replacefile_ignore_merge_errors, nullptr, nullptr) != 0) {
    remove_file(aside);
    return true;
  }
  // It may have failed half way.
  const win32::Dword reason = win32::GetLastError();
  win32::MoveFileExW(aside.c_str(), to.c_str(), 0);
  win32::SetLastError(reason);
  return false;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD::os

#endif
