// Bluestein's method: a Fourier transform of any length, as a convolution of one that suits Eigen.
#pragma once

#include <unsupported/Eigen/FFT>

#include <complex>
#include <concepts>

#include "ndview/core/view/allocate.hpp"
#include "ndview/ops/fft/half_turns.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The least length of at least `n` that is a power of two times at most two factors of 3 or 5.
/// Those are Eigen's fast radices, but each odd one adds to the rounding error.
constexpr index_t next_fast_length(index_t n) {
  index_t best = INT64_MAX;
  for (index_t length : {1, 3, 5, 9, 15, 25}) {
    while (length < n) length *= 2;
    best = smaller(best, length);
  }
  return best;
}

/// Whether Bluestein's method is the faster at `n` points. For each prime factor p over 5, Eigen
/// takes p steps a point.
constexpr bool suits_bluestein(index_t n) {
  // As measured, the two break even near 25 steps for many lanes, and near 55 for one.
  constexpr index_t most_steps = 40;
  index_t steps = 0;
  for (index_t factor = 2; factor <= most_steps; ++factor) {
    for (; n % factor == 0; n /= factor) steps += factor > 5 ? factor : 0;
  }
  return n > 1 || steps > most_steps;
}

/// A plan for transforms of `n` points, scaled as in NumPy. A real signal has n / 2 + 1 bins.
///
/// As jk = (j² + k² - (k - j)²) / 2, the transform is a product with the chirp exp(-iπk²/n), a
/// convolution with the chirp's conjugate, and the same product again.
template <std::floating_point F>
class Bluestein {
 public:
  using Number = std::complex<F>;

  /// Takes the first `inputs` points to the first `outputs`. A half spectrum needs less padding.
  Bluestein(const char* operation, index_t n, index_t inputs, index_t outputs)
      : n_(n),
        half_(next_fast_length((inputs + outputs) / 2)),
        chirp_(allocate<Number>(operation, {n})),
        twiddles_(allocate<Number>(operation, {half_})),
        filter_(allocate<Number>(operation, {2 * half_})),
        signal_(allocate<Number>(operation, {2 * half_})),
        spectrum_(allocate<Number>(operation, {2 * half_})) {
    // The square is reduced as an integer: as an angle, it would lose its low digits.
    for (index_t k = 0; k < n; ++k) chirp_.data()[k] = half_turns<F>(k * k % (2 * n), n);
    for (index_t k = 0; k < half_; ++k) twiddles_.data()[k] = half_turns<F>(k, half_);

    // The division is the one that the inverse transform of the convolution would make.
    const auto tap = [&](index_t k) {
      return std::conj(chirp_.data()[k]) / static_cast<F>(2 * half_);
    };
    Number* const taps = signal_.data();
    for (index_t k = 0; k < 2 * half_; ++k) taps[k] = k < outputs ? tap(k) : Number();
    for (index_t k = 1; k < inputs; ++k) taps[2 * half_ - k] = tap(k);
    transform_signal(filter_.data());
  }

  void forward(Number* out, const Number* in) {
    convolve(n_, [&](index_t k) { return in[k]; });
    for (index_t k = 0; k < n_; ++k) out[k] = bin(k);
  }

  void forward(Number* out, const F* in) {
    convolve(n_, [&](index_t k) { return in[k]; });
    for (index_t k = 0; k <= n_ / 2; ++k) out[k] = is_own_mirror(k) ? bin(k).real() : bin(k);
  }

  /// The inverse is the conjugate of the transform of the conjugate.
  void inverse(Number* out, const Number* in) {
    convolve(n_, [&](index_t k) { return std::conj(in[k]); });
    for (index_t k = 0; k < n_; ++k) out[k] = std::conj(bin(k)) / static_cast<F>(n_);
  }

  /// A bin and its mirror image add up to twice the real part of one.
  void inverse(F* out, const Number* in) {
    convolve(n_ / 2 + 1, [&](index_t k) {
      return is_own_mirror(k) ? Number(in[k].real()) : F{2} * std::conj(in[k]);
    });
    for (index_t k = 0; k < n_; ++k) out[k] = bin(k).real() / static_cast<F>(n_);
  }

 private:
  /// Such a bin of a real signal is real.
  [[nodiscard]] bool is_own_mirror(index_t k) const { return k == 0 || 2 * k == n_; }

  /// Writes the even bins of `signal_`, then the odd ones. With this first radix-2 step taken here,
  /// Eigen is never asked for much more than `n` points, which its `int`s can count.
  void transform_signal(Number* bins) {
    Number* const low = signal_.data();
    Number* const high = low + half_;
    for (index_t k = 0; k < half_; ++k) {
      const Number difference = low[k] - high[k];
      low[k] += high[k];
      high[k] = difference * twiddles_.data()[k];
    }
    transform_halves(bins, low);
  }

  void transform_halves(Number* out, const Number* in) {
    const auto points = static_cast<Eigen::Index>(half_);
    engine_.fwd(out, in, points);
    engine_.fwd(out + half_, in + half_, points);
  }

  /// Does all but the last step for the points `input(0)` to `input(count - 1)`.
  template <std::invocable<index_t> Input>
  void convolve(index_t count, const Input& input) {
    Number* const signal = signal_.data();
    Number* const bins = spectrum_.data();
    for (index_t k = 0; k < count; ++k) signal[k] = input(k) * chirp_.data()[k];
    for (index_t k = count; k < 2 * half_; ++k) signal[k] = Number();
    transform_signal(bins);
    // Conjugated, so that Eigen's one forward plan serves for the way back too.
    for (index_t k = 0; k < 2 * half_; ++k) bins[k] = std::conj(bins[k] * filter_.data()[k]);
    transform_halves(signal, bins);
  }

  /// The last step: joins the two halves, and multiplies by the chirp.
  [[nodiscard]] Number bin(index_t k) const {
    const index_t at = k < half_ ? k : k - half_;
    const Number even = signal_.data()[at];
    const Number odd = signal_.data()[half_ + at] * twiddles_.data()[at];
    return std::conj(k < half_ ? even + odd : even - odd) * chirp_.data()[k];
  }

  index_t n_;
  /// Half the length of the convolution.
  index_t half_;
  Tensor<Number> chirp_;
  Tensor<Number> twiddles_;
  Tensor<Number> filter_;
  Tensor<Number> signal_;
  Tensor<Number> spectrum_;
  Eigen::FFT<F> engine_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
