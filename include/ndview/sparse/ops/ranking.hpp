// What sparse argmax and top-k share: the order of single values, and their outputs.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/cast/cast.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// An integer that orders as `value` does: -0 ties with +0, and NaN is above +inf. It comes from
/// the bits, so -ffast-math takes no subnormal for 0.
template <Real T>
NDVIEW_INLINE constexpr std::int64_t rank_of(T value) {
  if constexpr (is_narrow_float<T>) {
    return rank_of(static_cast<float>(value));
  } else if constexpr (Floating<T>) {
    const auto bits = static_cast<BitsOf<T>>(float_to_bits(value));
    const std::int64_t size = bits & highest_value<BitsOf<T>>;
    const std::int64_t sign = bits >> (8 * sizeof(T) - 1);
    return is_nan(value) ? INT64_MAX : (size ^ sign) - sign;
  } else {
    return convert<std::int64_t>(value) ^ (std::is_unsigned_v<T> ? INT64_MIN : 0);
  }
}

/// Checks two outputs for elements of type `T` and their positions on an axis of this `length`, and
/// only then copies `pick()` to them. So they may overlap the input.
template <class T, Dense Values, Dense Indices, class Pick>
void write_picked(const char* operation, const Values& values, const Indices& indices,
                  const Shape& shape, index_t length, Pick pick) {
  check_separate(operation, checked_values<T>(operation, "values", values, shape),
                 checked_indices(operation, "indices", indices, shape, length));
  const ValuesAndIndices<T> picked = pick();
  copy_into(values, picked.values);
  cast_into(indices, picked.indices);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
