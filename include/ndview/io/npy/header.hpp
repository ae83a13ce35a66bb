// The header of a .npy file: a magic string, a version, a length and a Python dict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ndview/core/text/scanner.hpp"
#include "ndview/io/file/context.hpp"
#include "ndview/io/file/limits.hpp"
#include "ndview/io/file/other_formats.hpp"
#include "ndview/io/file/raw_elements.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string_view descr;
  bool fortran_order = false;
  Shape shape;
  /// Everything after the header.
  ByteSpan data;
};

/// Reads the dict, however it is ordered, spaced and quoted.
class NpyDictParser {
 public:
  NpyDictParser(const char* context, std::string_view text)
      : context_(context), scanner_(text, " \t\n\v\f\r#") {}

  NpyHeader parse() {
    NpyHeader header;
    bool has_descr = false;
    bool has_order = false;
    bool has_shape = false;
    expect("{");
    for (bool more = true; more && !scanner_.next_is("}"); more = scanner_.take(",")) {
      const std::string_view key = quoted_text();
      expect(":");
      if (key == "descr") {
        header.descr = descr();
        has_descr = true;
      } else if (key == "fortran_order") {
        header.fortran_order = truth();
        has_order = true;
      } else if (key == "shape") {
        header.shape = shape();
        has_shape = true;
      } else {
        fail(ErrorKind::format, context_, {"the header has the unknown key ", in_quotes(key)});
      }
    }
    expect("}");
    if (!scanner_.at_end()) fail_expecting("nothing more");
    if (!has_descr) fail_lacking("descr");
    if (!has_order) fail_lacking("fortran_order");
    if (!has_shape) fail_lacking("shape");
    return header;
  }

 private:
  std::string_view descr() {
    if (scanner_.next_is("[") || scanner_.next_is("(")) {
      fail(ErrorKind::unsupported, context_,
           {"the elements have a structured type; save each field as an array of its own"});
    }
    return quoted_text();
  }

  bool truth() {
    if (scanner_.take("True")) return true;
    if (!scanner_.take("False")) fail_expecting("True or False");
    return false;
  }

  Shape shape() {
    Shape extents;
    expect("(");
    bool more = true;
    for (; more && !scanner_.next_is(")"); more = scanner_.take(",")) {
      if (extents.rank() == max_rank) {
        fail(ErrorKind::unsupported, context_, {"the array has more than ", max_rank, " axes"});
      }
      extents.push_back(extent());
    }
    // To Python, (2) is a number and not a tuple.
    if (extents.rank() == 1 && !more) fail_expecting("a comma");
    expect(")");
    return extents;
  }

  index_t extent() {
    if (scanner_.next_is("-"))
      fail(ErrorKind::format, context_, {"the shape has a negative extent"});
    const std::string_view digits = scanner_.take_digits();
    if (digits.empty()) fail_expecting("an extent");
    const std::uint64_t value = value_of_digits(digits);
    if (value > INT64_MAX)
      fail(ErrorKind::overflow, context_, {"an extent of the shape overflows"});
    scanner_.take("L");  // Python 2 put this after a long integer.
    return static_cast<index_t>(value);
  }

  std::string_view quoted_text() {
    scanner_.take("u");  // Python 2 put this before a Unicode string.
    const bool opens = scanner_.next_is("'") || scanner_.next_is("\"");
    const std::string_view rest = scanner_.rest();
    const std::size_t close = opens ? rest.find(rest[0], 1) : std::string_view::npos;
    if (close == std::string_view::npos) fail_expecting("a quoted string");
    return scanner_.advance(close + 1).substr(1, close - 1);
  }

  void expect(std::string_view token) {
    if (!scanner_.take(token)) fail_expecting(in_quotes(token));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) {
    fail(ErrorKind::format, context_,
         {"the header is malformed: expected ", wanted, " at ",
          in_quotes(scanner_.rest().substr(0, 20))});
  }

  [[noreturn]] void fail_lacking(const char* key) const {
    fail(ErrorKind::format, context_, {"the header lacks the key '", key, "'"});
  }

  const char* context_;
  Scanner scanner_;
};

inline void check_npy_magic(const char* context, std::string_view file) {
  // A file that stops inside the magic string is reported as truncated.
  if (!file.empty() && npy_magic.starts_with(file.substr(0, npy_magic.size()))) return;
  refuse_other_formats(context, file);
  fail(ErrorKind::format, context, {"this is not a .npy file: it lacks the magic string"});
}

inline NpyHeader parse_npy_header(const char* context, ByteSpan file) {
  check_npy_magic(context, as_text(file));
  ByteSpan rest = file;
  const auto take = [&](std::uint64_t count) {
    if (count > rest.size()) {
      fail(ErrorKind::format, context,
           {"the file is truncated: its ", file.size(), " bytes end inside the header"});
    }
    const ByteSpan taken = rest.first(static_cast<std::size_t>(count));
    rest = rest.subspan(taken.size());
    return taken;
  };
  take(npy_magic.size());
  const std::uint64_t version = little_endian_value(take(1));
  const std::uint64_t revision = little_endian_value(take(1));
  if (version < 1 || version > 3 || revision != 0) {
    fail(ErrorKind::unsupported, context,
         {"format version ", version, ".", revision, " is not one of 1.0, 2.0 and 3.0"});
  }
  const std::uint64_t dict_length = little_endian_value(take(version == 1 ? 2 : 4));
  limits::npy_header.enforce(context, dict_length);
  NpyHeader header = NpyDictParser(context, as_text(take(dict_length))).parse();
  header.data = rest;
  return header;
}

/// The header of a row-major array, byte for byte as NumPy writes it. `max_rank` keeps it short
/// enough for version 1.
inline std::string format_npy_header(std::string_view descr, const Shape& shape) {
  std::string dict = "{'descr': '";
  dict.append(descr).append("', 'fortran_order': False, 'shape': (");
  for (int axis = 0; axis < shape.rank(); ++axis) {
    dict.append(axis == 0 ? "" : ", ").append(std::to_string(shape[axis]));
  }
  dict.append(shape.rank() == 1 ? ",), }" : "), }");
  // Room for the first extent to grow, so that rows can be appended in place.
  constexpr std::size_t growth_digits = 21;
  if (!shape.empty()) dict.append(growth_digits - std::to_string(shape[0]).size(), ' ');

  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix_bytes = npy_magic.size() + 4;
  dict.append(alignment - (prefix_bytes + dict.size() + 1) % alignment, ' ').append("\n");
  const char version_and_length[] = {1, 0, static_cast<char>(dict.size() & 0xFF),
                                     static_cast<char>(dict.size() >> 8)};
  return std::string(npy_magic).append(version_and_length, 4).append(dict);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
