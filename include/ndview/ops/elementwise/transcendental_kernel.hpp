// The loop that applies one of xsimd's functions to rows of elements.
#pragma once

#include <cstring>
#include <utility>

#include "ndview/engine/map_job.hpp"
#include "ndview/ops/elementwise/transcendental.hpp"
#include "ndview/simd/xsimd.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Whether the flags let the optimiser reorder floating-point sums or assume finite numbers. That
/// would ruin xsimd's range reductions. Clang has no macro for the first, so this asks whether the
/// optimiser has cancelled a sum that does not cancel.
template <VectorFloat T>
NDVIEW_INLINE bool has_unsafe_math([[maybe_unused]] T x) {
#if NDVIEW_FAST_MATH || defined(__ASSOCIATIVE_MATH__)
  return true;
#elif defined(__clang__)
  const bool cancels = bit_cast<BitsOf<T>>(x + T{1e9} - T{1e9}) == bit_cast<BitsOf<T>>(x);
  return __builtin_constant_p(cancels);
#else
  return false;
#endif
}

#if !NDVIEW_SCALAR
/// Applies a formula to one vector's worth of each operand.
template <class F, VectorFloat T, std::same_as<T>... Ts>
NDVIEW_INLINE void apply_with_xsimd(T* out, const Ts*... in) {
  using Vector = Batch<T>;
  const auto suits = [](const T* from) {
    const Vector x = Vector::load_unaligned(from);
    const Vector size = F::takes_negatives ? xsimd::abs(x) : x;
    return (size >= Vector(static_cast<T>(F::least))) & (size <= Vector(static_cast<T>(F::most)));
  };
  const auto all_suit = (suits(in) & ...);
  F::apply(xsimd::select(all_suit, Vector::load_unaligned(in), Vector(T{1}))...)
      .store_unaligned(out);
  if (xsimd::all(all_suit)) return;
  T suited[Vector::size];
  xsimd::select(all_suit, Vector(T{1}), Vector(T{0})).store_unaligned(suited);
  for (std::size_t i = 0; i < Vector::size; ++i) {
    if (suited[i] == 0) out[i] = F::apply(in[i]...);
  }
}
#endif

template <class F, VectorFloat T, int... Each>
NDVIEW_INLINE void map_transcendental_row(T* out, index_t count, const T* const (&in)[F::arity],
                                          const index_t (&steps)[F::arity],
                                          std::integer_sequence<int, Each...> /*inputs*/) {
#if !NDVIEW_SCALAR
  if (!has_unsafe_math(*in[0])) {
    constexpr index_t w = Batch<T>::size;
    for (index_t i = 0; i < count; i += w) {
      // Copies serve constants and the last few elements, and let the output be an input.
      T operands[F::arity][w];
      T results[w];
      for (int input = 0; input < F::arity; ++input) {
        if (i + w <= count && steps[input] == 1) {
          std::memcpy(operands[input], in[input] + i, sizeof results);
        } else {
          for (index_t k = 0; k < w; ++k)
            operands[input][k] = in[input][smaller(i + k, count - 1) * steps[input]];
        }
      }
      apply_with_xsimd<F>(i + w <= count ? out + i : results, +operands[Each]...);
      for (index_t k = 0; i + w > count && i + k < count; ++k) out[i + k] = results[k];
    }
    return;
  }
#endif
  for (index_t i = 0; i < count; ++i) out[i] = F::apply(in[Each][i * steps[Each]]...);
}

template <class F, VectorFloat T>
void map_transcendental(const MapJob& job) {
  for (index_t row = 0; row < job.rows; ++row) {
    const T* in[F::arity];
    index_t steps[F::arity];
    for (int input = 0; input < F::arity; ++input) {
      in[input] = job.in[input].row<T>(row);
      steps[input] = job.in[input].is_constant ? 0 : 1;
    }
    map_transcendental_row<F>(static_cast<T*>(job.out) + row * job.out_row_step, job.count, in,
                              steps, std::make_integer_sequence<int, F::arity>());
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
