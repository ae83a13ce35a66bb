// operator<< for sparse tensors: a heading, then the stored entries.
#pragma once

#include <ostream>
#include <string>

#include "ndview/core/view/print.hpp"
#include "ndview/sparse/formats/base.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

constexpr const char* format_name(SparseFormat format) {
  constexpr const char* names[] = {"coo", "csr", "block", "bsr"};
  return names[static_cast<int>(format)];
}

template <class T>
PrintedElement wide_element(const T& value) {
  return PrintedElement(pointer_of(TensorView<const T>(&value, {})));
}

template <class T, class Int>
std::string sparse_text(SparseFormat format, const Stored<const T, Int>& stored) {
  constexpr index_t edge_entries = 10;
  const adl_barrier::Entries<const T, Int> entries(stored, nullptr);
  const auto for_each_shown = [&](auto show) {
    index_t number = 0;
    for (auto at = entries.begin(), end = entries.end(); at != end; ++at, ++number) {
      if (number < edge_entries || number >= entries.size() - edge_entries) show(*at, number);
    }
  };
  ElementFormat column(dtype_of<T>);
  for_each_shown([&](const auto& entry, index_t) { column.survey(wide_element(entry.value)); });
  for_each_shown([&](const auto& entry, index_t) { column.measure(wide_element(entry.value)); });

  std::string text;
  const auto write = [&](std::initializer_list<MessagePart> parts) {
    for (const MessagePart& part : parts) part.append_to(text);
  };
  const Pattern<Int>& pattern = stored.pattern;
  write({format_name(format), " ", dtype_name(dtype_of<T>), " ", pattern.shape, ", ",
         entries.size(), " stored"});
  if (format == SparseFormat::block || format == SparseFormat::bsr) {
    write({" in blocks of ", Shape{pattern.height, pattern.width}});
  }
  for_each_shown([&](const auto& entry, index_t number) {
    if (number > edge_entries && number == entries.size() - edge_entries) text += "\n  ...";
    write({"\n  ", entry.index, "  ", column.text(wide_element(entry.value))});
    while (text.back() == ' ') text.pop_back();
  });
  return text;
}

}  // namespace detail::inline NDVIEW_BUILD

/// Prints the name, such as "csr".
NDVIEW_PER_BUILD inline std::ostream& operator<<(std::ostream& stream, SparseFormat format) {
  return stream << detail::format_name(format);
}

/// Prints the format, element type and shape, then a line for each stored entry, eliding the middle
/// of more than 20. A rank-0 tensor prints as its value.
template <detail::Sparse S>
NDVIEW_PER_BUILD std::ostream& operator<<(std::ostream& stream, const S& s) {
  if (s.rank() == 0) return detail::print_element(stream, detail::wide_element(s.at()));
  return stream << detail::sparse_text(S::format(), detail::stored_of(s));
}

}  // namespace ndv
