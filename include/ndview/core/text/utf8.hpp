// Between UTF-8 and code points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ndview/core/config.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline constexpr std::uint32_t no_code_point = 0xFFFFFFFF;

constexpr bool is_unicode_scalar(std::uint32_t code) {
  return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

/// How many bytes follow the first in the encoding of `code`.
constexpr int continuation_bytes(std::uint32_t code) {
  return (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
}

inline void append_utf8(std::string& text, std::uint32_t scalar) {
  constexpr std::uint32_t first_byte_marks[] = {0, 0xC0, 0xE0, 0xF0};
  int left = continuation_bytes(scalar);
  text += static_cast<char>(first_byte_marks[left] | scalar >> 6 * left);
  while (left-- > 0) text += static_cast<char>(0x80 | (scalar >> 6 * left & 0x3F));
}

/// Removes the first character of non-empty `text`; `no_code_point` if it is not valid UTF-8.
inline std::uint32_t take_code_point(std::string_view& text) {
  const auto take_byte = [&]() -> std::uint32_t {
    if (text.empty()) return 0;
    const auto byte = static_cast<unsigned char>(text[0]);
    text.remove_prefix(1);
    return byte;
  };
  const std::uint32_t first = take_byte();
  if (first < 0x80) return first;
  if (first < 0xC0 || first >= 0xF8) return no_code_point;
  const int following = 1 + (first >= 0xE0 ? 1 : 0) + (first >= 0xF0 ? 1 : 0);
  std::uint32_t code = first & 0x3FU >> following;
  for (int i = 0; i < following; ++i) {
    const std::uint32_t byte = take_byte();
    if (byte >> 6 != 2) return no_code_point;
    code = code << 6 | (byte & 0x3F);
  }
  return is_unicode_scalar(code) && continuation_bytes(code) == following ? code : no_code_point;
}

inline bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_code_point(text) == no_code_point) return false;
  }
  return true;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
