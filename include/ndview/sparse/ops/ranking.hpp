// What sparse argmax and top-k share: writing their outputs.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/ranking/sort_order.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Checks two outputs for elements of type `T` and their positions on an axis of this `length`, and
/// only then copies `pick()` to them. So they may overlap the input.
template <class T, Dense Values, Dense Indices, class Pick>
void write_picked(const char* operation, const Values& values, const Indices& indices,
                  const Shape& shape, index_t length, Pick pick) {
  check_values_and_indices<T>(operation, values, indices, shape, length);
  const ValuesAndIndices<T> picked = pick();
  copy_into(values, picked.values);
  cast_into(indices, picked.indices);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
