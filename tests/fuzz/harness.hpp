// What the fuzz targets share: their entry points, their one check, and choices drawn from bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "ndview/core/layout/shape.hpp"

/// Ends the run with a finding unless the condition holds.
#define REQUIRE(...) \
  ((__VA_ARGS__) ? void() : ndv::fuzz::report_finding(__FILE__, __LINE__, #__VA_ARGS__))

namespace ndv::fuzz {

/// Each target defines these two: the inputs to start from, and the test of one input.
std::vector<std::string> seeds();
void check(std::string_view input);

[[noreturn]] inline void report_finding(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
  std::abort();
}

/// What `action` returns, or nothing if it throws an Error. Any other exception is a finding.
template <class Action>
auto unless_refused(const Action& action) -> std::optional<decltype(action())> {
  try {
    return action();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Seeds for a target that reads its input as `Choices`, most of them of small numbers.
inline std::vector<std::string> random_choices() {
  std::mt19937 random(1);
  std::vector<std::string> inputs(200, std::string(96, '\0'));
  for (std::string& input : inputs) {
    for (char& byte : input) byte = static_cast<char>(random() % (random() % 8 == 0 ? 256 : 12));
  }
  return inputs;
}

/// Reads an input as a series of decisions. Once it is used up, each is 0.
class Choices {
 public:
  explicit Choices(std::string_view input) : rest_(input) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// One of the first `count` whole numbers, where `count` is at most 256.
  int below(index_t count) {
    if (rest_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(rest_[0]);
    rest_.remove_prefix(1);
    return static_cast<int>(byte % count);
  }

  /// `rank` integers.
  Shape integers(int rank) {
    Shape list;
    while (list.rank() < rank) list.push_back(integer());
    return list;
  }

  bool flag() { return below(2) == 1; }

  /// Any integer, but most often a small one or one beside a power of two.
  index_t integer() {
    const int form = below(256);
    if (form < 160) return form % 8;
    if (form < 208) return -1 - form % 8;
    std::uint64_t bits = 0;
    if (form < 248) {
      bits = (std::uint64_t{1} << below(64)) + static_cast<std::uint64_t>(form % 5 - 2);
    } else {
      for (int i = 0; i < 8; ++i) bits = bits << 8 | static_cast<std::uint64_t>(below(256));
    }
    return static_cast<index_t>(form % 4 == 0 ? 0 - bits : bits);
  }

 private:
  std::string_view rest_;
};

}  // namespace ndv::fuzz

// NOLINTBEGIN(misc-definitions-in-headers, readability-identifier-naming): a target is one source
// file, and libFuzzer chooses these names.

/// Writes the seeds into the folder that NDVIEW_FUZZ_CORPUS names, before libFuzzer reads it.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const corpus = std::getenv("NDVIEW_FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : ndv::fuzz::seeds()) {
    std::ofstream file(corpus + ("/seed-" + std::to_string(number++)), std::ios::binary);
    REQUIRE((file << seed).good());
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ndv::fuzz::check({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(misc-definitions-in-headers, readability-identifier-naming)
