// fft, rfft and fft2, and their inverses.
#pragma once

#include <climits>
#include <complex>
#include <type_traits>

#include "ndview/core/view/unaliased.hpp"
#include "ndview/ops/fft/engine.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// As in NumPy, integers are transformed in double precision.
template <ArrayLike X>
using FftReal =
    std::conditional_t<is_narrow_float<value_t<X>> || OneOf<value_t<X>, float, std::complex<float>>,
                       float, double>;

template <ArrayLike X>
using Spectrum = std::complex<FftReal<X>>;

/// Transforms `n` points of each lane, which is first cut or padded with zeros. Where the signal is
/// real, the spectrum is only its first `n / 2 + 1` bins. Any `weights` multiply the points.
template <Direction Way, class Signal, class Out, ArrayLike X>
auto transformed(const char* operation, const Out& out, const X& array, index_t n, index_t axis,
                 const FftReal<X>* weights = nullptr) {
  constexpr bool forward = Way == Direction::forward;
  using In = std::conditional_t<forward, Signal, Spectrum<X>>;
  using To = std::conditional_t<forward, Spectrum<X>, Signal>;
  static_assert(NumberConvertible<value_t<X>, In>,
                "rfft and stft take real numbers; fft takes complex ones too");
  const auto& x = as_view(array);
  const int along = checked_axis(operation, x.shape(), axis);
  check_fft_length(operation, x.shape(), n);
  const index_t bins = ComplexNumber<Signal> ? n : n / 2 + 1;
  return produce<To>(operation, out, with_entry(x.shape(), along, forward ? bins : n),
                     {footprint_of(x)}, [&](const TensorView<To>& result) {
                       if (!result.empty())
                         transform_lanes<Way, In, To, value_t<X>>(operation, result, x, n, along,
                                                                  weights);
                     });
}

template <ArrayLike X>
index_t last_extent(const char* operation, const X& x) {
  const Shape shape = as_dense(x).shape();
  return shape[checked_axis(operation, shape, -1)];
}

/// The even number of points whose `rfft` has the last extent of `x`.
template <ArrayLike X>
index_t even_length(const char* operation, const X& x) {
  return 2 * (smaller(last_extent(operation, x), INT_MAX) - 1);
}

template <Direction Way, class Out, Dense X>
auto transformed_twice(const char* operation, const Out& out, const X& x, const Shape& sizes,
                       const Shape& axes) {
  if (sizes.rank() != 2 || axes.rank() != 2) {
    fail(ErrorKind::argument, operation,
         {"sizes ", sizes, " and axes ", axes, " must be two of each, for shape ", x.shape()});
  }
  const auto once = transformed<Way, Spectrum<X>>(operation, NewTensor(), x, sizes[1], axes[1]);
  return transformed<Way, Spectrum<X>>(operation, out, once, sizes[0], axes[0]);
}

inline Shape last_two_extents(const char* operation, const Shape& shape) {
  return {shape[checked_axis(operation, shape, -2)], shape[-1]};
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The transform of `n` points along `axis`, which is first cut or padded with zeros. The result is
/// complex. An error unless `n` is from 1 to 2^28 - 1.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> fft(const X& x, Index n, Index axis = -1) {
  return detail::transformed<detail::Direction::forward, detail::Spectrum<X>>(
      "fft", detail::NewTensor(), x, n, axis);
}
/// `fft` of the whole last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> fft(const X& x) {
  return fft(x, detail::last_extent("fft", x));
}
/// `fft`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void fft_into(const Out& out, const X& x, Index n, Index axis = -1) {
  detail::transformed<detail::Direction::forward, detail::Spectrum<X>>("fft_into", out, x, n, axis);
}
/// `fft_into` of the whole last axis.
template <detail::Dense Out, detail::ArrayLike X>
void fft_into(const Out& out, const X& x) {
  fft_into(out, x, detail::last_extent("fft_into", x));
}

/// The inverse of `fft`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> ifft(const X& x, Index n, Index axis = -1) {
  return detail::transformed<detail::Direction::inverse, detail::Spectrum<X>>(
      "ifft", detail::NewTensor(), x, n, axis);
}
/// `ifft` of the whole last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> ifft(const X& x) {
  return ifft(x, detail::last_extent("ifft", x));
}
/// `ifft`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void ifft_into(const Out& out, const X& x, Index n, Index axis = -1) {
  detail::transformed<detail::Direction::inverse, detail::Spectrum<X>>("ifft_into", out, x, n,
                                                                       axis);
}
/// `ifft_into` of the whole last axis.
template <detail::Dense Out, detail::ArrayLike X>
void ifft_into(const Out& out, const X& x) {
  ifft_into(out, x, detail::last_extent("ifft_into", x));
}

