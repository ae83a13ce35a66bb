// The text of a view: NumPy's brackets, line breaks and elision. All of it is marked cold, which
// halves the time that it takes to compile.
#pragma once

#include <string>

#include "ndview/core/view/element_format.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The text of a view that has axes and elements.
class Printer {
 public:
  NDVIEW_COLD Printer(const AnyView& view, ElementFormat& format)
      : format_(format), elides_(view.size() > most_shown) {
    show_elements(view, &ElementFormat::survey);
    show_elements(view, &ElementFormat::measure);
    write(view, 1);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr index_t most_shown = 1000;
  static constexpr index_t edge_items = 3;
  static constexpr std::size_t line_width = 75;

  /// The position shown after `position` of the first axis.
  [[nodiscard]] index_t next_shown(const AnyView& view, index_t position) const {
    const bool skips = elides_ && position + 1 == edge_items;
    return skips ? larger(edge_items, view.extent(0) - edge_items) : position + 1;
  }

  NDVIEW_COLD void show_elements(const AnyView& view,
                                 void (ElementFormat::*pass)(const AnyPointer&)) {
    if (view.rank() == 0) return (format_.*pass)(pointer_of(view));
    for (index_t i = 0; i < view.extent(0); i = next_shown(view, i)) show_elements(view[i], pass);
  }

  /// `depth` counts the open brackets, this view's among them.
  NDVIEW_COLD void write(const AnyView& view, std::size_t depth) {
    text_ += '[';
    for (index_t i = 0, previous = -1; i < view.extent(0); previous = i, i = next_shown(view, i)) {
      if (i != previous + 1) {
        separate(view, depth, 3);
        text_ += "...";
      }
      if (view.rank() == 1) {
        const std::string word = format_.text(pointer_of(view[i]));
        if (i > 0) separate(view, depth, columns_from(word, 0));
        text_ += word;
      } else {
        if (i > 0) separate(view, depth, 0);
        write(view[i], depth + 1);
      }
    }
    text_ += ']';
  }

  /// Makes way for another item of `view`, `width` columns wide.
  NDVIEW_COLD void separate(const AnyView& view, std::size_t depth, std::size_t width) {
    // Room is kept for every closing bracket.
    if (view.rank() == 1 && columns_from(text_, line_start_) + 1 + width + depth <= line_width) {
      text_ += ' ';
      return;
    }
    while (text_.back() == ' ') text_.pop_back();
    text_.append(static_cast<std::size_t>(larger(view.rank() - 1, 1)), '\n');
    line_start_ = text_.size();
    text_.append(depth, ' ');
  }

  /// Counts UTF-8 characters.
  static std::size_t columns_from(const std::string& text, std::size_t start) {
    std::size_t count = 0;
    for (std::size_t i = start; i < text.size(); ++i) count += (text[i] & 0xC0) != 0x80 ? 1U : 0U;
    return count;
  }

  ElementFormat& format_;
  bool elides_;
  std::string text_;
  std::size_t line_start_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
