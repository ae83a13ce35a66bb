// masked_softmax and masked_log_softmax. Each few lanes are masked into the output, and normalised
// there while they are in the cache, so memory is read once.
#pragma once

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/where.hpp"
#include "ndview/ops/softmax/softmax.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A part of a panel, as a view whose axis 1 is the lanes.
template <class T>
TensorView<T> view_of_part(const Panel<T>& panel, index_t block, index_t column,
                           const PanelShape& part) {
  const PanelSteps& steps = panel.steps;
  return Access::make<TensorView<T>>(
      Layout{{part.blocks, part.length, part.width}, {steps.block, steps.axis, steps.lane}},
      panel.at(block, 0, column));
}

/// The views have one shape, which is not empty. `out` is `x`, or shares no memory with an input.
template <bool Logarithms, Floating R, Floating T>
void mask_and_normalise(const char* operation, const TensorView<R>& out,
                        const TensorView<const T>& x, const TensorView<const bool>& mask, int axis,
                        const SoftmaxOptions& options) {
  const R excluded = round_result<R>(-infinity_of<float>());
  for_each_panel<3>(
      {erased(x), erased(out), erased(mask)}, axis, options.executor,
      [&](const PlannedPanel<3>& panel) {
        for_each_part(
            panel.shape, cached_part(panel.shape, bytes_of<R>),
            [&](index_t block, index_t column, const PanelShape& part) {
              const auto source =
                  view_of_part(panel.operands[0].as<const T>(), block, column, part);
              const auto target = view_of_part(panel.operands[1].as<R>(), block, column, part);
              const auto kept =
                  view_of_part(panel.operands[2].as<const bool>(), block, column, part);
              if constexpr (std::same_as<R, T>) {
                choose<R>(operation, target, kept, source, excluded, {});
              } else {
                write_cast(operation, target, source);
                choose<R>(operation, target, kept, target, excluded, {});
              }
              run_softmax<R, Logarithms>({erased(target), 1, {}, erased(target)},
                                         options.temperature, options.masked_rows_to_zero);
            });
      });
}

template <bool Logarithms, class Out, Dense X, Dense Mask>
auto softmax_where(const char* operation, const Out& out, const X& x, const Mask& mask,
                   index_t axis, const SoftmaxOptions& options) {
  using T = value_t<X>;
  using R = softmax_result_t<Out, X>;
  static_assert(std::integral<value_t<Mask>>,
                "a mask holds bool or integers: compare it first, or add one of 0 and -inf to x");
  const int along = checked_softmax_axis<T>(operation, x.shape(), axis, options);
  const Tensor<const bool> flags = asarray<bool>(mask);
  const auto kept = Access::make<TensorView<const bool>>(
      broadcast(operation, layout_of(flags), x.shape(), 1).layout, flags.data());
  const auto write = [&](const TensorView<R>& target) {
    if (x.empty()) return;
    if constexpr (std::numeric_limits<R>::has_infinity) {
      mask_and_normalise<Logarithms, R, T>(operation, target, x, kept, along, options);
    } else {
      const Tensor<float> wide = allocate<float>(operation, x.shape());
      mask_and_normalise<Logarithms, float, T>(operation, wide, x, kept, along, options);
      write_cast(operation, target, wide);
    }
  };
  return produce<R>(operation, out, x.shape(), {footprint_of(x), footprint_of(flags)}, write,
                    InPlace::allowed);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `softmax`, with -inf in place of each element whose `mask` is false or 0, whatever that element
/// holds. The mask broadcasts to the shape of `x`. An error if it does not.
///
/// ```cpp
/// std::cout << ndv::masked_softmax(ndv::tensor({1.F, 9.F, 1.F}), {true, false, true}) << '\n';
/// ```
/// ```text
/// [0.5 0.  0.5]
/// ```
template <detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
[[nodiscard]] Tensor<detail::value_t<X>> masked_softmax(const X& x, const Mask& mask,
                                                        Index axis = -1,
                                                        const SoftmaxOptions& options = {}) {
  return detail::softmax_where<false>("masked_softmax", detail::NewTensor(), detail::as_view(x),
                                      detail::as_view(mask), axis, options);
}

/// `masked_softmax` along the last axis.
template <detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
[[nodiscard]] Tensor<detail::value_t<X>> masked_softmax(const X& x, const Mask& mask,
                                                        const SoftmaxOptions& options) {
  return masked_softmax(x, mask, -1, options);
}

/// `masked_softmax`, written to `out`, as for `softmax_into`. It allocates a copy of a mask of
/// integers, and float32 results for a type that has no infinity.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
void masked_softmax_into(const Out& out, const X& x, const Mask& mask, Index axis = -1,
                         const SoftmaxOptions& options = {}) {
  detail::softmax_where<false>("masked_softmax_into", out, detail::as_view(x),
                               detail::as_view(mask), axis, options);
}

/// `masked_softmax_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
void masked_softmax_into(const Out& out, const X& x, const Mask& mask,
                         const SoftmaxOptions& options) {
  masked_softmax_into(out, x, mask, -1, options);
}

/// The logarithm of `masked_softmax`: where the mask is false, -inf, or the lowest number of a type
/// that has no infinity.
template <detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
[[nodiscard]] Tensor<detail::value_t<X>> masked_log_softmax(const X& x, const Mask& mask,
                                                            Index axis = -1,
                                                            const SoftmaxOptions& options = {}) {
  return detail::softmax_where<true>("masked_log_softmax", detail::NewTensor(), detail::as_view(x),
                                     detail::as_view(mask), axis, options);
}

/// `masked_log_softmax` along the last axis.
template <detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
[[nodiscard]] Tensor<detail::value_t<X>> masked_log_softmax(const X& x, const Mask& mask,
                                                            const SoftmaxOptions& options) {
  return masked_log_softmax(x, mask, -1, options);
}

/// `masked_log_softmax`, written to `out`, as for `softmax_into`. It allocates a copy of a mask of
/// integers, and float32 results for a type that has no infinity.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
void masked_log_softmax_into(const Out& out, const X& x, const Mask& mask, Index axis = -1,
                             const SoftmaxOptions& options = {}) {
  detail::softmax_where<true>("masked_log_softmax_into", out, detail::as_view(x),
                              detail::as_view(mask), axis, options);
}

/// `masked_log_softmax_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
void masked_log_softmax_into(const Out& out, const X& x, const Mask& mask,
                             const SoftmaxOptions& options) {
  masked_log_softmax_into(out, x, mask, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
