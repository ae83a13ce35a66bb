// Casting arrays to and from strings.
#pragma once

#include <string>
#include <string_view>

#include "ndview/core/text/parsed_number.hpp"
#include "ndview/core/view/copy.hpp"
#include "ndview/ops/cast/cast_each.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/core/text/number_text.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

/// "NaN", "INF", "-INF", or the fewest digits that read back as `value`, with an exponent only
/// outside [1e-4, 1e16).
std::string float_text(double value, DType precision);

/// Reads "12", "-.5", "1E-8", or "INF", "infinity" or "NaN" in either case. It gives the nearest
/// float32 or float64, or for an undefined `precision` the whole part.
ParsedNumber parse_number(std::string_view text, DType precision);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

/// A `bool` is "0" or "1", and a narrow float is written as the float32 it widens to.
template <Real T>
std::string number_text(T value) {
  if constexpr (Floating<T>) {
    return float_text(value, std::same_as<T, double> ? DType::float64 : DType::float32);
  } else {
    return std::to_string(+value);
  }
}

/// Refuses the first string that is not a number.
inline void check_numbers(const char* operation, const std::string* in, const Layout& layout) {
  constexpr std::size_t most_quoted = 40;
  index_t position = 0;
  for (const std::string& text : Access::make<TensorView<const std::string>>(layout, in).flat()) {
    if (!parse_number(text, DType::undefined).is_valid) {
      fail(ErrorKind::argument, operation,
           {"\"", text.substr(0, most_quoted), text.size() > most_quoted ? "..." : "",
            "\", element ", position, " of shape ", layout.shape, ", is not a number"});
    }
    ++position;
  }
}

/// Pairs of types of which one is a string and the other a real number.
template <class From, class To>
concept TextConvertible =
    (Real<From> && std::same_as<To, std::string>) || (std::same_as<From, std::string> && Real<To>);

/// Writes numbers as strings, between layouts of one shape.
template <Real From>
void cast_text(const char* /*operation*/, std::string* out, const Layout& to, const From* in,
               const Layout& from) {
  cast_each<number_text<From>>(out, to, in, from);
}

template <Real To>
To parsed_as(const std::string& text) {
  constexpr DType precision = is_narrow_float<To> ? DType::float64
                              : Floating<To>      ? dtype_of<To>
                                                  : DType::undefined;
  return convert_parsed<To>(parse_number(text, precision));
}

/// Reads strings as numbers, and writes none unless all are good.
template <Real To>
void cast_text(const char* operation, To* out, const Layout& to, const std::string* in,
               const Layout& from) {
  check_numbers(operation, in, from);
  cast_each<parsed_as<To>>(out, to, in, from);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
