// Numbers to and from the strings of ONNX's Cast, whatever the locale.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/text/decimal.hpp"
#include "ndview/core/text/parsed_number.hpp"
#include "ndview/core/view/copy.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// "NaN", "INF", "-INF", or the fewest digits that read back as `value`, with an exponent only
/// outside [1e-4, 1e16).
inline std::string float_text(double value, DType precision) {
  if (is_nan(value)) return "NaN";
  std::string text = has_sign_bit(value) ? "-" : "";
  if (!is_finite(value)) return text + "INF";
  const Decimal decimal = shortest_decimal(value, precision);
  const bool is_plain = decimal.exponent >= -4 && decimal.exponent < 16;
  text += is_plain ? decimal.positional() : decimal.scientific();
  const std::size_t point = text.find('.');
  if (point + 1 == text.size() || text[point + 1] == 'e') text.erase(point, 1);
  return text;
}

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
    if (!ParsedNumber(text).is_valid()) {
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
  for_each_pair(to, from,
                [=](index_t target, index_t source) { out[target] = number_text(in[source]); });
}

/// Reads strings as numbers, and writes none unless all are good.
template <Real To>
void cast_text(const char* operation, To* out, const Layout& to, const std::string* in,
               const Layout& from) {
  check_numbers(operation, in, from);
  for_each_pair(to, from, [=](index_t target, index_t source) {
    out[target] = ParsedNumber(in[source]).as<To>();
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
