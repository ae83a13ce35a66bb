// AtomicFile: a new file that takes an earlier one's place only once it is whole.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <string>

#include "ndview/io/file/file_path.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Writes beside the target and renames at `commit`, so the earlier file's bytes never change: a
/// failure leaves it whole, and tensors mapped from it stay valid. A pipe, a device, or the file
/// behind a descriptor such as /dev/stdout must not be replaced, so it is written to directly.
class AtomicFile {
 public:
  AtomicFile(const Context& operation, const FilePath& path)
      : context_(operation.within(path.string())), target_(path.native()) {
    if (target_.empty()) fail(ErrorKind::io, operation, {"the path is empty"});
    const os::FileKind kind = os::kind_of(target_);
    if (kind == os::FileKind::directory) {
      fail(ErrorKind::io, context_, {"it is a directory, not a file"});
    }
    if (kind == os::FileKind::pipe || kind == os::FileKind::device ||
        os::names_descriptor(target_)) {
      check_call(file_.open_to_write(target_), "open");
    } else {
      check_call(os::follow_links(target_) && create_temporary(kind == os::FileKind::regular),
                 "create");
    }
  }

  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile() { discard(); }

  /// Appends `bytes`.
  void operator()(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const std::ptrdiff_t count = file_.write_some(bytes);
      check_call(count > 0, "write");
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
  }

  void commit() {
    if (temporary_.empty()) return;
    // Without the flush, a crash could leave the new name on a file with no contents yet.
    check_call(file_.flush_to_disk() && file_.close(), "write");
    check_call(os::rename_over(temporary_, target_), "replace");
    temporary_.clear();
  }

 private:
  bool create_temporary(bool replaces) {
    // No number is used twice: on Windows a name stays taken for as long as its file is mapped.
    static std::atomic<unsigned> serial{0};
    const std::string stem = ".ndview-" + std::to_string(os::process_id()) + '-';
    constexpr int attempts = 100;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      os::Path name = os::folder_of(target_) + os::to_path(stem + std::to_string(serial++));
      if (replaces ? file_.create_like(name, target_) : file_.create(name)) {
        temporary_.swap(name);
        return true;
      }
      if (!os::last_error_is_name_taken()) break;
    }
    return false;
  }

  void check_call(bool succeeded, const char* action) {
    if (succeeded) return;
    const std::string reason = os::last_error_is_bad_descriptor()
                                   ? "the descriptor is closed or read-only"
                                   : os::last_error();
    discard();  // Where exceptions are off, `fail` runs no destructor.
    fail(ErrorKind::io, context_, {"cannot ", action, " the file: ", reason});
  }

  void discard() {
    file_.close();
    if (!temporary_.empty()) os::remove_file(temporary_);
    temporary_.clear();
  }

  Context context_;
  os::Path target_;
  os::Path temporary_;
  os::File file_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
