// norm and normalize.
#pragma once

#include <cmath>

#include "ndview/array/engine/vector_fold.hpp"
#include "ndview/array/reduce.hpp"

namespace ndv {

/// The options of `norm`.
struct NormOptions {
  /// Keeps each reduced axis, with extent 1.
  bool keepdims = false;
  /// 1, 2 or infinity.
  double order = 2;
  Executor executor = {};
};

/// The options of `normalize`.
struct NormalizeOptions {
  /// 1, 2 or infinity.
  double order = 2;
  /// The least that a lane is divided by, so that zeros stay zeros.
  double epsilon = 1e-12;
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

inline Fold norm_fold(const char* operation, double order) {
  if (!is_nan(order)) {
    if (order == 1) return Fold::sum_of_magnitudes;
    if (order == 2) return Fold::sum_of_squares;
    if (!is_finite(order) && !has_sign_bit(order)) return Fold::largest_magnitude;
  }
  fail(ErrorKind::argument, operation, {"order ", order, " is not 1, 2 or infinity"});
}

template <class T>
struct NormReducer {
  static_assert(never<T>, "this operation takes floating-point elements: use cast<float> first");
};

template <Floating T>
struct NormReducer<T> : VectorFold<T> {
  using Result = T;
  static NormReducer from(const char* operation, const NormOptions& options) {
    return {{norm_fold(operation, options.order)}};
  }
  [[nodiscard]] wide_t<T> wide_norm(wide_t<T> total) const {
    return this->which == Fold::sum_of_squares ? std::sqrt(total) : total;
  }
  [[nodiscard]] T finish(wide_t<T> total, index_t /*count*/) const {
    return convert<T>(wide_norm(total));
  }
  static T of_nothing() { return {}; }
};

/// What `normalize` divides by, never rounded to a narrow float.
template <class T>
struct DivisorReducer : NormReducer<T> {
  using Result = wide_t<T>;
  Result least;

  [[nodiscard]] Result finish(Result total, index_t /*count*/) const {
    const Result size = this->wide_norm(total);
    return size < least ? least : size;
  }
};

/// Divides elements by wider ones, and gives an `R`.
template <class R>
struct QuotientAs : Vectorised<Formula::divide> {
  R operator()(wide_t<R> a, wide_t<R> b) const { return convert<R>(a / b); }
};

template <Dense Out, Dense X>
void write_normalized(const char* operation, const Out& out, const X& x, index_t axis,
                      const NormalizeOptions& options) {
  using T = value_t<X>;
  if (is_nan(options.epsilon) || options.epsilon < 0) {
    fail(ErrorKind::argument, operation, {"epsilon ", options.epsilon, " is not 0 or more"});
  }
  const DivisorReducer<T> reducer{NormReducer<T>::from(operation, {.order = options.order}),
                                  static_cast<wide_t<T>>(options.epsilon)};
  const Axes along(axis);
  const ReducedAxes reduced(operation, x.shape(), &along, true);
  const auto divisors = allocate<wide_t<T>>(operation, reduced.result);
  reduce_apart(operation, reducer, reduced, options.executor, divisors.view(), x.data(),
               layout_of(x));
  map_inputs_into(operation, out, QuotientAs<T>(), options.executor, Input<T>(operation, x),
                  Input<wide_t<T>>(operation, divisors));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The vector norm of the elements along the axes, as NumPy's `linalg.vector_norm`.
NDVIEW_REDUCTION_WITH(norm, detail::NormReducer, NormOptions)

/// Each lane along `axis` divided by its norm, as PyTorch's `normalize`.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> normalize(const X& x, Index axis = -1,
                                                   const NormalizeOptions& options = {}) {
  auto result = detail::allocate<detail::value_t<X>>("normalize", x.shape());
  detail::write_normalized("normalize", result, x, axis, options);
  return result;
}

/// `normalize` along the last axis.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> normalize(const X& x, const NormalizeOptions& options) {
  return normalize(x, -1, options);
}

/// `normalize`, written to `out`, which may be `x`. It allocates the norms.
template <detail::Dense Out, detail::Dense X>
void normalize_into(const Out& out, const X& x, Index axis = -1,
                    const NormalizeOptions& options = {}) {
  detail::write_normalized("normalize_into", out, x, axis, options);
}

/// `normalize_into` along the last axis.
template <detail::Dense Out, detail::Dense X>
void normalize_into(const Out& out, const X& x, const NormalizeOptions& options) {
  normalize_into(out, x, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
