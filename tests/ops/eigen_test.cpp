// linalg.hpp and fft.hpp: bad input, what NumPy cannot be asked, and ONNX's cases.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "ndview/fft.hpp"
#include "ndview/linalg.hpp"
#include "ndview/ndview.hpp"
#include "ops/into.hpp"
#include "support/errors.hpp"

#ifdef NDVIEW_ONNX_TESTDATA
#include "io/onnx_cases.hpp"
#endif

namespace ndv::test {
namespace {

TEST(Linalg, RefusesShapesThatDoNotMultiply) {
  const auto x = ones<float>({2, 3});
  EXPECT_ERROR(matmul(x, x), shape, "matmul", "[2, 3] and [2, 3]");
  EXPECT_ERROR(matmul(x, x[0][0]), shape, "[2, 3] and []");
  EXPECT_ERROR(matmul(ones<float>({2, 1, 1}), ones<float>({3, 1, 1})), shape, "[2] and [3]");
  EXPECT_ERROR(dot(x, ones<float>({3, 2, 3})), shape, "dot", "[3, 2, 3]");
  EXPECT_ERROR(inverse(x), shape, "inverse", "[2, 3]");
  EXPECT_ERROR(inverse(x[0]), shape, "[3]");
}

TEST(Linalg, MultipliesBroadcastViewsAndEmptyOnes) {
  const auto row = arange(1.f, 4.f);
  EXPECT_EQ(to_vector(matmul(row.broadcast_to({2, 3}), row)), (std::vector<float>{14, 14}));
  EXPECT_EQ(to_vector(matmul(ones<float>({2, 0}), ones<float>({0, 1}))),
            (std::vector<float>{0, 0}));
}

TEST(Linalg, NamesTheSingularMatrix) {
  EXPECT_ERROR(inverse(zeros<float>({1, 1})), argument, "matrix 0", "singular");
  const Tensor<float> two(std::vector<float>{1, 0, 0, 1, 1, 2, 2, 4}, {2, 2, 2});
  EXPECT_ERROR(inverse(two), argument, "matrix 1", "[2, 2, 2]", "singular");
  // Rounding leaves this one a pivot that is not quite 0.
  EXPECT_ERROR(inverse(arange(1.f, 10.f).reshape({3, 3})), argument, "singular");
}

TEST(Linalg, InvertsABadlyScaledMatrix) {
  const Tensor<float> x(std::vector<float>{0x1p-60f, 0, 0, 0x1p60f}, {2, 2});
  EXPECT_EQ(to_vector(inverse(x)), (std::vector<float>{0x1p60f, 0, 0, 0x1p-60f}));
  EXPECT_EQ(inverse(zeros<float>({2, 0, 0})).shape(), Shape({2, 0, 0}));
}

/// Lanes that are transformed together, against the definition.
template <class F>
void expect_transforms_of_many_lanes(index_t n, index_t lanes) {
  using Wide = std::complex<long double>;
  std::mt19937 engine(static_cast<unsigned>(n));
  const auto x = empty<std::complex<F>>({lanes, n});
  for (F& part : view_as_real(x).flat()) part = std::uniform_real_distribution<F>(-1, 1)(engine);
  x(1, 0) = std::numeric_limits<F>::quiet_NaN();
  const auto forward = fft(x);
  const auto backward = ifft(x.transpose(), n, 0);
  const auto of_real = rfft(real(x));
  const auto bound = 8 * std::sqrt(static_cast<F>(n)) * std::numeric_limits<F>::epsilon();
  for (const index_t lane : {index_t{0}, lanes - 1}) {
    for (index_t k = 0; k < n; k += 1 + n / 23) {
      Wide sum;
      Wide real_sum;
      for (index_t j = 0; j < n; ++j) {
        const Wide root = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (j * k % n) / n);
        sum += Wide(x(lane, j)) * root;
        real_sum += Wide(x(lane, j).real()) * root;
      }
      ASSERT_LE(std::abs(Wide(forward(lane, k)) - sum), bound) << n << ' ' << k;
      ASSERT_LE(std::abs(Wide(backward((n - k) % n, lane)) * Wide(n) - sum), bound)
          << n << ' ' << k;
      if (k <= n / 2) {
        ASSERT_LE(std::abs(Wide(of_real(lane, k)) - real_sum), bound) << n << ' ' << k;
      }
    }
  }
}

TEST(Fft, TransformsManyLanesTogether) {
  for (const index_t n : {1, 2, 3, 4, 5, 6, 7, 8, 30, 45, 400, 512}) {
    expect_transforms_of_many_lanes<float>(n, 8 + n % 29);
    expect_transforms_of_many_lanes<double>(n, 8 + n % 11);
  }
}

TEST(Fft, GivesManyRealLanesRealEndBins) {
  const auto bins = rfft(sin(arange(16.F * 400)).reshape({16, 400}));
  EXPECT_FALSE(any(imag(bins.select(1, 0))));
  EXPECT_FALSE(any(imag(bins.select(1, 200))));
}

TEST(Fft, DefaultsToTheWholeLastAxis) {
  const auto x = arange(12.f).reshape({2, 6});
  EXPECT_TRUE(allclose(real(ifft(fft(x))), x, {.atol = 1e-5}));
  EXPECT_TRUE(allclose(irfft(rfft(x)), x, {.atol = 1e-5}));
  EXPECT_TRUE(allclose(real(ifft2(fft2(x))), x, {.atol = 1e-5}));
}

using Exact = std::complex<long double>;

/// Bin `k` of the transform, by its definition. `roots` is one turn, in as many steps as `x` has.
Exact plain_dft(const std::vector<Exact>& x, const std::vector<Exact>& roots, std::size_t k) {
  Exact sum = 0;
  for (std::size_t j = 0, at = 0; j < x.size(); ++j, at = (at + k) % x.size())
    sum += x[j] * roots[at];
  return sum;
}

/// Checks all four transforms of seeded noise, at every `step`th point from the last.
template <class F>
void expect_plain_dft(index_t n, std::size_t step) {
  std::mt19937 random(static_cast<unsigned>(n));
  std::uniform_real_distribution<F> noise(-1, 1);
  const auto x = empty<std::complex<F>>({n});
  std::vector<Exact> points;
  std::vector<Exact> roots;
  for (index_t j = 0; j < n; ++j) {
    x(j) = {noise(random), noise(random)};
    points.emplace_back(x(j));
    roots.push_back(std::polar(1.L, -2 * std::numbers::pi_v<long double> * j / n));
  }
  const std::size_t size = points.size();
  std::vector<Exact> reals;
  std::vector<Exact> mirrored;
  for (std::size_t j = 0; j < size; ++j) {
    reals.emplace_back(points[j].real());
    mirrored.push_back(2 * j <= size ? points[j] : std::conj(points[size - j]));
  }

  const auto forward = fft(x);
  const auto inverse = ifft(x);
  const auto half = rfft(real(x));
  const auto from_half = irfft(x, n);
  // A bin of noise is about the square root of `n` in size.
  const long double allowed = 8 * std::numeric_limits<F>::epsilon() * std::sqrt(1.L * n);
  for (std::size_t back = 0; back < size; back += step) {
    const std::size_t k = size - 1 - back;
    const std::size_t opposite = (size - k) % size;
    const auto error = [&](const auto& result, long double scale, Exact expected) {
      return std::abs(Exact(result(static_cast<index_t>(k))) * scale - expected);
    };
    ASSERT_LE(error(forward, 1, plain_dft(points, roots, k)), allowed) << k << " of " << n;
    ASSERT_LE(error(inverse, n, plain_dft(points, roots, opposite)), allowed) << k << " of " << n;
    ASSERT_LE(error(from_half, n, plain_dft(mirrored, roots, opposite).real()), allowed)
        << k << " of " << n;
    if (2 * k > size) continue;
    ASSERT_LE(error(half, 1, plain_dft(reals, roots, k)), allowed) << k << " of " << n;
  }
}

TEST(Fft, MatchesThePlainSumAtEveryShortLength) {
  for (index_t n = 1; n <= 170; ++n) {
    expect_plain_dft<float>(n, 1);
    expect_plain_dft<double>(n, 1);
  }
}

TEST(Fft, MatchesThePlainSumAtLongLengthsWithLargeFactors) {
  // A prime whose square passes 2³², a multiple of 4, and a product of middling primes.
  for (const index_t n : {65'537, 4 * 1009, 13 * 17 * 19}) {
    expect_plain_dft<float>(n, static_cast<std::size_t>(n / 7));
    expect_plain_dft<double>(n, static_cast<std::size_t>(n / 7));
  }
}

TEST(Fft, LeavesEigenNoLengthThatItIsSlowAt) {
  for (const index_t n : {41, 40'009, 1024 * 1009, 23 * 23, 268'435'399}) {
    EXPECT_TRUE(detail::suits_bluestein(n)) << n;
    EXPECT_FALSE(detail::suits_bluestein(detail::next_fast_length(n))) << n;
  }
  for (const index_t n : {1, 7, 400, 44'100, 1 << 27})
    EXPECT_FALSE(detail::suits_bluestein(n)) << n;
  // As scipy.fft.next_fast_len gives for real input.
  EXPECT_EQ(detail::next_fast_length(40'009), 40'960);
  EXPECT_EQ(detail::next_fast_length(40'960), 40'960);
}

TEST(Fft, KeepsTheBinsThatMirrorThemselvesReal) {
  const auto bins = rfft(sqrt(arange(94.)));
  const auto signal = irfft(bins);
  for (const index_t k : {0, 47}) {
    EXPECT_EQ(bins(k).imag(), 0);
    bins(k).imag(1e30);
  }
  EXPECT_EQ(to_vector(irfft(bins)), to_vector(signal));
}

TEST(Fft, GivesEachLaneWhatItWouldGetAlone) {
  const auto x = sqrt(arange(3 * 53.f)).reshape({53, 3});
  x(0, 0) = std::numeric_limits<float>::quiet_NaN();
  const auto together = fft(x, 59, 0).transpose();
  for (const index_t lane : {1, 2}) {
    EXPECT_EQ(to_vector(together[lane]), to_vector(fft(x.transpose()[lane], 59)));
  }
}

TEST(Fft, TakesAFloatWindowForIntegerSamples) {
  const auto samples = tensor<std::int16_t>({3, -1, 4, 1, -5, 9, 2, -6});
  const auto window = tensor<float>({0.25, 0.75, 0.75, 0.25});
  EXPECT_TRUE(array_equal(stft(samples, 4, 2, window),
                          stft(cast<double>(samples), 4, 2, cast<double>(window))));
}

TEST(Fft, RefusesBadLengths) {
  const auto x = ones<float>({2, 8});
  EXPECT_ERROR(fft(x, 0), argument, "fft", "0 points", "[2, 8]");
  EXPECT_ERROR(fft(x, INT64_MAX), argument, "9223372036854775807");
  EXPECT_ERROR(fft(x, 1 << 28), argument, "1 to 268435455");
  EXPECT_EQ(fft(x.narrow(0, 0, 0), 268'435'455).shape(), Shape({0, 268'435'455}));
  EXPECT_ERROR(fft(x, 8, 2), axis, "axis 2");
  EXPECT_ERROR(fft(x[0][0]), axis, "fft", "[]");
  EXPECT_ERROR(fft2(x[0]), axis, "fft2", "[8]");
  EXPECT_ERROR(fft2(x, {8}), argument, "sizes [8]");
  EXPECT_ERROR(stft(x, 4, 0), argument, "stft", "hop = 0");
  EXPECT_ERROR(stft(x, 9, 1, {.center = false}), argument, "n_fft = 9", "[2, 8]");
  EXPECT_ERROR(stft(x, 16, 1), argument, "reflect 8");
  EXPECT_ERROR(stft(x, 4, 1, x[0]), shape, "window of shape [8]");
}

#ifdef NDVIEW_ONNX_TESTDATA

/// ONNX made these in double precision, so a bin that cancels to 0 is judged by the largest.
void expect_same_spectrum(const AnyView& actual, const AnyView& expected) {
  ASSERT_EQ(actual.shape(), expected.shape());
  const auto wanted = expected.as<const float>();
  EXPECT_TRUE(
      allclose(actual.as<const float>(), wanted, {.rtol = 0, .atol = 1e-6 * amax(abs(wanted))}));
}

Outputs run_dft(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", 1);
  const Tensor<float> x = node.floats();
  if (node.attribute("inverse", 0) != 0) {
    return {view_as_real(ifft(view_as_complex(x), x.extent(axis), axis))};
  }
  return {view_as_real(fft(x.squeeze(-1), x.extent(axis), axis))};
}

Outputs run_stft(const OnnxNode& node) {
  const Tensor<float> x = node.floats().squeeze(-1);
  const index_t hop = node.inputs[1].as<index_t>().item();
  const AnyTensor& frame = node.inputs[2];
  const auto window = frame.rank() == 1 ? frame.as<float>() : ones<float>({frame.as<index_t>()});
  return {view_as_real(stft(x, window.size(), hop, window, {.center = false}).swap_axes(1, 2))};
}

TEST(OnnxConformance, MatMul) {
  const auto run = [](const OnnxNode& node) {
    return Outputs{matmul(node.floats(), node.inputs[1].as<float>())};
  };
  expect_conforms("MatMul", 3, run, expect_close);
}
TEST(OnnxConformance, Dft) { expect_conforms("DFT", 3, run_dft, expect_same_spectrum); }
TEST(OnnxConformance, Stft) { expect_conforms("STFT", 2, run_stft, expect_same_spectrum); }

#endif

TEST(EigenFunctions, HaveIntoForms) {
  const auto m = tensor<float>({{3, 0, 2}, {1, 5, 0}, {4, 7, 6}});
  const auto cube = stack({m, add(m, 1)});
  const auto spectrum = fft(m);
  EXPECT_EQ(EXPECT_INTO(matmul, m, x, m), 0);
  EXPECT_INTO(matmul, cube, m[0], x);
  EXPECT_INTO(dot, cube, m, x);
  EXPECT_INTO(inverse, m, x);
  EXPECT_INTO(fft, spectrum, x);
  EXPECT_INTO(ifft, spectrum, x);
  EXPECT_INTO(rfft, m, x);
  EXPECT_INTO(irfft, spectrum, x);
  EXPECT_INTO(fft2, spectrum, x);
  EXPECT_INTO(ifft2, spectrum, x);
  EXPECT_INTO(stft, m, x, 2, 1);

  const auto out = zeros<float>({2, 3, 3});
  EXPECT_ERROR(inverse_into(out, stack({m, zeros_like(m)})), argument, "matrix 1", "singular");
  EXPECT_FALSE(any(out));
}

}  // namespace
}  // namespace ndv::test
