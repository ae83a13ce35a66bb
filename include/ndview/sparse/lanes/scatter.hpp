// Writing to scattered places, where waiting for each cache line in turn would be most of the time.
#pragma once

#include <concepts>

#include "ndview/simd/address.hpp"
#include "ndview/sparse/formats/pattern.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// As `pattern.project`, in two steps. `locate(unit, a, b)` gives a pointer to what a unit changes,
/// and asks for the memory that it needs; `change(pointer, unit, b)` follows a few units later.
template <class Int, std::invocable<index_t, index_t, index_t> Locate, class Change>
void project_ahead(const Pattern<Int>& pattern, const Projection& projection, Locate locate,
                   Change change) {
  constexpr index_t delay = 16;
  decltype(locate(0, 0, 0)) objects[delay] = {};
  index_t b_sums[delay] = {};
  const auto finish = [&objects, &b_sums, change](index_t unit) {
    change(objects[unit & (delay - 1)], unit, b_sums[unit & (delay - 1)]);
  };
  pattern.project(projection,
                  [&objects, &b_sums, locate, finish](index_t unit, index_t a, index_t b) {
                    if (unit >= delay) finish(unit - delay);
                    objects[unit & (delay - 1)] = locate(unit, a, b);
                    b_sums[unit & (delay - 1)] = b;
                  });
  for (index_t unit = larger(pattern.count - delay, 0); unit < pattern.count; ++unit) finish(unit);
}

/// `project_ahead`, where a unit changes only the object that `locate(unit, a)` refers to.
template <class Int, std::invocable<index_t, index_t> Locate, class Change>
void scatter_units(const Pattern<Int>& pattern, const Projection& projection, Locate locate,
                   Change change) {
  project_ahead(
      pattern, projection,
      [locate](index_t unit, index_t a, index_t /*b*/) {
        auto* const object = &locate(unit, a);
        prefetch(object);
        return object;
      },
      [change](auto* object, index_t unit, index_t b) { change(*object, unit, b); });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
