// norm and normalize.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "ndview/ops/elementwise/apply.hpp"
#include "ndview/ops/reduce/reduce.hpp"
#include "ndview/ops/reduce/vector_fold.hpp"

namespace ndv {

/// The options of `norm`.
struct NormOptions {
  /// Keeps each reduced axis, with extent 1.
  bool keepdims = false;
  /// 1, 2 or infinity.
  double order = 2;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

/// The options of `normalize`.
struct NormalizeOptions {
  /// 1, 2 or infinity.
  double order = 2;
  /// The least that a lane is divided by, so that zeros stay zeros.
  double epsilon = 1e-12;
  /// Threads to share a large input with; by default, none.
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
  [[nodiscard]] compute_t<T> wide_norm(compute_t<T> total) const {
    return this->which == Fold::sum_of_squares ? std::sqrt(total) : total;
  }
  [[nodiscard]] T finish(compute_t<T> total, index_t /*count*/) const {
    return round_result<T>(wide_norm(total));
  }

  static T of_nothing() { return {}; }

  /// A square that underflows loses up to the smallest normal number.
  static bool is_doubtful(compute_t<T> total, index_t count) {
    using Limits = std::numeric_limits<compute_t<T>>;
    const auto trusted = (Limits::min)() / Limits::epsilon() * static_cast<compute_t<T>>(count);
    return !is_finite(total) | (total < trusted);
  }

  [[nodiscard]] T recompute(compute_t<T> total, const ReducedElements<T>& elements) const {
    if (explains(total, elements)) return finish(total, elements.size());
    return round_result<T>(careful_norm(elements).value());
  }

  /// Whether a doubtful total is right after all: the elements are all 0, or not all finite.
  static bool explains(compute_t<T> total, const ReducedElements<T>& elements) {
    if (is_finite(total)) return !elements.any_of([](T x) { return x != 0; });
    return elements.any_of([](T x) { return !is_finite(x); });
  }

  [[nodiscard]] NDVIEW_COLD WideFloat careful_norm(const ReducedElements<T>& elements) const {
    if (this->which == Fold::sum_of_squares) {
      return elements.sum([](T x) { return WideFloat(x) * WideFloat(x); }).square_root();
    }
    if (this->which == Fold::sum_of_magnitudes) {
      return elements.sum([](T x) { return WideFloat(std::fabs(double{x})); });
    }
    double largest = 0;
    for (index_t i = 0; i < elements.size(); ++i) {
      largest = std::fmax(largest, std::fabs(double{elements[i]}));
    }
    return WideFloat(largest);
  }
};

/// What `normalize` divides by, never rounded to a narrow float.
template <class T>
struct DivisorReducer : NormReducer<T> {
  using Result = compute_t<T>;

  /// Stands for a norm that may not fit a `Result`. Dividing by it only changes signs, so the
  /// output still holds the lane for `normalize_carefully`, even if that was the input.
  static constexpr Result deferred = -1;

  Result least;

  [[nodiscard]] Result finish(Result total, index_t /*count*/) const {
    const Result size = this->wide_norm(total);
    return size < least ? least : size;
  }

  [[nodiscard]] Result recompute(Result total, const ReducedElements<T>& elements) const {
    return this->explains(total, elements) ? finish(total, elements.size()) : deferred;
  }
};

/// Finishes the lanes of `out` whose divisor was deferred.
template <class T>
NDVIEW_COLD void normalize_carefully(const NormReducer<T>& reducer, const TensorView<T>& out,
                                     const compute_t<T>* divisors, index_t axis, double epsilon) {
  for (const auto& lane : out.lanes(axis)) {
    if (*divisors++ != DivisorReducer<T>::deferred) continue;
    WideFloat size = reducer.careful_norm({lane.data(), {lane.size(), {{lane.stride(0)}}}, {}});
    if (size.value() < epsilon) size = WideFloat(epsilon);
    for (T& negated : lane) negated = round_result<T>(-(WideFloat(negated) / size).value());
  }
}

template <Dense Out, Dense X>
void write_normalized(const char* operation, const Out& out, const X& x, index_t axis,
                      const NormalizeOptions& options) {
  using T = value_t<X>;
  if (is_nan(options.epsilon) || options.epsilon < 0) {
    fail(ErrorKind::argument, operation, {"epsilon ", options.epsilon, " is not 0 or more"});
  }
  // A positive epsilon must not round to 0. Norms that small are deferred anyway.
  const double least =
      std::fmax(options.epsilon, options.epsilon > 0 ? smallest_normal<compute_t<T>> : 0);
  const DivisorReducer<T> reducer{NormReducer<T>::from(operation, {.order = options.order}),
                                  static_cast<compute_t<T>>(least)};
  const Axes along(axis);
  const ReducedAxes reduced(operation, x.shape(), &along, true);
  const auto divisors = allocate<compute_t<T>>(operation, reduced.result);
  reduce_unaliased(operation, reducer, reduced, options.executor, divisors.view(), x.data(),
                   layout_of(x));
  map_inputs(operation, out, FormulaMap<formula::Divide, compute_t<T>, T>(), options.executor,
             Input<T>(operation, x), Input<compute_t<T>>(operation, divisors));
  if (std::count(divisors.data(), divisors.data() + divisors.size(), reducer.deferred) > 0) {
    normalize_carefully<T>(reducer, out, divisors.data(), axis, options.epsilon);
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The Euclidean norm of all the elements.
[[nodiscard]] NDVIEW_DIRECT auto norm(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::NormReducer, NormOptions>("norm", x);
}
/// The vector norm along `axes`, as NumPy's `linalg.vector_norm`. An error unless the order is 1, 2
/// or infinity.
template <detail::ArrayLike X>
[[nodiscard]] auto norm(const X& x, const Axes& axes, const NormOptions& options = {}) {
  return detail::reduce<detail::NormReducer>("norm", x, &axes, options);
}
/// `norm` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<NormOptions> O = NormOptions>
[[nodiscard]] auto norm(const X& x, const O& options) {
  return detail::reduce<detail::NormReducer>("norm", x, nullptr, options);
}
/// `norm` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void norm_into(const Out& out, const X& x, const Axes& axes, const NormOptions& options = {}) {
  detail::reduce_into<detail::NormReducer>("norm_into", out, x, &axes, options);
}
/// `norm` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<NormOptions> O = NormOptions>
void norm_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::NormReducer>("norm_into", out, x, nullptr, options);
}

/// Each lane along `axis` divided by its norm, as PyTorch's `normalize`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> normalize(const X& x, Index axis = -1,
                                                   const NormalizeOptions& options = {}) {
  auto result = detail::allocate<detail::value_t<X>>("normalize", detail::as_view(x).shape());
  detail::write_normalized("normalize", result, detail::as_view(x), axis, options);
  return result;
}

/// `normalize` along the last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> normalize(const X& x, const NormalizeOptions& options) {
  return normalize(x, -1, options);
}

/// `normalize`, written to `out`, which may be `x`. It allocates the norms.
template <detail::Dense Out, detail::ArrayLike X>
void normalize_into(const Out& out, const X& x, Index axis = -1,
                    const NormalizeOptions& options = {}) {
  detail::write_normalized("normalize_into", detail::as_view(out), detail::as_view(x), axis,
                           options);
}

/// `normalize_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X>
void normalize_into(const Out& out, const X& x, const NormalizeOptions& options) {
  normalize_into(out, x, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
