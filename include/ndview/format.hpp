// Formatters for `std::format`, where the standard library has it, and for fmt, if that was
// included first. A specification applies to each element: `std::format("{:.2f}", x)`.
#pragma once

#include <string>
#include <version>

#include "ndview/format/formatters.hpp"
#include "ndview/view.hpp"

// libc++ has had it since 17, but defines the macro only from 19.
#if defined(__cpp_lib_format) || (defined(_LIBCPP_VERSION) && _LIBCPP_VERSION >= 170000)
#include <format>

namespace ndv::detail::inline NDVIEW_BUILD {

struct StdFormat {
  template <class T>
  using Formatter = std::formatter<T>;

  static std::string text(const std::string& field, const auto& value) {
    return std::vformat(field, std::make_format_args(value));
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

NDVIEW_DEFINE_FORMATTERS(std::formatter, ndv::detail::StdFormat);
#endif

#if defined(FMT_VERSION)
#include <fmt/format.h>

namespace ndv::detail::inline NDVIEW_BUILD {

struct Fmt {
  template <class T>
  using Formatter = fmt::formatter<T>;

  static std::string text(const std::string& field, const auto& value) {
    return fmt::vformat(field, fmt::make_format_args(value));
  }
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

// These are ranges too, for which <fmt/ranges.h> has a formatter of its own.
FMT_BEGIN_NAMESPACE
template <class T, class Char>
struct is_range;
template <class X>
  requires ndv::TensorLike<X> || std::same_as<X, ndv::Shape>
struct is_range<X, char> : std::false_type {};
FMT_END_NAMESPACE

NDVIEW_DEFINE_FORMATTERS(fmt::formatter, ndv::detail::Fmt);
#endif

#undef NDVIEW_DEFINE_FORMATTERS
