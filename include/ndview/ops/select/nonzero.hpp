// Where elements are not zero: count_nonzero, flatnonzero and nonzero.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "ndview/ops/elementwise/compare.hpp"
#include "ndview/ops/reduce/reduce.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Counts up to 255, many lanes to a vector.
template <class T>
struct ByteCounter {
  using Total = std::uint8_t;
  static Total lift(const T& element) { return element != T{}; }
  static Total merge(Total a, Total b) { return static_cast<Total>(a + b); }
};

template <class T>
struct NonzeroCounter {
  using Total = index_t;
  using Result = index_t;

  static constexpr index_t most_flags = 4096;
  static index_t lift(const T& element) { return element != T{} ? 1 : 0; }
  static index_t merge(index_t a, index_t b) { return a + b; }
  static index_t finish(index_t total, index_t /*count*/) { return total; }
  static index_t of_nothing() { return 0; }

  static index_t leaf_length(const PanelShape& shape, const PanelSteps& /*steps*/) {
    return shape.width == 1 ? most_flags : UINT8_MAX;
  }

  void fold(index_t* totals, const PanelShape& shape, const Panel<const T>& in) const {
    if constexpr (Real<T>) {
      if (shape.width == 1 && in.steps.axis == 1 && shape.length >= shortest_vector_run) {
        for (index_t b = 0; b < shape.blocks; ++b) totals[b] = count_run(in.at(b), shape.length);
        return;
      }
    }
    if (shape.width == 1) return fold_each(*this, totals, shape, in);
    std::uint8_t counts[most_totals<index_t>];
    fold_each(ByteCounter<T>(), counts, shape, in);
    std::copy_n(counts, shape.lane_count(), totals);
  }

 private:
  static index_t count_run(const T* run, index_t length) {
    if constexpr (std::same_as<T, bool>) {
      return run_count_flags(run, length);
    } else {
      bool flags[most_flags];
      const T zero{};
      Comparison<Relation::not_equal>().map_patch({{}, {}, {length, {{1, 1, 0}}}}, flags, run,
                                                  &zero);
      return run_count_flags(+flags, length);
    }
  }
};

/// Contiguous flags for the elements of `x` that are not zero; `x` itself if it is that already.
template <Dense X>
Tensor<const bool> nonzero_flags(const char* operation, const X& x) {
  if constexpr (std::same_as<value_t<X>, bool>) {
    if (x.is_contiguous()) return {TensorView<const bool>(x), nullptr};
    return clone(x);
  } else {
    return map_operands(operation, Comparison<Relation::not_equal>(), {}, x, value_t<X>());
  }
}

template <Dense X>
Tensor<index_t> nonzero_positions(const char* operation, const X& x) {
  const auto flags = nonzero_flags(operation, x);
  auto positions = allocate<index_t>(operation, {run_count_flags(flags.data(), flags.size())});
  run_list_flags(positions.data(), flags.data(), flags.size());
  return positions;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// How many elements are not zero. NaN is not zero.
NDVIEW_REDUCTION(count_nonzero, detail::NonzeroCounter)

/// The flat, row-major positions of the elements that are not zero, in order.
template <detail::Dense X>
[[nodiscard]] Tensor<index_t> flatnonzero(const X& x) {
  return detail::nonzero_positions("flatnonzero", x);
}

/// The indices of the elements that are not zero, in row-major order, with shape [rank, count]:
/// `result[axis]` is what NumPy's tuple holds there.
template <detail::Dense X>
[[nodiscard]] Tensor<index_t> nonzero(const X& x) {
  const Tensor<index_t> flat = detail::nonzero_positions("nonzero", x);
  const index_t count = flat.size();
  auto result = detail::allocate<index_t>("nonzero", {x.rank(), count});
  if (result.empty()) return result;
  // Positions ascend, so only the first in each row needs dividing.
  const int last = x.rank() - 1;
  const index_t length = x.extent(last);
  index_t* const out = result.data();
  index_t row_start = -length;
  Shape row;
  for (index_t i = 0; i < count; ++i) {
    const index_t position = flat.data()[i];
    if (position - row_start >= length) {
      row = detail::coordinates_of(position, x.shape());
      row_start = position - row.data()[last];
    }
    for (int axis = 0; axis < last; ++axis) out[axis * count + i] = row.data()[axis];
    out[last * count + i] = position - row_start;
  }
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
