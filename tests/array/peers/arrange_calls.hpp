// The functions of arrange_cases.py: building, joining, scattering and sorting.
#pragma once

#include "array/peers/calls.hpp"

namespace ndv::test {

inline void offer_arranging(Calls& calls) {
  calls.offer<float, bool>("clone", [](auto x, const auto&) { return clone(x); });
}

}  // namespace ndv::test
