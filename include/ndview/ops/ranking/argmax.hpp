// argmax, argmin, max_with_index and min_with_index. Ties go to the lowest index, -0 ties with +0,
// and the first NaN wins, as in NumPy.
#pragma once

#include <cstddef>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/rows.hpp"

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
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

/// `call.values` is optional.
template <class T, bool Largest>
void run_argmax(const AxisCall& call, bool select_last);

/// The position of the first best element of a contiguous row that is not empty.
template <class T, bool Largest>
index_t run_argmax_row(const T* in, index_t length);

/// The same with nothing set up, but -1 for a row that needs more: it is long, its elements are
/// narrow, it holds a NaN, or the thread reads subnormal numbers as 0.
template <class T, bool Largest>
index_t try_argmax_row(const T* in, index_t length);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

template <bool Largest, class T>
NDVIEW_INLINE index_t search_row(const T* in, index_t length) {
  using Canonical = canonical_t<T>;
  const auto* const row = reinterpret_cast<const Canonical*>(in);
  const index_t position = try_argmax_row<Canonical, Largest>(row, length);
  if (position >= 0) [[likely]]
    return position;
  return run_argmax_row<Canonical, Largest>(row, length);
}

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
        rows_(rows_along(layout_of(x), axis)) {
    require_elements<Takes::ordered, T>();
    if (length() == 0) {
      fail(ErrorKind::shape, operation, {"axis ", axis, " of shape ", x.shape(), " is empty"});
    }
    if (rows_.count > most_single_rows || options.select_last) rows_ = {};
  }

  template <class Values, Dense Indices>
  void write(const Values& values, const Indices& indices) const {
    if (rows_.length > 0 && takes_one_per_row(indices, x_, rows_, options_.keepdims)) {
      check_holds_indices<value_t<Indices>>(operation_, length());
      if constexpr (!Dense<Values>) {
        return run_rows(nullptr, writable_data(indices));
      } else if constexpr (std::same_as<T, value_t<Values>>) {
        if (takes_one_per_row(values, x_, rows_, options_.keepdims) &&
            are_apart(values.data(), rows_.count, indices.data(), rows_.count)) {
          return run_rows(writable_data(values), writable_data(indices));
        }
      }
    }
    if constexpr (Dense<Values>) {
      check_values_and_indices<T>(operation_, values, indices, shape(), length());
    } else {
      check_indices(operation_, "the output", indices, shape(), length());
    }
    run_into(values, indices, x_, axis_, options_.executor,
             [this](const AxisCall& call) { run(call.values, call.indices); });
  }

  template <Integer Int>
  [[nodiscard]] Tensor<Int> indices() const {
    check_holds_indices<Int>(operation_, length());
    Tensor<Int> result = allocate<Int>(operation_, shape());
    rows_.length > 0 ? run_rows(nullptr, result.data()) : run({}, erased(result));
    return result;
  }

  [[nodiscard]] ValuesAndIndices<T> values_and_indices() const {
    const Shape reduced = shape();
    ValuesAndIndices<T> result{allocate<T>(operation_, reduced),
                               allocate<index_t>(operation_, reduced)};
    rows_.length > 0 ? run_rows(result.values.data(), result.indices.data())
                     : run(erased(result.values), erased(result.indices));
    return result;
  }

 private:
  [[nodiscard]] index_t length() const { return layout_of(x_).extent(axis_); }
  [[nodiscard]] Shape shape() const { return reduced_shape(x_.shape(), axis_, options_.keepdims); }

  /// `values` may be null.
  template <class Int>
  void run_rows(T* values, Int* indices) const {
    const auto [count, length] = rows_;
    const T* row = x_.data();
    for (index_t r = 0; r < count; ++r, row += length) {
      const index_t position = search_row<Largest>(row, length);
      indices[r] = static_cast<Int>(position);
      if (values != nullptr) values[r] = row[position];
    }
  }

  NDVIEW_INLINE void run(const ErasedView& values, const ErasedView& indices) const {
    if (x_.empty()) return;
    run_argmax<canonical_t<T>, Largest>({erased(x_), axis_, options_.executor, values, indices},
                                        options_.select_last);
  }

  const char* operation_;
  const X& x_;
  const ArgmaxOptions& options_;
  int axis_;
  /// No rows, unless they are taken one at a time.
  Rows rows_;
};

template <bool Largest, Dense X>
NDVIEW_INLINE Search<Largest, X> search(const char* operation, const X& x, index_t axis,
                                        const ArgmaxOptions& options) {
  return {operation, x, axis, options};
}

