// The definitions behind print.hpp.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "ndview/core/view/printer.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

NDVIEW_COLD inline std::ostream& print_with(std::ostream& stream, const AnyView& view,
                                            ElementFormat&& format) {
  if (view.rank() == 0) return format.print_alone(stream, pointer_of(view));
  if (view.empty()) return stream << "[]";
  return stream << Printer(view, format).text();
}

NDVIEW_COLD NDVIEW_INLINE_IF_HEADER_ONLY std::ostream& print_integers(std::ostream& stream,
                                                                      const AnyView& view) {
  return print_with(stream, view, IntegerFormat());
}

NDVIEW_COLD NDVIEW_INLINE_IF_HEADER_ONLY std::ostream& print_view(std::ostream& stream,
                                                                  const AnyView& view) {
  return with_format_of(view.dtype(), [&](ElementFormat&& format) -> std::ostream& {
    return print_with(stream, view, std::move(format));
  });
}

NDVIEW_COLD NDVIEW_INLINE_IF_HEADER_ONLY std::vector<std::string> element_texts(
    const AnyView& vector) {
  return with_format_of(vector.dtype(), [&](ElementFormat&& format) {
    std::vector<std::string> texts;
    for (const AnyView& element : vector) format.survey(pointer_of(element));
    for (const AnyView& element : vector) format.measure(pointer_of(element));
    for (const AnyView& element : vector) texts.push_back(format.text(pointer_of(element)));
    return texts;
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
