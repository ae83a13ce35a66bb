// softmax, log_softmax and logsumexp. docs/numerics.md gives their error bounds.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/reduce_options.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/softmax/engine.hpp"
#endif

namespace ndv {

/// The options of `softmax`, `log_softmax` and `softmax_topk`.
struct SoftmaxOptions {
  /// Divides the input. Positive and finite.
  double temperature = 1.0;
  /// Gives a lane that is all -inf probabilities of 0 instead of NaN.
  bool masked_rows_to_zero = false;
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

template <class T, bool Logarithms>
void run_softmax(const AxisCall& call, double temperature, bool masked_rows_to_zero);

template <class T>
void run_logsumexp(const AxisCall& call);

/// Turns `call.values`, which are elements picked from each lane, into their probabilities.
template <class T>
void run_softmax_of_picked(const AxisCall& call, double temperature, bool masked_rows_to_zero);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// Checks the arguments of a softmax of `T`s, and returns `axis` as a position.
template <class T>
int checked_softmax_axis(const char* operation, const Shape& shape, index_t axis,
                         const SoftmaxOptions& options) {
  require_elements<Takes::floats, T>();
  const int along = checked_axis(operation, shape, axis);
  const double temperature = options.temperature;
  if (!is_finite(temperature) || has_sign_bit(temperature) || float_to_bits(temperature) == 0) {
    fail(ErrorKind::argument, operation,
         {"temperature ", temperature, " is not positive and finite"});
  }
  return along;
}

template <bool Logarithms, Dense Out, Dense X>
void write_softmax(const char* operation, const Out& out, const X& x, index_t axis,
                   const SoftmaxOptions& options) {
  using T = value_t<X>;
  const int along = checked_softmax_axis<T>(operation, x.shape(), axis, options);
  check_values<T>(operation, "the output", out, x.shape());
  run_into(out, NoOutput(), x, along, options.executor, [&](const AxisCall& call) {
    run_softmax<T, Logarithms>(call, options.temperature, options.masked_rows_to_zero);
  });
}

template <bool Logarithms, Dense X>
Tensor<value_t<X>> new_softmax(const char* operation, const X& x, index_t axis,
                               const SoftmaxOptions& options) {
  using T = value_t<X>;
  const int along = checked_softmax_axis<T>(operation, x.shape(), axis, options);
  Tensor<T> result = allocate<T>(operation, x.shape());
  if (x.empty()) return result;
  run_softmax<T, Logarithms>({erased(x), along, options.executor, erased(result)},
                             options.temperature, options.masked_rows_to_zero);
  return result;
}

template <Dense Out, Dense X>
void write_logsumexp(const char* operation, const Out& out, const X& x, int axis,
                     const ReduceOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::floats, T>();
  check_values<T>(operation, "the output", out, reduced_shape(x.shape(), axis, options.keepdims));
  if (x.empty()) return fill(out, round_result<T>(-infinity_of<float>()));
  run_into(out, NoOutput(), x, axis, options.executor, run_logsumexp<T>);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Turns each lane along `axis` into probabilities. -inf gives exactly 0; a lane that holds NaN or
/// +inf becomes all NaN.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> softmax(const X& x, Index axis = -1,
                                                 const SoftmaxOptions& options = {}) {
  return detail::new_softmax<false>("softmax", x, axis, options);
}

/// `softmax` along the last axis.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> softmax(const X& x, const SoftmaxOptions& options) {
  return softmax(x, -1, options);
}

/// `softmax`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void softmax_into(const Out& out, const X& x, Index axis = -1, const SoftmaxOptions& options = {}) {
  detail::write_softmax<false>("softmax_into", out, x, axis, options);
}

/// `softmax_into` along the last axis.
template <detail::Dense Out, detail::Dense X>
void softmax_into(const Out& out, const X& x, const SoftmaxOptions& options) {
  softmax_into(out, x, -1, options);
}

/// The logarithm of `softmax`, which stays accurate where the probability underflows.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> log_softmax(const X& x, Index axis = -1,
                                                     const SoftmaxOptions& options = {}) {
  return detail::new_softmax<true>("log_softmax", x, axis, options);
}

/// `log_softmax` along the last axis.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> log_softmax(const X& x, const SoftmaxOptions& options) {
  return log_softmax(x, -1, options);
}

/// `log_softmax`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void log_softmax_into(const Out& out, const X& x, Index axis = -1,
                      const SoftmaxOptions& options = {}) {
  detail::write_softmax<true>("log_softmax_into", out, x, axis, options);
}

/// `log_softmax_into` along the last axis.
template <detail::Dense Out, detail::Dense X>
void log_softmax_into(const Out& out, const X& x, const SoftmaxOptions& options) {
  log_softmax_into(out, x, -1, options);
}

/// log(sum(exp(x))) along `axis`, without overflow. An empty or all -inf lane gives -inf.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> logsumexp(const X& x, Index axis,
                                                   const ReduceOptions& options = {}) {
  const int along = detail::checked_axis("logsumexp", x.shape(), axis);
  auto result = detail::allocate<detail::value_t<X>>(
      "logsumexp", detail::reduced_shape(x.shape(), along, options.keepdims));
  detail::write_logsumexp("logsumexp", result, x, along, options);
  return result;
}

/// `logsumexp`, written to `out`.
template <detail::Dense Out, detail::Dense X>
void logsumexp_into(const Out& out, const X& x, Index axis, const ReduceOptions& options = {}) {
  detail::write_logsumexp("logsumexp_into", out, x,
                          detail::checked_axis("logsumexp_into", x.shape(), axis), options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
