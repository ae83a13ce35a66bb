// softmax and log_softmax. docs/numerics.md gives their error bounds.
#pragma once

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/rows.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/softmax/totals_engine.hpp"
#endif

namespace ndv {

/// The options of `softmax`, `log_softmax`, their masked forms and `softmax_topk`.
struct SoftmaxOptions {
  /// Divides the input. Positive and finite; beyond 1e-35 or 1e35 (for float64, 1e-290 or 1e290),
  /// it acts as that limit.
  double temperature = 1.0;
  /// Gives a lane that is all -inf probabilities of 0 instead of NaN.
  bool masked_rows_to_zero = false;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

template <class T, bool Logarithms>
void run_softmax(const AxisCall& call, double temperature, bool masked_rows_to_zero);

/// The output has the same rows as the input, and is the same elements or apart from them.
template <class T, bool Logarithms>
void run_softmax_rows(T* out, const T* in, Rows rows, double temperature, bool masked_rows_to_zero);

/// The same for one row and the default options, which spares it the checks of those.
template <class T, bool Logarithms>
void run_usual_softmax_row(T* out, const T* in, index_t length);

/// From narrow floats to float32.
template <class T, bool Logarithms>
void run_widening_softmax(const AxisCall& call, double temperature, bool masked_rows_to_zero);

/// Turns `call.values`, which are `R`s, into probabilities. Each starts with the bytes of an
/// element that was picked from its lane.
template <class T, class R>
void run_softmax_of_picked(const AxisCall& call, double temperature, bool masked_rows_to_zero);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

NDVIEW_INLINE bool is_valid_temperature(double temperature) {
  return is_finite(temperature) && !has_sign_bit(temperature) && float_to_bits(temperature) != 0;
}

template <class Out, class T>
concept ViewOf = std::same_as<typename Out::value_type, T>;

/// The type of the results for `X` that go to `Out`: that of `X`, or float32 for narrow floats.
template <class Out, Dense X>
using softmax_result_t =
    std::conditional_t<ViewOf<Out, compute_t<value_t<X>>>, compute_t<value_t<X>>, value_t<X>>;

/// Checks the arguments of a softmax of `T`s, and returns `axis` as a position.
template <class T>
NDVIEW_INLINE int checked_softmax_axis(const char* operation, const Shape& shape, index_t axis,
                                       const SoftmaxOptions& options) {
  require_elements<Takes::floats, T>();
  const int along = checked_axis(operation, shape, axis);
  if (!is_valid_temperature(options.temperature)) {
    fail(ErrorKind::argument, operation,
         {"temperature ", options.temperature, " is not positive and finite"});
  }
  return along;
}

template <bool Logarithms, Dense Out, Dense X>
NDVIEW_NOINLINE void write_any_softmax(const char* operation, const Out& out, const X& x,
                                       index_t axis, const SoftmaxOptions& options) {
  using T = value_t<X>;
  const int along = checked_softmax_axis<T>(operation, x.shape(), axis, options);
  if constexpr (std::same_as<T, value_t<Out>>) {
    const Rows rows = rows_along(layout_of(x), axis);
    if (rows.length > 0 && has_rows_of(rows.length, layout_of(out), layout_of(x)) &&
        is_same_or_apart(out.data(), x.data(), rows.size())) {
      return run_softmax_rows<T, Logarithms>(writable_data(out), x.data(), rows,
                                             options.temperature, options.masked_rows_to_zero);
    }
  }
  check_values<softmax_result_t<Out, X>>(operation, "the output", out, x.shape());
  run_into(out, NoOutput(), x, along, options.executor, [&](const AxisCall& call) {
    if constexpr (std::same_as<T, softmax_result_t<Out, X>>) {
      run_softmax<T, Logarithms>(call, options.temperature, options.masked_rows_to_zero);
    } else {
      run_widening_softmax<T, Logarithms>(call, options.temperature, options.masked_rows_to_zero);
    }
  });
}

template <bool Logarithms, Dense X>
NDVIEW_NOINLINE Tensor<value_t<X>> new_any_softmax(const char* operation, const X& x, index_t axis,
                                                   const SoftmaxOptions& options) {
  using T = value_t<X>;
  const int along = checked_softmax_axis<T>(operation, x.shape(), axis, options);
  Tensor<T> result = allocate<T>(operation, x.shape());
  if (const Rows rows = rows_along(layout_of(x), axis); rows.length > 0) {
    run_softmax_rows<T, Logarithms>(result.data(), x.data(), rows, options.temperature,
                                    options.masked_rows_to_zero);
  } else if (!x.empty()) {
    run_softmax<T, Logarithms>({erased(x), along, options.executor, erased(result)},
                               options.temperature, options.masked_rows_to_zero);
  }
  return result;
}

/// The length of `x`, if it is one row and the other arguments are valid for that; otherwise 0.
template <Dense X>
NDVIEW_INLINE index_t softmax_row_length(const X& x, index_t axis, const SoftmaxOptions& options) {
  return (axis == -1 || axis == 0) && is_valid_temperature(options.temperature)
             ? row_length(layout_of(x))
             : 0;
}

template <bool Logarithms, Floating T>
NDVIEW_INLINE void write_softmax_row(T* out, const T* in, index_t length,
                                     const SoftmaxOptions& options) {
  if (options.temperature == 1 && !options.masked_rows_to_zero)
    return run_usual_softmax_row<T, Logarithms>(out, in, length);
  run_softmax_rows<T, Logarithms>(out, in, {1, length}, options.temperature,
                                  options.masked_rows_to_zero);
}

template <bool Logarithms, Dense Out, Dense X>
NDVIEW_DIRECT void write_softmax(const char* operation, const Out& out, const X& x, index_t axis,
                                 const SoftmaxOptions& options) {
  using T = value_t<X>;
  if constexpr (Floating<T> && std::same_as<T, element_t<Out>>) {
    const index_t length = softmax_row_length(x, axis, options);
    if (length > 0 && row_length(layout_of(out)) == length &&
        is_same_or_apart(out.data(), x.data(), length)) [[likely]] {
      return write_softmax_row<Logarithms, T>(out.data(), x.data(), length, options);
    }
  }
  write_any_softmax<Logarithms>(operation, copy_of_view(out), copy_of_view(x), axis, options);
}

template <bool Logarithms, Floating T>
Tensor<T> new_softmax_row(const T* in, index_t length, const SoftmaxOptions& options) {
  Tensor<T> result = allocate_rows<T>({{length}, {1}}, {1, length});
  write_softmax_row<Logarithms>(result.data(), in, length, options);
  return result;
}

template <bool Logarithms, Dense X>
NDVIEW_DIRECT Tensor<value_t<X>> new_softmax(const char* operation, const X& x, index_t axis,
                                             const SoftmaxOptions& options) {
  if constexpr (Floating<value_t<X>>) {
    const index_t length = softmax_row_length(x, axis, options);
    if (length > 0) [[likely]]
      return new_softmax_row<Logarithms, value_t<X>>(x.data(), length, options);
  }
  return new_any_softmax<Logarithms>(operation, copy_of_view(x), axis, options);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Turns each lane along `axis` into probabilities. -inf gives exactly 0; a lane that holds NaN or
/// +inf becomes all NaN. The result has the shape and the float type of `x`. An error unless the
/// temperature is positive and finite.
///
/// ```cpp
/// auto logits = ndv::tensor<float>({{0, 0}, {1, 1}});
/// std::cout << ndv::softmax(logits, -1)[0] << '\n';
/// ```
/// ```text
/// [0.5 0.5]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT Tensor<detail::value_t<X>> softmax(const X& x, Index axis = -1,
                                                               const SoftmaxOptions& options = {}) {
  return detail::new_softmax<false>("softmax", detail::as_view(x), axis, options);
}

/// `softmax` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT Tensor<detail::value_t<X>> softmax(const X& x,
                                                               const SoftmaxOptions& options) {
  return softmax(x, -1, options);
}

/// `softmax`, written to `out`, which may be `x`. For narrow floats, `out` may also hold float32.
template <detail::Dense Out, detail::ArrayLike X>
NDVIEW_DIRECT void softmax_into(const Out& out, const X& x, Index axis = -1,
                                const SoftmaxOptions& options = {}) {
  detail::write_softmax<false>("softmax_into", detail::as_view(out), detail::as_view(x), axis,
                               options);
}

/// `softmax_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X>
NDVIEW_DIRECT void softmax_into(const Out& out, const X& x, const SoftmaxOptions& options) {
  softmax_into(out, x, -1, options);
}

/// The logarithm of `softmax`, which stays accurate where the probability underflows. An error
/// unless the temperature is positive and finite.
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT Tensor<detail::value_t<X>> log_softmax(
    const X& x, Index axis = -1, const SoftmaxOptions& options = {}) {
  return detail::new_softmax<true>("log_softmax", detail::as_view(x), axis, options);
}

/// `log_softmax` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] NDVIEW_DIRECT Tensor<detail::value_t<X>> log_softmax(const X& x,
                                                                   const SoftmaxOptions& options) {
  return log_softmax(x, -1, options);
}

/// `log_softmax`, written to `out`, as for `softmax_into`.
template <detail::Dense Out, detail::ArrayLike X>
NDVIEW_DIRECT void log_softmax_into(const Out& out, const X& x, Index axis = -1,
                                    const SoftmaxOptions& options = {}) {
  detail::write_softmax<true>("log_softmax_into", detail::as_view(out), detail::as_view(x), axis,
                              options);
}

/// `log_softmax_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X>
NDVIEW_DIRECT void log_softmax_into(const Out& out, const X& x, const SoftmaxOptions& options) {
  log_softmax_into(out, x, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
