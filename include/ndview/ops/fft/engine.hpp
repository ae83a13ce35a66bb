// Takes the lanes of a Fourier transform to the method that suits their length and number.
#pragma once

#include <unsupported/Eigen/FFT>

#include <climits>
#include <optional>

#include "ndview/ops/fft/bluestein.hpp"
#include "ndview/ops/fft/stockham.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

enum class Direction { forward, inverse };

/// Eigen holds four times its length in an int, and Bluestein's method rounds the length up.
inline constexpr index_t longest_fft = INT_MAX / 8;
static_assert(4 * next_fast_length(longest_fft) < INT_MAX);

inline void check_fft_length(const char* operation, const Shape& shape, index_t n) {
  if (n >= 1 && n <= longest_fft) return;
  fail(ErrorKind::argument, operation,
       {"cannot transform ", n, " points, for shape ", shape, "; the range is 1 to ", longest_fft});
}

/// One lane at a time, with Eigen. `starts` walks `result` and `x`.
template <Direction Way, class In, class To, class T, class F>
void transform_each(const char* operation, To* result, const T* x, const LoopNest<2>& starts,
                    const FftLanes<F>& lanes) {
  constexpr bool forward = Way == Direction::forward;
  const index_t n = lanes.n;
  const Tensor<In> in = zeros<In>({ComplexNumber<To> ? n : n / 2 + 1});
  const Tensor<To> out = allocate<To>(operation, {lanes.out.extent});
  Eigen::FFT<F> engine;
  engine.SetFlag(engine.HalfSpectrum);
  std::optional<Bluestein<F>> bluestein;
  if (suits_bluestein(n)) bluestein.emplace(operation, n, in.size(), out.size());
  starts.for_each([&](Offsets<2> at) {
    for (index_t i = 0; i < lanes.in.extent; ++i) {
      in.data()[i] = convert<In>(x[at.of[1] + i * lanes.in.stride.of[0]]);
      if (lanes.weights != nullptr) in.data()[i] *= lanes.weights[i];
    }
    if (bluestein) {
      if constexpr (forward) bluestein->forward(out.data(), in.data());
      if constexpr (!forward) bluestein->inverse(out.data(), in.data());
    } else if (n > 1) {
      const auto points = static_cast<Eigen::Index>(n);
      if constexpr (forward) engine.fwd(out.data(), in.data(), points);
      if constexpr (!forward) engine.inv(out.data(), in.data(), points);
    } else if constexpr (ComplexNumber<To>) {  // Eigen cannot transform a single point.
      *out.data() = *in.data();
    } else {
      *out.data() = in.data()->real();
    }
    for (index_t i = 0; i < lanes.out.extent; ++i) {
      result[at.of[0] + i * lanes.out.stride.of[0]] = out.data()[i];
    }
  });
}

/// Transforms `n` points of each lane of `x`, read as `In`s, to `result`, which is not empty and
/// shares no memory with it.
template <Direction Way, class In, class To, class T, class F>
void transform_lanes(const char* operation, const TensorView<To>& result,
                     const TensorView<const T>& x, index_t n, int along, const F* weights) {
  const FftLanes<F> lanes{
      n,
      {smaller(x.extent(along), ComplexNumber<To> ? n : n / 2 + 1), {{x.stride(along)}}},
      {result.extent(along), {{result.stride(along)}}},
      weights};
  LoopNest<2> starts =
      loops_over(without_axis(layout_of(result), along), without_axis(layout_of(x), along));
  if constexpr (ComplexNumber<To>) {
    if (suits_stockham(n, starts.innermost().extent)) {
      const Stockham<F> plan(operation, lanes);
      const Loop<2> run = starts.pop();
      return starts.for_each([&](Offsets<2> at) {
        plan.template transform<Way == Direction::forward>(result.data() + at.of[0],
                                                           x.data() + at.of[1], run);
      });
    }
  }
  transform_each<Way, In>(operation, result.data(), x.data(), starts, lanes);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
