// Writing to scattered places, where waiting for each cache line in turn would be most of the time.
#pragma once

#include <concepts>

#include "ndview/sparse/formats/pattern.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// As `pattern.project`, in two steps. `locate(unit, a)` gives the object that a unit changes,
/// whose cache line is then asked for; `change(object, unit, b)` follows a few units later.
template <class Int, std::invocable<index_t, index_t> Locate, class Change>
void scatter_units(const Pattern<Int>& pattern, const Projection& projection, Locate locate,
                   Change change) {
  constexpr index_t delay = 16;
  decltype(&locate(0, 0)) objects[delay] = {};
  index_t b_sums[delay] = {};
  const auto finish = [&objects, &b_sums, change](index_t unit) {
    change(*objects[unit & (delay - 1)], unit, b_sums[unit & (delay - 1)]);
  };
  pattern.project(projection,
                  [&objects, &b_sums, locate, finish](index_t unit, index_t a, index_t b) {
                    if (unit >= delay) finish(unit - delay);
                    auto* const object = &locate(unit, a);
#if defined(__GNUC__) || defined(__clang__)
                    __builtin_prefetch(object, 1);
#endif
                    objects[unit & (delay - 1)] = object;
                    b_sums[unit & (delay - 1)] = b;
                  });
  for (index_t unit = larger(pattern.count - delay, 0); unit < pattern.count; ++unit) finish(unit);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
