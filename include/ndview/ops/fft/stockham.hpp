// Fourier transforms of many short lanes, such as the frames of audio. Eigen takes one lane at a
// time, and uses no vectors.
#pragma once

#include <complex>
#include <concepts>
#include <cstring>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/view/allocate.hpp"
#include "ndview/ops/fft/half_turns.hpp"
#include "ndview/ops/fft/stockham_job.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/fft/stockham_kernels.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F>
Planes<F> run_stockham(const StockhamJob<F>& job);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

/// Whether runs of this many `lanes` fill enough of the kernel's columns, its planes fit the
/// second-level cache, and it has the radices for `n`.
constexpr bool suits_stockham(index_t n, index_t lanes) {
  if (lanes < 8 || n > 4096) return false;
  for (const index_t radix : {2, 3, 5}) {
    while (n % radix == 0) n /= radix;
  }
  return n == 1;
}

/// How the lanes of a transform lie, and how much of them is read and written.
template <std::floating_point F>
struct FftLanes {
  index_t n;
  Loop<1> in;        ///< the points that are given; the rest are 0
  Loop<1> out;       ///< the bins that are wanted
  const F* weights;  ///< a factor for each point, or null
};

/// A plan for transforms to complex numbers, scaled as in NumPy.
template <std::floating_point F>
class Stockham {
 public:
  Stockham(const char* operation, const FftLanes<F>& lanes)
      : lanes_(lanes),
        roots_(allocate<std::complex<F>>(operation, {lanes.n})),
        // The extra row keeps planes of a power of two from sharing the cache's sets.
        planes_(allocate<F>(operation, {4, lanes.n + 1, width})) {
    for (index_t k = 0; k < lanes.n; ++k) roots_.data()[k] = half_turns<F>(2 * k, lanes.n);
  }

  /// Transforms a run of lanes, whose strides are those of `out` and of `in`. Exchanging the real
  /// and imaginary parts, before and after, gives the inverse.
  template <bool Forward, class T>
  void transform(std::complex<F>* out, const T* in, Loop<2> run) const {
    const auto oriented = [](Planes<F> p) { return Forward ? p : Planes<F>{p.im, p.re}; };
    const auto plane = [&](index_t i) { return planes_.data() + i * planes_.stride(0); };
    const StockhamJob<F> job{lanes_.n,
                             reinterpret_cast<const F*>(roots_.data()),
                             {plane(0), plane(1)},
                             {plane(2), plane(3)}};
    for (index_t first = 0; first < run.extent; first += width) {
      const index_t count = smaller(width, run.extent - first);
      gather(oriented(job.signal), in + first * run.stride.of[1], count, run.stride.of[1]);
      const Planes<F> spectrum = oriented(run_stockham(job));
      if (!ComplexNumber<T> && lanes_.n % 2 == 0) {
        // The middle bin of real points is real, but for rounding.
        std::memset(spectrum.im + lanes_.n / 2 * width, 0, width * sizeof(F));
      }
      scatter<Forward>(out + first * run.stride.of[0], spectrum, count, run.stride.of[0]);
    }
  }

 private:
  static constexpr index_t width = stockham_width<F>;

  template <class T>
  void gather(Planes<F> to, const T* in, index_t count, index_t step) const {
    std::memset(to.re, 0, static_cast<std::size_t>(lanes_.n * width) * sizeof(F));
    std::memset(to.im, 0, static_cast<std::size_t>(lanes_.n * width) * sizeof(F));
    for (index_t k = 0; k < lanes_.in.extent; ++k) {
      const T* const points = in + k * lanes_.in.stride.of[0];
      const F weight = lanes_.weights != nullptr ? lanes_.weights[k] : 1;
      for (index_t i = 0; i < count; ++i) {
        const std::complex<F> point =
            weight *
            convert<std::conditional_t<ComplexNumber<T>, std::complex<F>, F>>(points[i * step]);
        to.re[k * width + i] = point.real();
        if constexpr (ComplexNumber<T>) to.im[k * width + i] = point.imag();
      }
    }
  }

  template <bool Forward>
  void scatter(std::complex<F>* out, Planes<F> from, index_t count, index_t step) const {
    const auto divisor = static_cast<F>(Forward ? 1 : lanes_.n);
    for (index_t k = 0; k < lanes_.out.extent; ++k) {
      std::complex<F>* const bins = out + k * lanes_.out.stride.of[0];
      for (index_t i = 0; i < count; ++i) {
        bins[i * step] = {from.re[k * width + i] / divisor, from.im[k * width + i] / divisor};
      }
    }
  }

  FftLanes<F> lanes_;
  Tensor<std::complex<F>> roots_;
  Tensor<F> planes_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
