// ParsedNumber: a number that was read from text.
#pragma once

#include <cstdint>

#include "ndview/core/dtype/convert.hpp"

namespace ndv::detail {

struct ParsedNumber {
  bool is_valid;
  bool is_negative;
  bool is_zero;
  /// The size without its fraction. It saturates, and is 0 for NaN.
  std::uint64_t whole_part;
  /// The nearest float in the precision that was asked for.
  double nearest;
};

}  // namespace ndv::detail

namespace ndv::detail::inline NDVIEW_BUILD {

/// Converts as from a float of unlimited precision: an integer is truncated and saturates.
template <Real T>
T convert_parsed(const ParsedNumber& number) {
  if constexpr (std::same_as<T, bool>) {
    return !number.is_zero;
  } else if constexpr (Integer<T>) {
    const bool fits = number.whole_part <= static_cast<std::uint64_t>(highest_value<T>);
    if (!number.is_negative) return fits ? static_cast<T>(number.whole_part) : highest_value<T>;
    return fits && std::is_signed_v<T> ? static_cast<T>(0 - number.whole_part) : lowest_value<T>;
  } else {
    return convert<T>(number.nearest);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
