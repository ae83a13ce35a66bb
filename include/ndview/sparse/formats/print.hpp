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

/// `texts_of(vector)` gives the text of each value that is shown.
template <SparseFormat Format, class T, class Int, std::invocable<const AnyView&> Texts>
std::string sparse_text(const Stored<const T, Int>& stored, const Texts& texts_of) {
  constexpr index_t edge_entries = 10;
  const adl_barrier::Entries<Format, const T, Int> entries(stored, nullptr);
  Shape indices[2 * edge_entries];
  T values[2 * edge_entries] = {};
  index_t shown = 0;
  for (index_t number = 0; const auto& entry : entries) {
    ++number;
    if (number > edge_entries && number <= entries.size() - edge_entries) continue;
    indices[shown] = entry.index;
    values[shown++] = entry.value;
  }
  const std::vector<std::string> texts = texts_of(TensorView(+values, {shown}));

  std::string text;
  const auto write = [&](std::initializer_list<MessagePart> parts) {
    for (const MessagePart& part : parts) append_text(text, part);
  };
  const Pattern<Int>& pattern = stored.pattern;
  write({format_name(Format), " ", dtype_name(dtype_of<T>), " ", pattern.shape, ", ",
         entries.size(), " stored"});
  if (Format == SparseFormat::block || Format == SparseFormat::bsr) {
    write({" in blocks of ", Shape{pattern.height, pattern.width}});
  }
  for (index_t i = 0; i < shown; ++i) {
    if (i == edge_entries && shown < entries.size()) text += "\n  ...";
    write({"\n  ", indices[i], "  ", texts.data()[i]});
    while (text.back() == ' ') text.pop_back();
  }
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
  if (s.rank() == 0) {
    const auto value = s.at();
    return stream << TensorView(&value, {});
  }
  return stream << detail::sparse_text<S::format()>(detail::stored_of(s), detail::element_texts);
}

}  // namespace ndv
