// Reads a slice written as in Python: "0, :, 1:-1, ::-1, None, ...".
#pragma once

#include <string_view>

#include "ndview/core/layout/slice.hpp"
#include "ndview/core/text/scanner.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

class SliceParser {
 public:
  explicit SliceParser(std::string_view text) : text_(text), scanner_(text, " \t\r\n") {}

  std::size_t read(SliceItem* items) {
    std::size_t count = 0;
    while (!scanner_.at_end()) {
      if (count == most_slice_items) fail_here("fewer items");
      items[count++] = item();
      if (!scanner_.take(",") && !scanner_.at_end()) fail_here("a comma");
    }
    return count;
  }

 private:
  SliceItem item() {
    if (scanner_.take("...")) return ellipsis;
    if (scanner_.take("None") || scanner_.take("newaxis")) return newaxis;
    const Bound start = bound();
    if (scanner_.take(":")) {
      const Bound stop = bound();
      return {SliceItem::Kind::range, start, stop, scanner_.take(":") ? bound() : Bound()};
    }
    if (!start.is_given) fail_here("an index, a range, None or ...");
    return {SliceItem::Kind::index, start};
  }

  /// A number too large to hold saturates, as a bound beyond the axis clamps anyway.
  Bound bound() {
    const bool negative = scanner_.take("-");
    const bool has_sign = negative || scanner_.take("+");
    const std::string_view digits = scanner_.take_digits();
    if (digits.empty() && has_sign) fail_here("a digit");
    if (digits.empty()) return {};
    const std::uint64_t size = value_of_digits(digits, std::uint64_t{INT64_MAX} + negative);
    return static_cast<index_t>(negative ? 0 - size : size);
  }

  [[noreturn]] NDVIEW_COLD void fail_here(const char* expected) {
    fail(ErrorKind::argument, "slice",
         {"expected ", expected, " at position ", text_.size() - scanner_.rest().size(), " of \"",
          text_, "\""});
  }

  std::string_view text_;
  Scanner scanner_;
};

NDVIEW_INLINE_IF_HEADER_ONLY std::size_t parse_slice(std::string_view text, SliceItem* items) {
  return SliceParser(text).read(items);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
