// What sparse argmax and top-k share: how a stored value ranks against an unstored 0, and their
// outputs.
#pragma once

#include <bit>
#include <type_traits>

#include "ndview/ops/axis_arguments.hpp"
#include "ndview/ops/cast.hpp"

namespace ndv::detail {

/// -1, 0 or 1, and 1 for NaN. It reads the bits, so -ffast-math takes no subnormal for 0.
template <Real T>
int sign_of(T value) {
  if constexpr (is_narrow_float<T>) {
    return sign_of(static_cast<float>(value));
  } else if constexpr (Floating<T>) {
    const auto bits = std::bit_cast<std::make_unsigned_t<BitsOf<T>>>(value);
    if (bits << 1 == 0) return 0;
    return bits >> (8 * sizeof(T) - 1) == 0 || is_nan(value) ? 1 : -1;
  } else {
    return value == T{} ? 0 : value > T{} ? 1 : -1;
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

}  // namespace ndv::detail
