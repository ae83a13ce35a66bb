// amax and amin.
#pragma once

#include "ndview/ops/reduce/reduce.hpp"
#include "ndview/ops/reduce/vector_fold.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T, Fold Which>
struct ExtremeReducer {
  static_assert(Real<T>, "amax and amin take real numbers");
  using Total = T;
  using Result = T;
  static T lift(T element) { return element; }
  static T merge(T a, T b) { return (Which == Fold::largest ? a < b : b < a) ? b : a; }
  static T finish(T total, index_t /*count*/) { return total; }

  static index_t leaf_length(const PanelShape& /*shape*/, const PanelSteps& /*steps*/) {
    return exact_leaf_length;
  }

  void fold(T* totals, const PanelShape& shape, const Panel<const T>& in) const {
    const index_t run = shape.width == 1 ? shape.length : shape.width;
    if (!has_contiguous_runs(shape, in.steps) || run * bytes_of<T> < widest_vector_bytes) {
      return fold_each(*this, totals, shape, in);
    }
    using K = BitsOf<T>;
    run_extremes<K>({reinterpret_cast<K*>(totals),
                     shape,
                     {reinterpret_cast<const K*>(in.data), in.steps},
                     false},
                    integer_flip<T>(Which == Fold::largest));
  }
};

template <Floating T, Fold Which>
struct ExtremeReducer<T, Which> : VectorFold<T> {
  using Result = T;
  ExtremeReducer() : VectorFold<T>{Which} {}
  static T finish(compute_t<T> total, index_t /*count*/) { return round_result<T>(total); }
};

template <class T>
using LargestReducer = ExtremeReducer<T, Fold::largest>;

template <class T>
using SmallestReducer = ExtremeReducer<T, Fold::smallest>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The largest element, or NaN if there is one. No elements are an error.
[[nodiscard]] NDVIEW_DIRECT auto amax(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::LargestReducer>("amax", x);
}
/// `amax` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto amax(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::LargestReducer>("amax", x, &axes, options);
}
/// `amax` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto amax(const X& x, const O& options) {
  return detail::reduce<detail::LargestReducer>("amax", x, nullptr, options);
}
/// `amax` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void amax_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::LargestReducer>("amax_into", out, x, &axes, options);
}
/// `amax` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void amax_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::LargestReducer>("amax_into", out, x, nullptr, options);
}

/// The smallest element, or NaN if there is one. No elements are an error.
[[nodiscard]] NDVIEW_DIRECT auto amin(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::SmallestReducer>("amin", x);
}
/// `amin` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto amin(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::SmallestReducer>("amin", x, &axes, options);
}
/// `amin` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto amin(const X& x, const O& options) {
  return detail::reduce<detail::SmallestReducer>("amin", x, nullptr, options);
}
/// `amin` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void amin_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::SmallestReducer>("amin_into", out, x, &axes, options);
}
/// `amin` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void amin_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::SmallestReducer>("amin_into", out, x, nullptr, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
