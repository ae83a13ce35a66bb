// prod, trace, cumsum, cumprod and diff. Integers widen to 64 bits and then wrap, as in `sum`.
#pragma once

#include <cfloat>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/ops/reduce/reduce.hpp"
#include "ndview/ops/reduce/sum.hpp"

namespace ndv {

/// The options of `cumsum` and `cumprod`.
struct ScanOptions {
  Executor executor = {};
};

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

/// Keeps its total in a register, which `scan_lanes` cannot.
template <class Scan, class R, class T>
void scan_lane(const Panel<R> out, index_t length, const Panel<const T> in) {
  auto total = Scan::lift(*in.data);
  *out.data = Scan::finish(total, 1);
  for (index_t row = 1; row < length; ++row) {
    total = Scan::merge(total, Scan::lift(*in.at(0, row)));
    *out.at(0, row) = Scan::finish(total, row + 1);
  }
}

/// Scans the lanes of one block together, so that memory is walked in order.
template <class Scan, class R, class T>
void scan_lanes(const Panel<R> out, const PanelShape shape, const Panel<const T> in) {
  if (shape.width == 1) return scan_lane<Scan>(out, shape.length, in);
  typename Scan::Total totals[most_totals<typename Scan::Total>];
  for (index_t row = 0; row < shape.length; ++row) {
    for (index_t c = 0; c < shape.width; ++c) {
      const auto next = Scan::lift(*in.at(0, row, c));
      totals[c] = row == 0 ? next : Scan::merge(totals[c], next);
      *out.at(0, row, c) = Scan::finish(totals[c], row + 1);
    }
  }
}

template <class Scan, class T>
void run_scan(const AxisCall& call) {
  Plan(call).run(call.executor, [&](const PlannedPanel& panel) {
    const auto in = panel.of<const T>(PlannedPanel::in, call.in);
    const auto out = panel.of<typename Scan::Result>(PlannedPanel::values, call.values.data);
    for_each_part(panel.shape, {1, panel.shape.length, most_totals<typename Scan::Total>},
                  [&](index_t block, index_t column, const PanelShape& part) {
                    scan_lanes<Scan>(out.from(block, 0, column), part, in.from(block, 0, column));
                  });
  });
}

template <bool Multiplies, Dense Out, Dense X>
void write_scan(const char* operation, const Out& out, const X& x, index_t axis,
                const ScanOptions& options) {
  using T = value_t<X>;
  static_assert(std::same_as<value_t<Out>, sum_t<T>>,
                "the output must have the result's element type, which for integers has 64 bits");
  const int along = checked_axis(operation, x.shape(), axis);
  const AxisOutput values = checked_output(operation, "the output", out, x.shape());
  if (x.empty()) return;
  run_apart<T>({x.data(), layout_of(x), along, options.executor, values},
               run_scan<Running<T, Multiplies>, T>);
}

template <bool Multiplies, Dense X>
auto scanned(const char* operation, const X& x, index_t axis, const ScanOptions& options) {
  auto result = allocate<sum_t<value_t<X>>>(operation, x.shape());
  write_scan<Multiplies>(operation, result, x, axis, options);
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The product of the elements; of none, 1.
NDVIEW_REDUCTION(prod, detail::Product)

/// The sum along the diagonal of two axes, `offset` above the main one. A matrix gives rank 0.
template <detail::Dense X>
[[nodiscard]] auto trace(const X& x, Index offset = 0, Index axis1 = 0, Index axis2 = 1) {
  detail::checked_axis("trace", x.shape(), axis1);
  detail::checked_axis("trace", x.shape(), axis2);
  return sum(x.diagonal(offset, axis1, axis2), -1);
}

/// The running sum along `axis`.
template <detail::Dense X>
[[nodiscard]] auto cumsum(const X& x, Index axis, const ScanOptions& options = {}) {
  return detail::scanned<false>("cumsum", x, axis, options);
}

/// The running sum of all the elements in row-major order, as one axis.
template <detail::Dense X>
[[nodiscard]] auto cumsum(const X& x) {
  return cumsum(detail::raveled(x), 0);
}

/// `cumsum`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void cumsum_into(const Out& out, const X& x, Index axis, const ScanOptions& options = {}) {
  detail::write_scan<false>("cumsum_into", out, x, axis, options);
}

/// The running product along `axis`.
template <detail::Dense X>
[[nodiscard]] auto cumprod(const X& x, Index axis, const ScanOptions& options = {}) {
  return detail::scanned<true>("cumprod", x, axis, options);
}

/// The running product of all the elements in row-major order, as one axis.
template <detail::Dense X>
[[nodiscard]] auto cumprod(const X& x) {
  return cumprod(detail::raveled(x), 0);
}

/// `cumprod`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X>
void cumprod_into(const Out& out, const X& x, Index axis, const ScanOptions& options = {}) {
  detail::write_scan<true>("cumprod_into", out, x, axis, options);
}

/// Each element along `axis` less the one before it, `n` times over.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> diff(const X& x, Index n = 1, Index axis = -1) {
  const int along = detail::checked_axis("diff", x.shape(), axis);
  if (n < 0) {
    detail::fail(ErrorKind::argument, "diff",
                 {"n = ", index_t{n}, " is negative, for shape ", x.shape()});
  }
  if (n == 0 || x.extent(along) == 0) return clone(x);
  const auto once = [along](const auto& y) {
    return subtract(y.slice_axis(along, range(1, {})), y.slice_axis(along, range(0, -1)));
  };
  Tensor<detail::value_t<X>> result = once(x);
  for (index_t done = 1; done < n && result.extent(along) > 0; ++done) result = once(result);
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
