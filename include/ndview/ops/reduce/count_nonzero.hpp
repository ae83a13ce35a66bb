// count_nonzero, and the flags that say where elements are not zero.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ndview/ops/elementwise/apply.hpp"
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
    if (shape.width > 1) return UINT8_MAX;
    return std::same_as<T, bool> ? exact_leaf_length : most_flags;
  }

  void fold(index_t* totals, const PanelShape& shape, const Panel<const T>& in) const {
    if constexpr (Real<T>) {
      if (shape.width == 1 && in.steps.axis == 1 && shape.length >= widest_vector_bytes) {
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
      const TensorView elements(run, {length});
      FormulaMap<formula::NotEqual, compute_t<T>, bool>().run(
          {}, flags, layout_of(elements), Input<T>("count_nonzero", elements),
          Input<compute_t<T>>("count_nonzero", 0));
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
    return apply<formula::NotEqual>(operation, {}, x, value_t<X>());
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// How many elements are not zero. NaN is not zero.
[[nodiscard]] NDVIEW_DIRECT auto count_nonzero(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::NonzeroCounter>("count_nonzero", x);
}
/// `count_nonzero` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto count_nonzero(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::NonzeroCounter>("count_nonzero", x, &axes, options);
}
/// `count_nonzero` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto count_nonzero(const X& x, const O& options) {
  return detail::reduce<detail::NonzeroCounter>("count_nonzero", x, nullptr, options);
}
/// `count_nonzero` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void count_nonzero_into(const Out& out, const X& x, const Axes& axes,
                        const ReduceOptions& options = {}) {
  detail::reduce_into<detail::NonzeroCounter>("count_nonzero_into", out, x, &axes, options);
}
/// `count_nonzero` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void count_nonzero_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::NonzeroCounter>("count_nonzero_into", out, x, nullptr, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
