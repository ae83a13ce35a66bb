// The elements behind one result of a reduction, for a reducer that must look at them again.
#pragma once

#include <concepts>

#include "ndview/core/dtype/wide_float.hpp"
#include "ndview/core/layout/loop_nest.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// A loop of this fixed length, on a local array, is one that compilers vectorise at -O2.
inline constexpr index_t loop_group = 16;

/// One evenly spaced `run` of elements at each turn of `repeats`.
template <class T>
struct ReducedElements {
  const T* first;
  Loop<1> run;
  const LoopNest<1>& repeats;

  [[nodiscard]] index_t size() const { return run.extent * repeats.turns(); }

  T operator[](index_t i) const {
    return first[repeats.offsets_at(i / run.extent).of[0] + i % run.extent * run.stride.of[0]];
  }

  /// This is all that lanes of zeros, masks or NaN cost, so it is kept quick.
  template <std::predicate<T> Predicate>
  [[nodiscard]] bool any_of(const Predicate& holds) const {
    const index_t step = run.stride.of[0];
    for (index_t turn = 0, turns = repeats.turns(); turn < turns; ++turn) {
      const T* const elements = first + repeats.offsets_at(turn).of[0];
      index_t i = 0;
      for (; step == 1 && i + 2 * loop_group <= run.extent; i += 2 * loop_group) {
        int found = 0;
        for (index_t j = 0; j < 2 * loop_group; ++j) found |= holds(elements[i + j]) ? -1 : 0;
        if (found != 0) return true;
      }
      for (; i < run.extent; ++i) {
        if (holds(elements[i * step])) return true;
      }
    }
    return false;
  }

  /// The sum of `term(element)`, which is a `WideFloat`.
  template <std::invocable<T> Term>
  [[nodiscard]] WideFloat sum(const Term& term) const {
    return wide_sum(0, size(), [&](index_t i) { return term((*this)[i]); });
  }
};

/// A reducer whose total may show that an intermediate value overflowed or underflowed.
template <class Reducer>
concept MayLeaveRange = requires(const Reducer& reducer, typename Reducer::Total total) {
  reducer.is_doubtful(total, index_t{1});
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
