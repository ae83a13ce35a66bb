// topk and softmax_topk. Ties go to the lowest index, -0 ties with +0, and NaN ranks above +inf.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/softmax/softmax.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/ranking/topk_engine.hpp"
#endif

namespace ndv {

/// The options of `topk`.
struct TopkOptions {
  /// False picks the smallest elements instead.
  bool largest = true;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

template <class T>
void run_topk(const AxisCall& call, index_t k, bool largest);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// The shape of the best `k` along `axis`; an error if there are not that many.
inline Shape topk_shape(const char* operation, const Shape& shape, index_t k, index_t axis) {
  const int along = checked_axis(operation, shape, axis);
  if (k < 0 || k > shape.data()[along]) {
    fail(ErrorKind::argument, operation,
         {"k = ", k, " is out of range for axis ", axis, " of shape ", shape});
  }
  return with_entry(shape, along, k);
}

template <Element T>
ValuesAndIndices<T> allocate_topk(const char* operation, const Shape& shape, index_t k,
                                  index_t axis) {
  const Shape picked = topk_shape(operation, shape, k, axis);
  return {allocate<T>(operation, picked), allocate<index_t>(operation, picked)};
}

/// Checks the arguments of a top-k whose values are `R`s, and calls `engine` unless there is
/// nothing to pick.
template <class R, Dense Values, Dense Indices, Dense X, class Engine>
void pick_best(const char* operation, const Values& values, const Indices& indices, const X& x,
               index_t k, index_t axis, const Executor& executor, const Engine& engine) {
  require_elements<Takes::ordered, value_t<X>>();
  if (const Rows rows = rows_along(layout_of(x), axis); k > 0 && k <= rows.length) {
    const index_t picked = rows.count * k;
    const auto takes_picks = [&](const auto& out) {
      return has_rows_of(k, layout_of(out), layout_of(x)) &&
             are_apart(out.data(), picked, x.data(), rows.size());
    };
    if (takes_picks(values) && takes_picks(indices) &&
        are_apart(values.data(), picked, indices.data(), picked)) {
      check_holds_indices<value_t<Indices>>(operation, rows.length);
      return engine(AxisCall{erased(x), x.rank() - 1, executor, erased(values), erased(indices)});
    }
  }
  const Shape shape = topk_shape(operation, x.shape(), k, axis);
  check_values_and_indices<R>(operation, values, indices, shape, x.extent(axis));
  if (k > 0) run_into(values, indices, x, checked_axis(operation, shape, axis), executor, engine);
}

template <Dense Values, Dense Indices, Dense X>
void write_topk(const char* operation, const Values& values, const Indices& indices, const X& x,
                index_t k, index_t axis, const TopkOptions& options) {
  pick_best<value_t<X>>(
      operation, values, indices, x, k, axis, options.executor,
      [&](const AxisCall& call) { run_topk<canonical_t<value_t<X>>>(call, k, options.largest); });
}

template <Dense Values, Dense Indices, Dense X>
void write_softmax_topk(const char* operation, const Values& values, const Indices& indices,
                        const X& x, index_t k, index_t axis, const SoftmaxOptions& options) {
  using T = value_t<X>;
  using R = softmax_result_t<Values, X>;
  checked_softmax_axis<T>(operation, x.shape(), axis, options);
  // In place, k is the whole axis, and a lane has the same sum once it is sorted.
  pick_best<R>(operation, values, indices, x, k, axis, options.executor, [&](const AxisCall& call) {
    if constexpr (std::same_as<R, T>) {
      run_topk<T>(call, k, true);
    } else {
      // Each picked element waits in the first bytes of its wider result.
      Layout spaced = *call.values.layout;
      for (index_t& stride : spaced.strides) stride *= bytes_of<R> / bytes_of<T>;
      run_topk<T>({call.in,
                   call.axis,
                   call.executor,
                   {call.values.data, &spaced, bytes_of<T>},
                   call.indices},
                  k, true);
    }
    run_softmax_of_picked<T, R>(call, options.temperature, options.masked_rows_to_zero);
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The `k` largest elements of each lane along `axis`, best first, and their positions. Ties go to
/// the lowest index, and NaN ranks above +inf. An error unless `k` is from 0 to the extent of the
/// axis.
///
/// ```cpp
/// auto [values, indices] = ndv::topk(ndv::tensor({3, 9, 1, 7}), 2);
/// std::cout << values << ' ' << indices << '\n';
/// ```
/// ```text
/// [9 7] [1 3]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> topk(const X& x, Index k, Index axis = -1,
                                                        const TopkOptions& options = {}) {
  auto result =
      detail::allocate_topk<detail::value_t<X>>("topk", detail::as_view(x).shape(), k, axis);
  detail::write_topk("topk", result.values, result.indices, detail::as_view(x), k, axis, options);
  return result;
}

/// `topk` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> topk(const X& x, Index k,
                                                        const TopkOptions& options) {
  return topk(x, k, -1, options);
}

/// `topk`, written to `values` and `indices`. It allocates only for `k` over 1024.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void topk_into(const Values& values, const Indices& indices, const X& x, Index k, Index axis = -1,
               const TopkOptions& options = {}) {
  detail::write_topk("topk_into", detail::as_view(values), indices, detail::as_view(x), k, axis,
                     options);
}

/// `topk_into` along the last axis.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void topk_into(const Values& values, const Indices& indices, const X& x, Index k,
               const TopkOptions& options) {
  topk_into(values, indices, x, k, -1, options);
}

/// The probabilities of the `k` likeliest labels of each lane along `axis`, best first, and their
/// positions. The others count towards the sum, but are never written. Its errors are those of
/// `softmax` and `topk`.
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> softmax_topk(
    const X& x, Index k, Index axis = -1, const SoftmaxOptions& options = {}) {
  auto result = detail::allocate_topk<detail::value_t<X>>("softmax_topk",
                                                          detail::as_view(x).shape(), k, axis);
  detail::write_softmax_topk("softmax_topk", result.values, result.indices, detail::as_view(x), k,
                             axis, options);
  return result;
}

/// `softmax_topk` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> softmax_topk(const X& x, Index k,
                                                                const SoftmaxOptions& options) {
  return softmax_topk(x, k, -1, options);
}

/// `softmax_topk`, written to `values` and `indices`. For narrow floats, `values` may also hold
/// float32. It allocates only for `k` over 1024.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void softmax_topk_into(const Values& values, const Indices& indices, const X& x, Index k,
                       Index axis = -1, const SoftmaxOptions& options = {}) {
  detail::write_softmax_topk("softmax_topk_into", detail::as_view(values), indices,
                             detail::as_view(x), k, axis, options);
}

/// `softmax_topk_into` along the last axis.
template <detail::Dense Values, detail::Dense Indices, detail::ArrayLike X>
void softmax_topk_into(const Values& values, const Indices& indices, const X& x, Index k,
                       const SoftmaxOptions& options) {
  softmax_topk_into(values, indices, x, k, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
