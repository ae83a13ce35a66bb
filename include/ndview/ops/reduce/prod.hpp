// prod. Integers widen to 64 bits and then wrap, as in `sum`.
#pragma once

#include <cfloat>
#include <cmath>
#include <complex>

#include "ndview/ops/reduce/reduce.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A sum or a product, as a reducer. Floats run in double precision, so that the error of a long
/// scan does not grow with its length.
template <class T, bool Multiplies>
struct Running {
  static_assert(Real<T> || ComplexNumber<T>, "strings have no sum or product: cast first");
  using Total =
      std::conditional_t<std::integral<T>, std::uint64_t,
                         std::conditional_t<ComplexNumber<T>, std::complex<double>, double>>;
  using Result = sum_t<T>;
  static Total lift(T element) { return convert<Total>(element); }
  static Total merge(Total a, Total b) { return Multiplies ? a * b : a + b; }
  static Result finish(Total total, index_t /*count*/) { return round_result<Result>(total); }
  static Result of_nothing() { return convert<Result>(int{Multiplies}); }
};

template <class T>
struct Product : Running<T, true> {};

template <Floating T>
struct Product<T> : Running<T, true> {
  /// A subnormal product has lost digits, which later factors would hide. As 0 it stays in sight.
  static double merge(double a, double b) {
    const double product = a * b;
    return std::abs(product) < DBL_MIN ? std::copysign(0.0, product) : product;
  }

  static bool is_doubtful(double total, index_t /*count*/) {
    return total == 0 || !is_finite(total);
  }

  static T recompute(double total, const ReducedElements<T>& elements) {
    // A factor of 0 is reason enough for a product of 0, and one of NaN for NaN.
    const auto explains = [=](T x) { return is_nan(total) ? is_nan(x) : total == 0 && x == 0; };
    if (elements.any_of(explains)) return round_result<T>(total);
    WideFloat product(1);
    for (index_t i = 0; i < elements.size(); ++i) product = product * WideFloat(elements[i]);
    return round_result<T>(product.value());
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The product of the elements; of none, 1.
[[nodiscard]] NDVIEW_DIRECT auto prod(const detail::ArrayLike auto& x) {
  return detail::reduce_to_scalar<detail::Product>("prod", x);
}
/// `prod` along `axes`.
template <detail::ArrayLike X>
[[nodiscard]] auto prod(const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  return detail::reduce<detail::Product>("prod", x, &axes, options);
}
/// `prod` of all the elements, as a tensor.
template <detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
[[nodiscard]] auto prod(const X& x, const O& options) {
  return detail::reduce<detail::Product>("prod", x, nullptr, options);
}
/// `prod` along `axes`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void prod_into(const Out& out, const X& x, const Axes& axes, const ReduceOptions& options = {}) {
  detail::reduce_into<detail::Product>("prod_into", out, x, &axes, options);
}
/// `prod` of all the elements, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, std::same_as<ReduceOptions> O = ReduceOptions>
void prod_into(const Out& out, const X& x, const O& options = {}) {
  detail::reduce_into<detail::Product>("prod_into", out, x, nullptr, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
