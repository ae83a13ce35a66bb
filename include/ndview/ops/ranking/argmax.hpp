// argmax, argmin, max_with_index and min_with_index. Ties go to the lowest index, -0 ties with +0,
// and the first NaN wins, as in NumPy.
#pragma once

#include <cstddef>

#include "ndview/engine/axis_arguments.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/ranking/argmax_engine.hpp"
#endif

namespace ndv {

/// The options of `argmax`, `argmin`, `max_with_index` and `min_with_index`.
struct ArgmaxOptions {
  /// Keeps the reduced axis, with extent 1.
  bool keepdims = false;
  /// Gives ties, and NaNs, to the highest index instead of the lowest.
  bool select_last = false;
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

/// `call.values` is optional.
template <class T, bool Largest>
void run_argmax(const AxisCall& call, bool select_last);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// A search along one axis, with its arguments checked.
template <bool Largest, Dense X>
class Search {
  using T = value_t<X>;

 public:
  NDVIEW_INLINE Search(const char* operation, const X& x, index_t axis,
                       const ArgmaxOptions& options)
      : operation_(operation),
        x_(x),
        options_(options),
        axis_(checked_axis(operation, x.shape(), axis)),
        shape_(reduced_shape(x.shape(), axis_, options.keepdims)) {
    require_elements<Takes::ordered, T>();
    if (length() == 0) {
      fail(ErrorKind::shape, operation, {"axis ", axis, " of shape ", x.shape(), " is empty"});
    }
  }

  template <class Values, Dense Indices>
  void write(const Values& values, const Indices& indices) const {
    if constexpr (Dense<Values>) {
      check_values_and_indices<T>(operation_, values, indices, shape_, length());
    } else {
      check_indices(operation_, "the output", indices, shape_, length());
    }
    run_into(values, indices, x_, axis_, options_.executor,
             [this](const AxisCall& call) { run(call.values, call.indices); });
  }

  template <Integer Int>
  [[nodiscard]] Tensor<Int> indices() const {
    check_holds_indices<Int>(operation_, length());
    Tensor<Int> result = allocate<Int>(operation_, shape_);
    run({}, erased(result));
    return result;
  }

  [[nodiscard]] ValuesAndIndices<T> values_and_indices() const {
    ValuesAndIndices<T> result{allocate<T>(operation_, shape_),
                               allocate<index_t>(operation_, shape_)};
    run(erased(result.values), erased(result.indices));
    return result;
  }

 private:
  [[nodiscard]] index_t length() const { return layout_of(x_).extent(axis_); }

  NDVIEW_INLINE void run(const ErasedView& values, const ErasedView& indices) const {
    if (x_.empty()) return;
    run_argmax<canonical_t<T>, Largest>({erased(x_), axis_, options_.executor, values, indices},
                                        options_.select_last);
  }

  const char* operation_;
  const X& x_;
  const ArgmaxOptions& options_;
  int axis_;
  Shape shape_;
};

inline constexpr index_t runs_searched_at_once = 128;

/// Searches each evenly spaced run of elements, a batch of runs at a time, and then their winners.
template <bool Largest, class T>
index_t search_flat(const char* operation, const T* data, const Layout& layout) {
  if (layout.size() == 0) fail(ErrorKind::shape, operation, {"shape ", layout.shape, " is empty"});
  LoopNest<1> nest = loops_over(layout);
  nest.fuse();
  const Loop<1> run = nest.pop();
  const Loop<1> rows = nest.pop();

  // Entry 0 is the best so far, so it takes part in the next round, and wins its ties.
  constexpr index_t batch = runs_searched_at_once;
  T values[1 + batch] = {*data};
  index_t positions[1 + batch] = {};
  index_t runs_done = 0;
  nest.for_each([&](Offsets<1> at) {
    for (index_t row = 0; row < rows.extent; row += batch) {
      const index_t count = smaller(batch, rows.extent - row);
      const TensorView<const T> runs(data + at.of[0] + row * rows.stride.of[0], {count, run.extent},
                                     {rows.stride.of[0], run.stride.of[0]});
      Search<Largest, TensorView<const T>>(operation, runs, 1, {})
          .write(TensorView<T>(values + 1, {count}), TensorView<index_t>(positions + 1, {count}));

      index_t winner = 0;
      const TensorView<const T> winners(&values[0], {1 + count});
      Search<Largest, TensorView<const T>>(operation, winners, 0, {})
          .write(NoOutput(), TensorView<index_t>(&winner, {}));
      if (winner > 0) positions[0] = (runs_done + winner - 1) * run.extent + positions[winner];
      values[0] = values[winner];
      runs_done += count;
    }
  });
  return positions[0];
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The position of the largest element, counted in row-major order over all of `x`.
template <detail::Dense X>
[[nodiscard]] index_t argmax(const X& x) {
  return detail::search_flat<true, detail::value_t<X>>("argmax", x.data(), detail::layout_of(x));
}

/// The position of the largest element of each lane along `axis`. `argmax<std::uint8_t>` gives a
/// narrower type, which must hold every index of the axis.
template <detail::Integer Int = index_t, detail::Dense X>
[[nodiscard]] Tensor<Int> argmax(const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::Search<true, X>("argmax", x, axis, options).template indices<Int>();
}

/// `argmax`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::Dense X>
void argmax_into(const Out& out, const X& x, Index axis, const ArgmaxOptions& options = {}) {
  detail::Search<true, X>("argmax_into", x, axis, options).write(detail::NoOutput(), out);
}

/// The largest element of each lane along `axis`, and its position.
template <detail::Dense X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> max_with_index(
    const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::Search<true, X>("max_with_index", x, axis, options).values_and_indices();
}

/// `max_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::Dense X>
void max_with_index_into(const Values& values, const Indices& indices, const X& x, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::Search<true, X>("max_with_index_into", x, axis, options).write(values, indices);
}

/// The position of the smallest element, counted in row-major order over all of `x`.
template <detail::Dense X>
[[nodiscard]] index_t argmin(const X& x) {
  return detail::search_flat<false, detail::value_t<X>>("argmin", x.data(), detail::layout_of(x));
}

/// The position of the smallest element of each lane along `axis`. `argmin<std::uint8_t>` gives a
/// narrower type, which must hold every index of the axis.
template <detail::Integer Int = index_t, detail::Dense X>
[[nodiscard]] Tensor<Int> argmin(const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::Search<false, X>("argmin", x, axis, options).template indices<Int>();
}

/// `argmin`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::Dense X>
void argmin_into(const Out& out, const X& x, Index axis, const ArgmaxOptions& options = {}) {
  detail::Search<false, X>("argmin_into", x, axis, options).write(detail::NoOutput(), out);
}

/// The smallest element of each lane along `axis`, and its position.
template <detail::Dense X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> min_with_index(
    const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::Search<false, X>("min_with_index", x, axis, options).values_and_indices();
}

/// `min_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::Dense X>
void min_with_index_into(const Values& values, const Indices& indices, const X& x, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::Search<false, X>("min_with_index_into", x, axis, options).write(values, indices);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
