// The library's exp and log, on vectors.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The constants with which `exp_nonpositive` computes e^(x / temperature).
template <VectorFloat F>
struct ExpScale {
  /// The nearest temperature at which the constants do not overflow.
  static constexpr double clamped(double temperature) {
    constexpr double limit = is_f32<F> ? 1e35 : 1e290;
    return temperature > limit ? limit : temperature < 1 / limit ? 1 / limit : temperature;
  }

  constexpr explicit ExpScale(double temperature) {
    constexpr double ln2 = 0.6931471805599453;
    constexpr double ln2_tail = 2.3190468138462996e-17;
    temperature = clamped(temperature);
    const double octave = ln2 * temperature;
    inverse_temperature = static_cast<F>(1 / temperature);
    octaves_per_unit = static_cast<F>(1 / octave);
    floor = static_cast<F>(-exponent_bias<F> * octave);
    // Twelve trailing zero bits make the product with any exponent exact.
    octave_head = bit_cast<F>(bit_cast<BitsOf<F>>(static_cast<F>(octave)) & ~0xFFF);
    octave_tail = static_cast<F>(octave - octave_head + ln2_tail * temperature);
  }

  /// A scale that takes every x below `lowest` to be `lowest`.
  [[nodiscard]] constexpr ExpScale with_floor(F lowest) const {
    ExpScale changed = *this;
    changed.floor = lowest;
    return changed;
  }

  F inverse_temperature = 0;
  F octaves_per_unit = 0;
  F floor = 0;  ///< where the result reaches 0
  F octave_head = 0;
  F octave_tail = 0;
};

/// Minimax fits of 2^x on [-1/2, 1/2] that are exactly 1 at 0, lowest power first. Their relative
/// errors are 9.2e-8 and 3.4e-18.
template <VectorFloat F>
struct Exp2Fit {
  static constexpr int degree = 5;
  static constexpr F terms[] = {
      1, 0.6931469776F, 0.2402224208F, 0.05550733737F, 0.009671512683F, 0.001326472888F};
};

template <>
struct Exp2Fit<double> {
  static constexpr int degree = 11;
  static constexpr double terms[] = {1,
                                     0.6931471805599453258,
                                     0.2402265069591013126,
                                     0.05550410866482008363,
                                     0.009618129107594122082,
                                     0.001333355814677452522,
                                     0.0001540353045710945847,
                                     0.00001525273349321905657,
                                     1.321543528364926123e-6,
                                     1.017819953332157424e-7,
                                     7.073783017877784657e-9,
                                     4.434777161177735822e-10};
};

/// The series of 2 atanh(s) / s in s^2. Float needs the first five terms.
template <VectorFloat F>
inline constexpr F atanh_terms[] = {2,         F{2} / 3,  F{2} / 5,  F{2} / 7,  F{2} / 9, F{2} / 11,
                                    F{2} / 13, F{2} / 15, F{2} / 17, F{2} / 19, F{2} / 21};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/simd/math.inl"
#include "ndview/simd/for_each_target.inl"
