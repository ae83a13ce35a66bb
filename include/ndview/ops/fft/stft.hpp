// The short-time Fourier transform.
#pragma once

#include <cmath>
#include <concepts>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/arrange/join.hpp"
#include "ndview/ops/arrange/views.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/arithmetic.hpp"
#include "ndview/ops/fft/fft.hpp"

namespace ndv {

/// The options of `stft`.
struct StftOptions {
  /// Reflects `n_fft / 2` samples at each end, so that frame `t` is centred on sample `t * hop`.
  bool center = true;
  /// Divides by the square root of `n_fft`.
  bool normalized = false;
};

namespace detail::inline NDVIEW_BUILD {

/// `x` with `count` samples mirrored about each end of its last axis.
template <class T>
Tensor<T> reflected(const char* operation, const TensorView<const T>& x, index_t count) {
  const index_t length = x.extent(-1);
  if (count >= length) {
    fail(ErrorKind::argument, operation,
         {"shape ", x.shape(), " is too short to reflect ", count, " samples at each end"});
  }
  return concatenate(
      {x.narrow(-1, 1, count).flip(-1), x, x.narrow(-1, length - 1 - count, count).flip(-1)}, -1);
}

template <class Out, Dense X, Dense Window>
auto transformed_frames(const char* operation, const Out& out, const X& x, index_t n, index_t hop,
                        const Window& window, const StftOptions& options) {
  using T = value_t<X>;
  using F = FftReal<X>;
  static_assert(Real<value_t<Window>>, "a window holds real numbers");
  checked_axis(operation, x.shape(), -1);
  check_fft_length(operation, x.shape(), n);
  if (window.rank() != 1 || window.size() > n) {
    fail(ErrorKind::shape, operation,
         {"a window of shape ", window.shape(), " does not fit n_fft = ", n});
  }
  const Tensor<T> signal = options.center ? reflected<T>(operation, x, n / 2) : clone(x);
  if (hop < 1 || signal.extent(-1) < n) {
    fail(ErrorKind::argument, operation,
         {"shape ", x.shape(), " has no frames of n_fft = ", n, " at hop = ", hop});
  }

  const Tensor<F> weights = zeros<F>({n});
  cast_into(weights.narrow(0, (n - window.size()) / 2, window.size()), window);
  if (options.normalized) divide_into(weights, weights, std::sqrt(static_cast<F>(n)));
  const auto frames = sliding_window(signal, n, -1, hop).swap_axes(-1, -2);
  return transformed<Direction::forward, F>(operation, out, frames, n, -2, weights.data());
}

template <ArrayLike X>
Tensor<value_t<X>> rectangular_window(const char* operation, const X& x, index_t n) {
  check_fft_length(operation, as_dense(x).shape(), n);
  return ones<value_t<X>>({n});
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The `rfft` of windowed frames of `n_fft` samples, `hop` apart, as `torch.stft`: [..., samples]
/// gives [..., n_fft / 2 + 1, frames]. A shorter window is centred in the frame. An error if no
/// frame fits, if the window is longer than a frame, or if `center` has too few samples to reflect.
template <detail::ArrayLike X, detail::ArrayLike Window>
[[nodiscard]] Tensor<detail::Spectrum<X>> stft(const X& x, Index n_fft, Index hop,
                                               const Window& window,
                                               const StftOptions& options = {}) {
  return detail::transformed_frames("stft", detail::NewTensor(), detail::as_view(x), n_fft, hop,
                                    detail::as_view(window), options);
}
/// `stft` with a rectangular window.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::Spectrum<X>> stft(const X& x, Index n_fft, Index hop,
                                               const StftOptions& options = {}) {
  return stft(x, n_fft, hop, detail::rectangular_window("stft", x, n_fft), options);
}
/// `stft`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Window>
void stft_into(const Out& out, const X& x, Index n_fft, Index hop, const Window& window,
               const StftOptions& options = {}) {
  detail::transformed_frames("stft_into", out, detail::as_view(x), n_fft, hop,
                             detail::as_view(window), options);
}
/// `stft_into` with a rectangular window.
template <detail::Dense Out, detail::ArrayLike X>
void stft_into(const Out& out, const X& x, Index n_fft, Index hop,
               const StftOptions& options = {}) {
  stft_into(out, x, n_fft, hop, detail::rectangular_window("stft_into", x, n_fft), options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
