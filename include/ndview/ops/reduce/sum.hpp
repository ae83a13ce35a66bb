// sum, mean, amax and amin. Each is `name(x)`, which gives a scalar, or `name(x, axes, options)`.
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

template <class Total>
bool has_finite_parts(Total total) {
  if constexpr (ComplexNumber<Total>) {
    return is_finite(total.real()) && is_finite(total.imag());
  } else {
    return is_finite(total);
  }
}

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
    return !has_finite_parts(total);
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

  static Result of_nothing() { return convert<Result>(nan_of<float>()); }

  static bool is_doubtful(auto total, index_t /*count*/)
    requires(!std::integral<T>)
  {
    return !has_finite_parts(total);
  }

  static Result recompute(auto total, const ReducedElements<T>& elements) {
    return quotient_without_overflow(total, elements, elements.size());
  }
};

template <class T, Fold Which>
struct ExtremeReducer {
  static_assert(Real<T>, "amax and amin take real numbers");
  using Total = T;
  using Result = T;
  static T lift(T element) { return element; }
  static T merge(T a, T b) { return (Which == Fold::largest ? a < b : b < a) ? b : a; }
  static T finish(T total, index_t /*count*/) { return total; }

  static index_t leaf_length(const PanelShape& /*shape*/, const PanelSteps& /*steps*/) {
    return exact_leaf_length;
  }

  void fold(T* totals, const PanelShape& shape, const Panel<const T>& in) const {
    const index_t run = shape.width == 1 ? shape.length : shape.width;
    if (!has_contiguous_runs(shape, in.steps) || run * bytes_of<T> < widest_vector_bytes) {
      return fold_each(*this, totals, shape, in);
    }
    using K = BitsOf<T>;
    run_extremes<K>({reinterpret_cast<K*>(totals),
                     shape,
                     {reinterpret_cast<const K*>(in.data), in.steps},
                     false},
                    integer_flip<T>(Which == Fold::largest));
  }
};

template <Floating T, Fold Which>
struct ExtremeReducer<T, Which> : VectorFold<T> {
  using Result = T;
  ExtremeReducer() : VectorFold<T>{Which} {}
  static T finish(compute_t<T> total, index_t /*count*/) { return round_result<T>(total); }
};

template <class T>
using LargestReducer = ExtremeReducer<T, Fold::largest>;

template <class T>
using SmallestReducer = ExtremeReducer<T, Fold::smallest>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The sum. Floats are summed pairwise, narrow ones in float32; integers and `bool` give 64-bit
/// integers.
NDVIEW_REDUCTION(sum, detail::SumReducer)

/// The mean: a `double` for integers and `bool`, and NaN for no elements.
NDVIEW_REDUCTION(mean, detail::MeanReducer)

/// The largest element, or NaN if there is one. No elements are an error.
NDVIEW_REDUCTION(amax, detail::LargestReducer)

/// The smallest element, or NaN if there is one. No elements are an error.
NDVIEW_REDUCTION(amin, detail::SmallestReducer)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