inline constexpr index_t runs_searched_at_once = 128;

/// Searches each evenly spaced run of elements, a batch of runs at a time, and then their winners.
template <bool Largest, class T>
NDVIEW_NOINLINE index_t search_runs(const char* operation, const T* data, const Layout& layout) {
  if (layout.size() == 0) fail(ErrorKind::shape, operation, {"shape ", layout.shape, " is empty"});
  if (is_row_major(layout)) return search_row<Largest>(data, layout.size());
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

      const index_t winner = search_row<Largest>(+values, 1 + count);
      if (winner > 0) positions[0] = (runs_done + winner - 1) * run.extent + positions[winner];
      values[0] = values[winner];
      runs_done += count;
    }
  });
  return positions[0];
}

template <bool Largest, Dense X>
NDVIEW_DIRECT index_t search_flat(const char* operation, const X& x) {
  using T = value_t<X>;
  require_elements<Takes::ordered, T>();
  const index_t length = row_length(layout_of(x));
  if (length > 0) [[likely]]
    return search_row<Largest, T>(x.data(), length);
  return search_runs<Largest, T>(operation, x.data(), without_leading<0>(layout_of(x)));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The position of the largest element, counted in row-major order over all of `x`. Ties go to the
/// first, and NaN wins. An error if `x` is empty.
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT index_t argmax(const X& x) {
  return detail::search_flat<true>("argmax", detail::as_view(x));
}

/// The position of the largest element of each lane along `axis`. `argmax<std::uint8_t>` gives a
/// narrower type, which must hold every index of the axis. Ties go to the lowest index, and NaN
/// wins. An error if the axis is empty.
///
/// ```cpp
/// auto x = ndv::tensor({{1, 7, 7}, {4, 0, 2}});
/// std::cout << ndv::argmax(x, 1) << ' ' << ndv::argmax(x, 0) << '\n';
/// ```
/// ```text
/// [1 0] [1 0 0]
/// ```
template <detail::Integer Int = index_t, detail::ArrayLike X>
[[nodiscard]] Tensor<Int> argmax(const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::search<true>("argmax", detail::as_view(x), axis, options).template indices<Int>();
}

/// `argmax`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::ArrayLike X>
void argmax_into(const Out& out, const X& x, Index axis, const ArgmaxOptions& options = {}) {
  detail::search<true>("argmax_into", detail::as_view(x), axis, options)
      .write(detail::NoOutput(), out);
}

/// The largest element of each lane along `axis`, and its position. An error if the axis is empty.
///
/// ```cpp
/// auto [score, label] = ndv::max_with_index(ndv::tensor({{1, 7}, {4, 0}}), -1);
/// std::cout << score << ' ' << label << '\n';
/// ```
/// ```text
/// [7 4] [1 0]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> max_with_index(
    const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::search<true>("max_with_index", detail::as_view(x), axis, options)
      .values_and_indices();
}

/// `max_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void max_with_index_into(const Values& values, const Indices& indices, const X& x, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::search<true>("max_with_index_into", detail::as_view(x), axis, options)
      .write(detail::as_view(values), indices);
}

/// The position of the smallest element, counted in row-major order over all of `x`. Ties go to the
/// first, and NaN wins. An error if `x` is empty.
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT index_t argmin(const X& x) {
  return detail::search_flat<false>("argmin", detail::as_view(x));
}

/// The position of the smallest element of each lane along `axis`. `argmin<std::uint8_t>` gives a
/// narrower type, which must hold every index of the axis. Ties go to the lowest index, and NaN
/// wins. An error if the axis is empty.
template <detail::Integer Int = index_t, detail::ArrayLike X>
[[nodiscard]] Tensor<Int> argmin(const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::search<false>("argmin", detail::as_view(x), axis, options).template indices<Int>();
}

/// `argmin`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::ArrayLike X>
void argmin_into(const Out& out, const X& x, Index axis, const ArgmaxOptions& options = {}) {
  detail::search<false>("argmin_into", detail::as_view(x), axis, options)
      .write(detail::NoOutput(), out);
}

/// The smallest element of each lane along `axis`, and its position. An error if the axis is empty.
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> min_with_index(
    const X& x, Index axis, const ArgmaxOptions& options = {}) {
  return detail::search<false>("min_with_index", detail::as_view(x), axis, options)
      .values_and_indices();
}

/// `min_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void min_with_index_into(const Values& values, const Indices& indices, const X& x, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::search<false>("min_with_index_into", detail::as_view(x), axis, options)
      .write(detail::as_view(values), indices);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
