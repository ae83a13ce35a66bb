// What the tests of every file format expect of sample tensors and files.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <string>
#include <string_view>

#include "io/tensors.hpp"

namespace ndv::test {

inline void expect_identical(const AnyView& actual, const AnyView& expected) {
  EXPECT_EQ(actual.dtype(), expected.dtype());
  EXPECT_EQ(actual.shape(), expected.shape());
  EXPECT_TRUE(element_codes(actual) == element_codes(expected))
      << expected.dtype() << expected.shape() << " with strides " << expected.strides();
}

/// Cuts `file` short at each place, and changes bytes at random: `load` may succeed or throw an
/// Error, and do nothing else.
template <class Load>
void expect_damage_is_handled(const std::string& file, const Load& load) {
  int refused = 0;
  const auto attempt = [&](std::string_view damaged) {
    try {
      load(to_bytes(damaged));
    } catch (const Error&) {
      ++refused;
    }
  };
  load(to_bytes(file));
  for (std::size_t size = 0; size < file.size(); ++size) attempt(file.substr(0, size));
  std::mt19937 random(2);
  for (int turn = 0; turn < 1000; ++turn) {
    std::string damaged = file;
    damaged[random() % file.size()] = static_cast<char>(random());
    damaged[random() % file.size()] = file[random() % file.size()];
    attempt(damaged);
  }
  EXPECT_GT(refused, 0);
}

}  // namespace ndv::test
