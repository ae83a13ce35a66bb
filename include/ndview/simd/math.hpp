// The library's exp and log, on vectors.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The constants with which `Exponential` computes e^(x / temperature).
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
    table_floor = floor * 1.25F;
    normal_floor = static_cast<F>((2 - exponent_bias<F>)*octave);
    // Twelve trailing zero bits make the product with any exponent exact.
    octave_head = bit_cast<F>(bit_cast<BitsOf<F>>(static_cast<F>(octave)) & ~0xFFF);
    octave_tail = static_cast<F>(octave - octave_head + ln2_tail * temperature);
  }

  /// A scale that takes every x below `lowest` to be `lowest`.
  [[nodiscard]] constexpr ExpScale with_floor(F lowest) const {
    ExpScale changed = *this;
    changed.floor = changed.table_floor = lowest;
    return changed;
  }

  F inverse_temperature = 0;
  F octaves_per_unit = 0;
  F floor = 0;         ///< where the result reaches 0
  F table_floor = 0;   ///< the same with a table, which gets there by underflow
  F normal_floor = 0;  ///< where the result is twice the smallest normal number
  F octave_head = 0;
  F octave_tail = 0;
};

/// Minimax fits of 2^x that are exactly 1 at 0, lowest power first, for x within 2^-`Bits` / 2 of
/// 0. Their relative errors are at most 9.2e-8 for float and 7e-18 for double.
template <VectorFloat F, int Bits>
struct Exp2Fit;

template <>
struct Exp2Fit<float, 0> {
  static constexpr float terms[] = {
      1, 0.6931469776F, 0.2402224208F, 0.05550733737F, 0.009671512683F, 0.001326472888F};
};

template <>
struct Exp2Fit<float, 3> {
  static constexpr float terms[] = {1, 0.6931472143F, 0.2402576298F, 0.05549622200F};
};

template <>
struct Exp2Fit<float, 5> {
  static constexpr float terms[] = {1, 0.6931573298F, 0.2402264974F};
};

template <>
struct Exp2Fit<double, 0> {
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

template <>
struct Exp2Fit<double, 4> {
  static constexpr double terms[] = {1,
                                     0.6931471805599468507,
                                     0.2402265069590990686,
                                     0.05550410865213355031,
                                     0.009618129112192354674,
                                     0.00133338185266218303,
                                     0.0001540334826472909568};
};

/// 2^(j / 32) for each j below 32.
inline constexpr double steps_of_octave[] = {1,
                                             1.02189714865411668,
                                             1.04427378242741384,
                                             1.06714040067682362,
                                             1.09050773266525766,
                                             1.11438674259589254,
                                             1.13878863475669165,
                                             1.16372485877757751,
                                             1.18920711500272107,
                                             1.21524735998046888,
                                             1.24185781207348405,
                                             1.26905095719173322,
                                             1.29683955465100967,
                                             1.32523664315974129,
                                             1.35425554693689273,
                                             1.38390988196383195,
                                             1.41421356237309505,
                                             1.44518080697704662,
                                             1.47682614593949931,
                                             1.50916442759342274,
                                             1.54221082540794082,
                                             1.57598084510788649,
                                             1.61049033194925431,
                                             1.64575547815396484,
                                             1.68179283050742909,
                                             1.71861929812247792,
                                             1.75625216037329948,
                                             1.79470907500310719,
                                             1.83400808640934246,
                                             1.87416763411029990,
                                             1.91520656139714729,
                                             1.95714412417540027};

/// 2^x for x = k + j / 2^`Bits` + f is 2^k * `entries[j]` * the polynomial of `terms` at f.
///
/// With `ByShift`, 2^k is applied by adding the bits of k and j, shifted, to an entry, so each
/// entry has those of its j taken out. It is also 2^64 too large, and the terms as much too small:
/// the sum is then never subnormal, which would be slow to multiply.
template <VectorFloat F, int Bits, bool ByShift>
struct Exp2Table {
  static constexpr int degree = sizeof Exp2Fit<F, Bits>::terms / sizeof(F) - 1;
  static constexpr int shift = mantissa_bits<F> - Bits;
  /// Adding this rounds to a step of the table, and leaves the number of steps in the lowest bits.
  /// Without a table they become an exponent as they are, and so are biased.
  static constexpr F rounder =
      (std::int64_t{3} << (shift - 1)) + (Bits == 0 ? exponent_bias<F> : 0);

  constexpr Exp2Table() {
    const F excess = ByShift && Bits > 0 ? 0x1p64F : 1;
    for (int i = 0; i <= degree; ++i) terms[i] = Exp2Fit<F, Bits>::terms[i] / excess;
    for (int j = 0; j < 1 << Bits; ++j) {
      const F entry = static_cast<F>(steps_of_octave[j << (5 - Bits)]) * excess;
      entries[j] = bit_cast<F>(bit_cast<BitsOf<F>>(entry) - (ByShift ? BitsOf<F>{j} << shift : 0));
    }
  }

  F terms[degree + 1] = {};
  F entries[1 << Bits] = {};
};

/// The series of 2 atanh(s) / s in s^2. Float needs the first five terms.
template <VectorFloat F>
inline constexpr F atanh_terms[] = {2,         F{2} / 3,  F{2} / 5,  F{2} / 7,  F{2} / 9, F{2} / 11,
                                    F{2} / 13, F{2} / 15, F{2} / 17, F{2} / 19, F{2} / 21};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/simd/math.inl"
#include "ndview/simd/for_each_target.inl"