/// The first `n / 2 + 1` bins of the `fft` of real numbers; the rest would mirror them.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> rfft(const X& x, Index n, Index axis = -1) {
  return detail::transformed<detail::Direction::forward, detail::FftReal<X>>(
      "rfft", detail::NewTensor(), x, n, axis);
}
/// `rfft` of the whole last axis.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> rfft(const X& x) {
  return rfft(x, detail::last_extent("rfft", x));
}
/// `rfft`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void rfft_into(const Out& out, const X& x, Index n, Index axis = -1) {
  detail::transformed<detail::Direction::forward, detail::FftReal<X>>("rfft_into", out, x, n, axis);
}
/// `rfft_into` of the whole last axis.
template <detail::Dense Out, detail::ArrayLike X>
void rfft_into(const Out& out, const X& x) {
  rfft_into(out, x, detail::last_extent("rfft_into", x));
}

/// The `n` real numbers whose `rfft` is `x`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::FftReal<X>> irfft(const X& x, Index n, Index axis = -1) {
  return detail::transformed<detail::Direction::inverse, detail::FftReal<X>>(
      "irfft", detail::NewTensor(), x, n, axis);
}
/// `irfft` of the whole last axis, to an even number of points.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::FftReal<X>> irfft(const X& x) {
  return irfft(x, detail::even_length("irfft", x));
}
/// `irfft`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void irfft_into(const Out& out, const X& x, Index n, Index axis = -1) {
  detail::transformed<detail::Direction::inverse, detail::FftReal<X>>("irfft_into", out, x, n,
                                                                      axis);
}
/// `irfft_into` of the whole last axis, to an even number of points.
template <detail::Dense Out, detail::ArrayLike X>
void irfft_into(const Out& out, const X& x) {
  irfft_into(out, x, detail::even_length("irfft_into", x));
}

/// `fft` along two axes, of `sizes` points.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::Spectrum<X>> fft2(const X& x, const Shape& sizes,
                                               const Shape& axes = {-2, -1}) {
  return detail::transformed_twice<detail::Direction::forward>("fft2", detail::NewTensor(), x,
                                                               sizes, axes);
}
/// `fft2` of the whole last two axes.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::Spectrum<X>> fft2(const X& x) {
  return fft2(x, detail::last_two_extents("fft2", x.shape()));
}
/// `fft2`, written to `out`.
template <detail::Dense Out, detail::Dense X>
void fft2_into(const Out& out, const X& x, const Shape& sizes, const Shape& axes = {-2, -1}) {
  detail::transformed_twice<detail::Direction::forward>("fft2_into", out, x, sizes, axes);
}
/// `fft2_into` of the whole last two axes.
template <detail::Dense Out, detail::Dense X>
void fft2_into(const Out& out, const X& x) {
  fft2_into(out, x, detail::last_two_extents("fft2_into", x.shape()));
}

/// The inverse of `fft2`.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::Spectrum<X>> ifft2(const X& x, const Shape& sizes,
                                                const Shape& axes = {-2, -1}) {
  return detail::transformed_twice<detail::Direction::inverse>("ifft2", detail::NewTensor(), x,
                                                               sizes, axes);
}
/// `ifft2` of the whole last two axes.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::Spectrum<X>> ifft2(const X& x) {
  return ifft2(x, detail::last_two_extents("ifft2", x.shape()));
}
/// `ifft2`, written to `out`.
template <detail::Dense Out, detail::Dense X>
void ifft2_into(const Out& out, const X& x, const Shape& sizes, const Shape& axes = {-2, -1}) {
  detail::transformed_twice<detail::Direction::inverse>("ifft2_into", out, x, sizes, axes);
}
/// `ifft2_into` of the whole last two axes.
template <detail::Dense Out, detail::Dense X>
void ifft2_into(const Out& out, const X& x) {
  ifft2_into(out, x, detail::last_two_extents("ifft2_into", x.shape()));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
