// A fixture that gives each test an empty folder, and 256 MB of address space.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>

// The sanitizers reserve terabytes, and qemu-user ignores the cap.
#if defined(__linux__) && defined(__x86_64__) && !defined(NDVIEW_TEST_SANITIZED)
#include <sys/resource.h>
#define NDVIEW_TEST_CAPS_MEMORY
#endif

#include "io/scratch_folder.hpp"
#include "ndview/view.hpp"

namespace ndv::test {

class WithCappedMemory : public InScratchFolder {
 protected:
  static constexpr std::size_t mebibyte = 1 << 20;

  static std::string repeated(const std::string& part, std::size_t times) {
    std::string whole;
    whole.reserve(part.size() * times);
    for (std::size_t i = 0; i < times; ++i) whole += part;
    return whole;
  }

#if defined(NDVIEW_TEST_CAPS_MEMORY)
  void SetUp() override {
    ASSERT_EQ(getrlimit(RLIMIT_AS, &before_), 0);
    const rlimit cap{256'000'000, before_.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
    ASSERT_THROW(static_cast<void>(empty<std::uint8_t>({cap.rlim_cur})), std::bad_alloc);
  }

  void TearDown() override { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
#endif
};

}  // namespace ndv::test
