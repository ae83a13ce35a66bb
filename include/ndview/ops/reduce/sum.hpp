// sum, mean and trace.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ndview/ops/reduce/reduce.hpp"
#include "ndview/ops/reduce/vector_fold.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Adds up elements of type `T` as `Sum`s.
template <class T, class Sum>
struct Adding {
  static_assert(Real<T> || ComplexNumber<T>, "only numbers can be added up");
  using Total = Sum;
  static Total lift(T element) { return convert<Total>(element); }
  static Total merge(Total a, Total b) { return a + b; }
};

template <Floating T, class Sum>
struct Adding<T, Sum> : VectorFold<T> {};

/// The sum of floats or complex numbers over `divisor`, given a `total` that is not finite.
template <class T, class Total>
T quotient_without_overflow(Total total, const ReducedElements<T>& elements, index_t divisor) {
  const auto one_part = [&](auto part) -> double {
    // An infinite element is reason enough for an infinite total, and a NaN for NaN.
    const auto explains = [=, got_nan = is_nan(part(total))](T x) {
      return got_nan ? is_nan(part(x)) : !is_finite(part(x));
    };
    if (elements.any_of(explains)) return part(total);
    const WideFloat sum = elements.sum([=](T x) { return WideFloat(part(x)); });
    return (sum / WideFloat(static_cast<double>(divisor))).value();
  };
  if constexpr (ComplexNumber<T>) {
    return convert<T>(std::complex(one_part([](T z) { return z.real(); }),
                                   one_part([](T z) { return z.imag(); })));
  } else {
    return round_result<T>(one_part([](Total x) { return x; }));
  }
}

/// Integers are added unsigned, so that they wrap.
template <class T>
struct SumReducer : Adding<T, std::conditional_t<std::integral<T>, std::uint64_t, T>> {
  using Result = sum_t<T>;

  static Result finish(auto total, index_t /*count*/) { return round_result<Result>(total); }
  static Result of_nothing() { return {}; }

  static bool is_doubtful(auto total, index_t /*count*/)
    requires(!std::integral<T>)
  {
    return !is_finite(total);
  }

  static Result recompute(auto total, const ReducedElements<T>& elements) {
    return quotient_without_overflow(total, elements, 1);
  }
};

template <class T>
struct MeanReducer : Adding<T, mean_t<T>> {
  using Result = mean_t<T>;

  template <class Total>
  static Result finish(Total total, index_t count) {
    return round_result<Result>(total / static_cast<decltype(std::real(total))>(count));
  }

  static void finish_run(T* out, const T* totals, index_t lanes, index_t count)
    requires VectorFloat<T>
  {
    run_divide_totals(out, totals, lanes, static_cast<T>(count));
  }
  static Result of_nothing() { return convert<Result>(nan_of<float>()); }

  static bool is_doubtful(auto total, index_t /*count*/)
    requires(!std::integral<T>)
  {
    return !is_finite(total);
  }

  static Result recompute(auto total, const ReducedElements<T>& elements) {
    return quotient_without_overflow(total, elements, elements.size());
  }
};

template <class Out, Dense X>
auto sum_diagonals(const char* operation, const Out& out, const X& x, index_t offset, index_t axis1,
                   index_t axis2) {
  if (checked_axis(operation, x.shape(), axis1) == checked_axis(operation, x.shape(), axis2)) {
    fail(ErrorKind::axis, operation,
         {"axes ", axis1, " and ", axis2, " are the same axis of shape ", x.shape()});
  }
  const Axes last(-1);
  return reduce_into<SumReducer>(operation, out, x.diagonal(offset, axis1, axis2), &last,
                                 ReduceOptions());
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The sum. Floats are summed pairwise, narrow ones in float32; integers and `bool` give 64-bit
/// integers.
[[nodiscard]] NDVIEW_DIRECT auto sum(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::SumReducer>("sum", x);
}
/// `sum` along `axes`. The result lacks those axes; naming one twice is an error.
///
/// ```cpp
/// std::cout << ndv::sum(ndv::ones<int>({2, 3, 4}), {0, 2}) << '\n';
/// ```
/// ```text
/// [8 8 8]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] auto sum(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::SumReducer>("sum", x, &axes, options);
}
/// `sum` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto sum(const X& x, const O& options) {
  return detail::reduce<detail::SumReducer>("sum", x, nullptr, options);
}
/// `sum` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void sum_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::SumReducer>("sum_into", out, x, &axes, options);
}
/// `sum` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void sum_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::SumReducer>("sum_into", out, x, nullptr, options);
}

/// The mean: a `double` for integers and `bool`, and NaN for no elements.
[[nodiscard]] NDVIEW_DIRECT auto mean(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::MeanReducer>("mean", x);
}
/// `mean` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto mean(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::MeanReducer>("mean", x, &axes, options);
}
/// `mean` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto mean(const X& x, const O& options) {
  return detail::reduce<detail::MeanReducer>("mean", x, nullptr, options);
}
/// `mean` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void mean_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::MeanReducer>("mean_into", out, x, &axes, options);
}
/// `mean` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void mean_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::MeanReducer>("mean_into", out, x, nullptr, options);
}

/// The sum along the diagonal of two axes, `offset` above the main one. A matrix gives rank 0.
template <detail::Dense X>
[[nodiscard]] auto trace(const X& x, Index offset = 0, Index axis1 = 0, Index axis2 = 1) {
  return detail::sum_diagonals("trace", detail::NewTensor(), x, offset, axis1, axis2);
}

/// `trace`, written to `out`.
template <detail::Dense Out, detail::Dense X>
void trace_into(const Out& out, const X& x, Index offset = 0, Index axis1 = 0, Index axis2 = 1) {
  detail::sum_diagonals("trace_into", out, x, offset, axis1, axis2);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
