// Saying in an error which file, and which part of it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The start of an error's message: what was called, and on what.
class Context {
 public:
  Context(const char* operation) : text_(operation) {}

  /// This context, narrowed to one file or one tensor.
  [[nodiscard]] Context within(std::string_view subject) const {
    Context inner = *this;
    inner.text_.append(": ").append(subject);
    return inner;
  }

  /// Stands wherever the name of an operation does.
  operator const char*() const NDVIEW_LIFETIMEBOUND { return text_.c_str(); }

 private:
  std::string text_;
};

/// Text from a file, made fit for a message: in quotes, short, and free of control characters.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 120;
  std::string result = "'";
  for (const char c : text.substr(0, longest)) {
    result += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return result.append(text.size() > longest ? "...'" : "'");
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
