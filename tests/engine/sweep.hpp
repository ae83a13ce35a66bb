// Holds an operation to its reference on every shape around the boundaries of its engine.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "engine/arrays.hpp"
#include "engine/boundaries.hpp"

namespace ndv::test {

/// What one lane must give. A value may be off by its entry of `slack`, if there is one, before it
/// is rounded to the result's type.
struct Expected {
  Lane values = {};
  Lane slack = {};
  Lane indices = {};
};

/// Which outputs an operation has, and what becomes of its axis.
enum class Result { each_element, each_lane, best_few, whole_array };

/// What an input is filled with. No number is 0, so a sum misses any that it skips.
enum class Fill {
  none,
  numbers,    ///< small multiples of 1/8, or of 1 for integers, so that sums are exact
  masked,     ///< `numbers`, of which a quarter are -inf if they are floats
  factors,    ///< mostly 1 and -1, so that products are exact
  flags,      ///< `bool`s
  positions,  ///< along the axis
};

struct Operation {
  std::string_view name;
  Result result;
  /// Takes a lane of each input. For `Result::best_few`, only the first results count.
  std::function<Expected(const Lane& x, const Lane& y)> reference;
  Fill x;
  Fill y;
  /// The types of the outputs: undefined for one that the operation lacks.
  DType values;
  DType indices = DType::undefined;
};

/// Takes the outer count, the length and the inner width in turn through b - 1, b, b + 1 and 2b + 1
/// for each boundary b, on dense, padded, flipped and scrambled strides. It also measures the
/// stack. The environment variables NDVIEW_SWEEP_FROM and NDVIEW_SWEEP_TO limit the elements of a
/// shape.
void sweep(Engine engine, DType dtype, const Operation& operation);

}  // namespace ndv::test
