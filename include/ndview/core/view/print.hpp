// operator<< for every view and tensor.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "ndview/core/view/any_view.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/core/view/print_view.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

std::ostream& print_view(std::ostream& stream, const AnyView& view);

/// `print_view` for integers and `bool`, which spares compiling the text of floats.
std::ostream& print_integers(std::ostream& stream, const AnyView& view);

/// The elements of a vector as `print_view` writes them, all to one width.
std::vector<std::string> element_texts(const AnyView& vector);

}  // namespace detail::inline NDVIEW_COMPILED

/// Prints as NumPy's `print` does, whatever the stream's flags and locale, and elides the middle of
/// more than 1000 elements. A rank-0 view prints as its element would, flags and all, except that
/// 8-bit integers are numbers.
template <detail::Dense X>
NDVIEW_PER_BUILD std::ostream& operator<<(std::ostream& stream, const X& x) {
  if constexpr (requires { requires std::integral<typename X::value_type>; }) {
    return detail::print_integers(stream, x);
  } else {
    return detail::print_view(stream, x);
  }
}

}  // namespace ndv
