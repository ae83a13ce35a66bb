// A model of a view of a view, in integers too wide to overflow: its shape, and for each of its
// elements the one of the first view that it is. No element is read, so views may be of any size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness.hpp"
#include "index_model.hpp"
#include "ndview/core/view/any_view.hpp"

namespace ndv::fuzz {

struct Derived {
  List shape;
  std::function<List(List)> source_of;
};

/// Nothing, where the library must refuse.
using Expected = std::optional<Derived>;

/// What an item of a slice takes from one axis. An index has no length.
struct Run {
  Wide start = 0;
  Wide step = 0;
  std::optional<Wide> length;
};

/// As Python's `range(extent)[start:stop:step]`.
inline std::optional<Run> python_slice(std::optional<Wide> start, std::optional<Wide> stop,
                                       Wide step, Wide extent) {
  if (step == 0) return {};
  const auto clamped = [&](Wide bound) {
    if (bound < 0) bound += extent;
    if (bound < 0) return Wide{step < 0 ? -1 : 0};
    return bound < extent ? bound : extent - (step < 0 ? 1 : 0);
  };
  const Wide first = clamped(start.value_or(step > 0 ? 0 : extent));
  const Wide end = clamped(stop.value_or(step > 0 ? extent : -extent - 1));
  return Run{first, step, std::max<Wide>((end - first + step + (step > 0 ? -1 : 1)) / step, 0)};
}

/// The middle of the address space, from which no valid stride wraps round.
inline std::byte* nowhere() {
  return reinterpret_cast<std::byte*>(UINTPTR_MAX / 2 + 1);  // NOLINT(performance-no-int-to-ptr)
}

/// Addresses are in bits.
inline Wide first_address(const AnyView& x) {
  return Wide{reinterpret_cast<std::uintptr_t>(x.data())} * 8 + x.bit_offset();
}

inline Wide address_of(const AnyView& x, const List& index) {
  REQUIRE(std::ssize(index) == x.rank());
  Wide offset = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    REQUIRE(index[axis] >= 0 && index[axis] < x.shape().data()[axis]);
    offset += index[axis] * x.strides().data()[axis];
  }
  return first_address(x) + offset * dtype_bits(x.dtype());
}

/// Holds `result`, which is nothing if the library refused to derive it from `x`, to the model.
inline void compare(const AnyView& x, const std::optional<AnyView>& result,
                    const Expected& expected) {
  REQUIRE(result.has_value() == expected.has_value());
  if (!result || !expected) return;
  REQUIRE(list_of(result->shape()) == expected->shape);
  for (const List& index : probes(expected->shape)) {
    REQUIRE(address_of(*result, index) == address_of(x, expected->source_of(index)));
  }
}

}  // namespace ndv::fuzz
