// Scanner: reads the tokens of a slice, a .npy header or a number from the front of a text.
#pragma once

#include <charconv>
#include <cstdint>
#include <string_view>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

class Scanner {
 public:
  /// The characters in `skipped` may stand between tokens. A '#' among them starts a comment.
  explicit Scanner(std::string_view text, std::string_view skipped = {})
      : rest_(text), skipped_(skipped) {}

  /// The text from the next token on.
  std::string_view rest() {
    while (!rest_.empty() && skipped_.find(rest_[0]) != std::string_view::npos) {
      advance(rest_[0] == '#' ? rest_.find('\n') : 1);
    }
    return rest_;
  }

  bool at_end() { return rest().empty(); }
  bool next_is(std::string_view token) { return rest().starts_with(token); }

  /// Passes `token` if it comes next.
  bool take(std::string_view token) {
    if (!next_is(token)) return false;
    advance(token.size());
    return true;
  }

  /// Passes `word`, which is in lower case, if it comes next in either case.
  bool take_word(std::string_view word) {
    if (rest().size() < word.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if ((rest_[i] | ('a' - 'A')) != word[i]) return false;
    }
    advance(word.size());
    return true;
  }

  /// The decimal digits that come next, which may be none.
  std::string_view take_digits() { return advance(rest().find_first_not_of("0123456789")); }

  /// Passes `count` characters, or all that are left, and returns them.
  std::string_view advance(std::size_t count) {
    const std::string_view passed = rest_.substr(0, count);
    rest_.remove_prefix(passed.size());
    return passed;
  }

 private:
  std::string_view rest_;
  std::string_view skipped_;
};

/// The number that some digits spell, or `most` if it is larger.
inline std::uint64_t value_of_digits(std::string_view digits, std::uint64_t most = UINT64_MAX) {
  std::uint64_t value = digits.empty() ? 0 : most;  // an overflow leaves it unchanged
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value < most ? value : most;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
