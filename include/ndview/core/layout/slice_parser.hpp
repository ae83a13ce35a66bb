// Reads a slice written as in Python: "0, :, 1:-1, ::-1, None, ...".
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ndview/core/layout/slice.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

class SliceParser {
 public:
  explicit SliceParser(std::string_view text) : text_(text), rest_(text) {
    while (!at_end()) {
      if (count_ == most_items) fail_here("fewer items");
      items_[count_++] = item();
      if (!take(",") && !at_end()) fail_here("a comma");
    }
  }

  [[nodiscard]] std::span<const SliceItem> items() const { return {items_, count_}; }

 private:
  /// Every axis dropped, as many added, and an ellipsis.
  static constexpr std::size_t most_items = 2 * max_rank + 1;

  SliceItem item() {
    if (take("...")) return ellipsis;
    if (take("None") || take("newaxis")) return newaxis;
    const Bound start = bound();
    if (take(":")) {
      const Bound stop = bound();
      return {SliceItem::Kind::range, start, stop, take(":") ? bound() : Bound()};
    }
    if (!start.is_given) fail_here("an index, a range, None or ...");
    return {SliceItem::Kind::index, start};
  }

  /// A number too large to hold saturates, as a bound beyond the axis clamps anyway.
  Bound bound() {
    const bool negative = take("-");
    const bool has_sign = negative || take("+");
    if (at_end() || !at_digit()) {
      if (has_sign) fail_here("a digit");
      return {};
    }
    index_t negated = 0;  // because negative numbers reach one further
    for (; at_digit(); rest_.remove_prefix(1)) {
      const int digit = rest_.front() - '0';
      negated = negated < (INT64_MIN + digit) / 10 ? INT64_MIN : negated * 10 - digit;
    }
    return negative ? negated : -larger(negated, -INT64_MAX);
  }

  [[nodiscard]] bool at_digit() const {
    return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9';
  }

  /// Skips white space first.
  bool at_end() {
    const std::size_t spaces = rest_.find_first_not_of(" \t\r\n");
    rest_.remove_prefix(spaces == std::string_view::npos ? rest_.size() : spaces);
    return rest_.empty();
  }

  bool take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  [[noreturn]] NDVIEW_COLD void fail_here(const char* expected) const {
    fail(ErrorKind::argument, "slice",
         {"expected ", expected, " at position ", text_.size() - rest_.size(), " of \"", text_,
          "\""});
  }

  std::string_view text_;
  std::string_view rest_;
  SliceItem items_[most_items];
  std::size_t count_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
