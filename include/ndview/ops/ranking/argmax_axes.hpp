// argmax, argmin, max_with_index and min_with_index over several axes at once.
#pragma once

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/reduce/axes.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A `Search` over several axes, with its arguments checked.
template <bool Largest, Element T>
class AxesSearch {
 public:
  AxesSearch(const char* operation, const TensorView<const T>& x, const Axes& axes,
             const ArgmaxOptions& options)
      : operation_(operation),
        keepdims_(options.keepdims),
        each_step_{.select_last = options.select_last, .executor = options.executor},
        reduced_(operation, x.shape(), &axes, options.keepdims),
        in_(Access::make<TensorView<const T>>(reduced_.reduced_last(layout_of(x)), x.data())) {
    if (reduced_.count == 0)
      fail(ErrorKind::shape, operation,
           {"axes ", axes.list(), " of shape ", x.shape(), " are empty"});
  }

  template <class Values, Dense Indices>
  void write(const Values& values, const Indices& indices) const {
    if constexpr (Dense<Values>) {
      check_values_and_indices<T>(operation_, values, indices, reduced_.result, reduced_.count);
      run(without_reduced(values), without_reduced(indices));
    } else {
      check_indices(operation_, "the output", indices, reduced_.result, reduced_.count);
      run(values, without_reduced(indices));
    }
  }

  template <Integer Int>
  [[nodiscard]] Tensor<Int> indices() const {
    Tensor<Int> result = allocate<Int>(operation_, reduced_.result);
    write(NoOutput(), result);
    return result;
  }

  [[nodiscard]] ValuesAndIndices<T> values_and_indices() const {
    ValuesAndIndices<T> result{allocate<T>(operation_, reduced_.result),
                               allocate<index_t>(operation_, reduced_.result)};
    write(result.values, result.indices);
    return result;
  }

 private:
  template <Dense Out>
  TensorView<value_t<Out>> without_reduced(const Out& out) const {
    return Access::make<TensorView<value_t<Out>>>(reduced_.kept(layout_of(out), keepdims_),
                                                  writable_data(out));
  }

  /// Where no one stride walks the axes, it searches each run along the last, and then their
  /// winners.
  template <class Values, class Int>
  void run(const Values& values, const TensorView<Int>& indices) const {
    const int kept = indices.rank();
    const auto runs = search<Largest>(operation_, in_, -1, each_step_);
    if (in_.rank() == kept + 1) return runs.write(values, indices);
    const ValuesAndIndices<T> winners = runs.values_and_indices();
    const auto rows = joined_from(winners.values, kept);
    search<Largest>(operation_, rows, -1, each_step_).write(values, indices);
    const index_t* positions = winners.indices.data();
    for (Int& index : indices.flat()) {
      const index_t winner = Index(index);
      index = static_cast<Int>(winner * in_.extent(-1) + positions[winner]);
      positions += rows.extent(-1);
    }
  }

  const char* operation_;
  bool keepdims_;
  ArgmaxOptions each_step_;
  ReducedAxes reduced_;
  TensorView<const T> in_;
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `argmax` over several axes. The position is row-major within them, in the order that `x` has
/// them.
template <detail::Integer Int = index_t, detail::ArrayLike X, detail::AxisList A = Axes>
[[nodiscard]] Tensor<Int> argmax(const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  return detail::AxesSearch<true, detail::value_t<X>>("argmax", detail::as_view(x), axes, options)
      .template indices<Int>();
}

/// `argmax_into` over several axes. It allocates unless one stride walks them all.
template <detail::Dense Out, detail::ArrayLike X, detail::AxisList A = Axes>
void argmax_into(const Out& out, const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  detail::AxesSearch<true, detail::value_t<X>>("argmax_into", detail::as_view(x), axes, options)
      .write(detail::NoOutput(), out);
}

/// `max_with_index` over several axes.
template <detail::ArrayLike X, detail::AxisList A = Axes>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> max_with_index(
    const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  return detail::AxesSearch<true, detail::value_t<X>>("max_with_index", detail::as_view(x), axes,
                                                      options)
      .values_and_indices();
}

/// `max_with_index_into` over several axes. It allocates unless one stride walks them all.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X,
          detail::AxisList A = Axes>
void max_with_index_into(const Values& values, const Indices& indices, const X& x, const A& axes,
                         const ArgmaxOptions& options = {}) {
  detail::AxesSearch<true, detail::value_t<X>>("max_with_index_into", detail::as_view(x), axes,
                                               options)
      .write(values, indices);
}

/// `argmin` over several axes. The position is row-major within them, in the order that `x` has
/// them.
template <detail::Integer Int = index_t, detail::ArrayLike X, detail::AxisList A = Axes>
[[nodiscard]] Tensor<Int> argmin(const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  return detail::AxesSearch<false, detail::value_t<X>>("argmin", detail::as_view(x), axes, options)
      .template indices<Int>();
}

/// `argmin_into` over several axes. It allocates unless one stride walks them all.
template <detail::Dense Out, detail::ArrayLike X, detail::AxisList A = Axes>
void argmin_into(const Out& out, const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  detail::AxesSearch<false, detail::value_t<X>>("argmin_into", detail::as_view(x), axes, options)
      .write(detail::NoOutput(), out);
}

/// `min_with_index` over several axes.
template <detail::ArrayLike X, detail::AxisList A = Axes>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> min_with_index(
    const X& x, const A& axes, const ArgmaxOptions& options = {}) {
  return detail::AxesSearch<false, detail::value_t<X>>("min_with_index", detail::as_view(x), axes,
                                                       options)
      .values_and_indices();
}

/// `min_with_index_into` over several axes. It allocates unless one stride walks them all.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X,
          detail::AxisList A = Axes>
void min_with_index_into(const Values& values, const Indices& indices, const X& x, const A& axes,
                         const ArgmaxOptions& options = {}) {
  detail::AxesSearch<false, detail::value_t<X>>("min_with_index_into", detail::as_view(x), axes,
                                                options)
      .write(values, indices);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
