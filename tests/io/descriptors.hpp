// Open POSIX descriptors, and the paths that name them.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace ndv::test {

/// Closes a descriptor at the end of its scope.
struct Opened {
  explicit Opened(int descriptor) : number(descriptor) { EXPECT_GE(number, 0); }
  Opened(const std::filesystem::path& file, int flags) : Opened(open(file.c_str(), flags, 0600)) {}
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;
  ~Opened() { close(number); }

  [[nodiscard]] std::string path(const std::string& folder = "/dev/fd/") const {
    return folder + std::to_string(number);
  }

  void print(std::string_view text) const {
    EXPECT_EQ(write(number, text.data(), text.size()), std::ssize(text));
  }

  /// All that is left to read.
  [[nodiscard]] std::string rest() const {
    std::string text;
    char piece[4096];
    for (ssize_t count = 0; (count = read(number, piece, sizeof piece)) > 0;) {
      text.append(piece, static_cast<std::size_t>(count));
    }
    return text;
  }

  const int number;
};

}  // namespace ndv::test
