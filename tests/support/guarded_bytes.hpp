// Memory between guard pages.
#pragma once

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstddef>
#include <cstdio>
#include <cstdlib>

namespace ndv::test {

/// Memory with a page on each side that faults when touched, except in WebAssembly, which cannot
/// protect pages. The bytes lie against one of the two.
class GuardedBytes {
 public:
  GuardedBytes(std::size_t size, bool against_end) {
    const std::size_t page = page_size();
    const std::size_t usable = (size + page - 1) / page * page;
    length_ = usable + 2 * page;
    if (!reserve() || (usable > 0 && !allow(mapping_ + page, usable))) {
      std::fprintf(stderr, "cannot map %zu bytes\n", length_);
      std::abort();
    }
    data_ = mapping_ + page + (against_end ? usable - size : 0);
  }
  ~GuardedBytes() { release(); }
  GuardedBytes(const GuardedBytes&) = delete;
  GuardedBytes& operator=(const GuardedBytes&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
#if defined(_WIN32)
  static std::size_t page_size() { return 4096; }
  bool reserve() {
    mapping_ = static_cast<std::byte*>(VirtualAlloc(nullptr, length_, MEM_RESERVE, PAGE_NOACCESS));
    return mapping_ != nullptr;
  }
  static bool allow(std::byte* start, std::size_t size) {
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
  }
  void release() { VirtualFree(mapping_, 0, MEM_RELEASE); }
#else
  static std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
  bool reserve() {
    mapping_ = static_cast<std::byte*>(
        mmap(nullptr, length_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    return mapping_ != MAP_FAILED;
  }
  static bool allow(std::byte* start, std::size_t size) {
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
  }
  void release() { munmap(mapping_, length_); }
#endif

  std::byte* mapping_ = nullptr;
  std::size_t length_;
  std::byte* data_;
};

}  // namespace ndv::test
