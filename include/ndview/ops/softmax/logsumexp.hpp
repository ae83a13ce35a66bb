// logsumexp. docs/numerics.md gives its error bound.
#pragma once

#include "ndview/engine/reduce_options.hpp"
#include "ndview/ops/reduce/axes.hpp"
#include "ndview/ops/softmax/softmax.hpp"

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

/// From `T`s to `R`s, which are `T`s or float32.
template <class T, class R>
void run_logsumexp(const AxisCall& call);

template <class T, class R>
void run_logsumexp_rows(R* out, const T* in, Rows rows);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

template <Dense Out, Dense X>
void write_logsumexp(const char* operation, const Out& out, const X& x, int axis,
                     const ReduceOptions& options) {
  using T = value_t<X>;
  using R = softmax_result_t<Out, X>;
  require_elements<Takes::floats, T>();
  if constexpr (std::same_as<R, value_t<Out>>) {
    const Rows rows = rows_along(layout_of(x), axis);
    if (rows.length > 0 && takes_one_per_row(out, x, rows, options.keepdims)) {
      return run_logsumexp_rows<T, R>(writable_data(out), x.data(), rows);
    }
  }
  check_values<R>(operation, "the output", out, reduced_shape(x.shape(), axis, options.keepdims));
  if (x.empty()) return fill(out, round_result<R>(-infinity_of<float>()));
  run_into(out, NoOutput(), x, axis, options.executor, run_logsumexp<T, R>);
}

template <Element R, Dense X>
Tensor<R> new_logsumexp(const char* operation, const X& x, int axis, const ReduceOptions& options) {
  auto result = allocate<R>(operation, reduced_shape(x.shape(), axis, options.keepdims));
  write_logsumexp(operation, result, x, axis, options);
  return result;
}

/// Axes that no one stride walks take two steps, between which nothing is rounded to a narrow
/// float.
template <class Out, Dense X>
auto logsumexp_of_axes(const char* operation, const Out& out, const X& x, const Axes& axes,
                       const ReduceOptions& options) {
  using T = value_t<X>;
  using R = softmax_result_t<Out, X>;
  const ReducedAxes reduced(operation, x.shape(), &axes, options.keepdims);
  const auto in = Access::make<TensorView<const T>>(reduced.reduced_last(layout_of(x)), x.data());
  const ReduceOptions each_step{.executor = options.executor};
  return produce<R>(
      operation, out, reduced.result, {footprint_of(x)}, [&](const TensorView<R>& result) {
        const auto target = Access::make<TensorView<R>>(
            reduced.kept(layout_of(result), options.keepdims), result.data());
        const int last = target.rank();
        if (in.rank() == last + 1) return write_logsumexp(operation, target, in, last, each_step);
        const auto partial = new_logsumexp<compute_t<T>>(operation, in, in.rank() - 1, each_step);
        const auto totals =
            new_logsumexp<compute_t<T>>(operation, joined_from(partial, last), last, each_step);
        for_each_pair(layout_of(target), layout_of(totals), [&](index_t to, index_t from) {
          target.data()[to] = round_result<R>(totals.data()[from]);
        });
      });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// log(sum(exp(x))) along `axis`, without overflow. An empty or all -inf lane gives -inf. The
/// result has the shape of `x` without that axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> logsumexp(const X& x, Index axis,
                                                   const ReduceOptions& options = {}) {
  const auto& in = detail::as_view(x);
  return detail::new_logsumexp<detail::value_t<X>>(
      "logsumexp", in, detail::checked_axis("logsumexp", in.shape(), axis), options);
}

/// `logsumexp` over several axes.
template <detail::ArrayLike X, detail::AxisList A = Axes>
[[nodiscard]] Tensor<detail::value_t<X>> logsumexp(const X& x, const A& axes,
                                                   const ReduceOptions& options = {}) {
  return detail::logsumexp_of_axes("logsumexp", detail::NewTensor(), detail::as_view(x), axes,
                                   options);
}

/// `logsumexp`, written to `out`. For narrow floats, `out` may also hold float32.
template <detail::Dense Out, detail::ArrayLike X>
void logsumexp_into(const Out& out, const X& x, Index axis, const ReduceOptions& options = {}) {
  const auto& in = detail::as_view(x);
  detail::write_logsumexp("logsumexp_into", detail::as_view(out), in,
                          detail::checked_axis("logsumexp_into", in.shape(), axis), options);
}

/// `logsumexp_into` over several axes. It allocates unless one stride walks them all.
template <detail::Dense Out, detail::ArrayLike X, detail::AxisList A = Axes>
void logsumexp_into(const Out& out, const X& x, const A& axes, const ReduceOptions& options = {}) {
  detail::logsumexp_of_axes("logsumexp_into", out, detail::as_view(x), axes, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
