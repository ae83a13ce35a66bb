// cumsum, cumprod and diff.
#pragma once

#include "ndview/ops/arrange/contiguous.hpp"
#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/ops/reduce/prod.hpp"

namespace ndv {

/// The options of `cumsum` and `cumprod`.
struct ScanOptions {
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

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
  for_each_panel(call, [&](const AxisPanel& panel) {
    const auto in = panel.in.as<const T>();
    const auto out = panel.values.as<typename Scan::Result>();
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
  check_output(operation, "the output", layout_of(out), x.shape());
  run_into(out, NoOutput(), x, along, options.executor, run_scan<Running<T, Multiplies>, T>);
}

template <bool Multiplies, Dense X>
auto scanned(const char* operation, const X& x, index_t axis, const ScanOptions& options) {
  auto result = allocate<sum_t<value_t<X>>>(operation, x.shape());
  write_scan<Multiplies>(operation, result, x, axis, options);
  return result;
}

template <class Out, Dense X>
auto differences(const char* operation, const Out& out, const X& x, index_t n, index_t axis) {
  using T = value_t<X>;
  const int along = checked_axis(operation, x.shape(), axis);
  if (n < 0)
    fail(ErrorKind::argument, operation, {"n = ", n, " is negative, for shape ", x.shape()});
  const Shape shape = with_entry(x.shape(), along, larger(x.extent(along) - n, 0));
  return produce<T>(operation, out, shape, {footprint_of(x)}, [&](const TensorView<T>& target) {
    if (target.empty()) return;
    if (n == 0) return copy_into(target, x);
    Tensor<const T> last(x, nullptr);
    const auto later = [&] { return last.slice_axis(along, range(1, {})); };
    const auto earlier = [&] { return last.slice_axis(along, range(0, -1)); };
    for (index_t done = 1; done < n; ++done) last = subtract(later(), earlier());
    subtract_into(target, later(), earlier());
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The running sum along `axis`. Integers widen to 64 bits and then wrap, as in `sum`.
template <detail::ArrayLike X>
[[nodiscard]] auto cumsum(const X& x, Index axis, const ScanOptions& options = {}) {
  return detail::scanned<false>("cumsum", detail::as_view(x), axis, options);
}

/// The running sum of all the elements in row-major order, as one axis.
template <detail::ArrayLike X>
[[nodiscard]] auto cumsum(const X& x) {
  return cumsum(ravel(detail::as_view(x)), 0);
}

/// `cumsum`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::ArrayLike X>
void cumsum_into(const Out& out, const X& x, Index axis, const ScanOptions& options = {}) {
  detail::write_scan<false>("cumsum_into", detail::as_view(out), detail::as_view(x), axis, options);
}

/// The running product along `axis`. Integers widen to 64 bits and then wrap, as in `prod`.
template <detail::ArrayLike X>
[[nodiscard]] auto cumprod(const X& x, Index axis, const ScanOptions& options = {}) {
  return detail::scanned<true>("cumprod", detail::as_view(x), axis, options);
}

/// The running product of all the elements in row-major order, as one axis.
template <detail::ArrayLike X>
[[nodiscard]] auto cumprod(const X& x) {
  return cumprod(ravel(detail::as_view(x)), 0);
}

/// `cumprod`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::ArrayLike X>
void cumprod_into(const Out& out, const X& x, Index axis, const ScanOptions& options = {}) {
  detail::write_scan<true>("cumprod_into", detail::as_view(out), detail::as_view(x), axis, options);
}

/// Each element along `axis` less the one before it, `n` times over. Integers keep their type, and
/// wrap. A negative `n` is an error.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> diff(const X& x, Index n = 1, Index axis = -1) {
  return detail::differences("diff", detail::NewTensor(), detail::as_view(x), n, axis);
}

/// `diff`, written to `out`. For `n` over 1, it allocates the earlier differences.
template <detail::Dense Out, detail::ArrayLike X>
void diff_into(const Out& out, const X& x, Index n = 1, Index axis = -1) {
  detail::differences("diff_into", out, detail::as_view(x), n, axis);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
