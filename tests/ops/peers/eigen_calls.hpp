// The functions of eigen_cases.py: linear algebra and Fourier transforms.
#pragma once

#include <complex>
#include <cstdint>

#include "ndview/fft.hpp"
#include "ndview/linalg.hpp"
#include "ops/peers/calls.hpp"

namespace ndv::test {

inline void offer_eigen(Calls& calls) {
  using A = const Arguments&;
  using Complex = std::complex<float>;
  calls.offer<float, float16, std::int32_t>(
      "matmul", [](const auto& x, A a) { return matmul(x, a.like(x, 1)); });
  calls.offer<float>("dot", [](const auto& x, A a) { return dot(x, a.like(x, 1)); });
  calls.offer<float>("inverse", [](const auto& x, A) { return inverse(x); });
  calls.offer<float, Complex>(
      "fft", [](const auto& x, A a) { return fft(x, a.integer(1), a.integer(2)); });
  calls.offer<Complex>("ifft",
                       [](const auto& x, A a) { return ifft(x, a.integer(1), a.integer(2)); });
  calls.offer<float, double>(
      "rfft", [](const auto& x, A a) { return rfft(x, a.integer(1), a.integer(2)); });
  calls.offer<Complex>("irfft",
                       [](const auto& x, A a) { return irfft(x, a.integer(1), a.integer(2)); });
  calls.offer<Complex, std::complex<double>>("fft_awkward",
                                             [](const auto& x, A) { return fft(x); });
  calls.offer<Complex, std::complex<double>>("ifft_awkward",
                                             [](const auto& x, A) { return ifft(x); });
  calls.offer<float, double>("rfft_awkward", [](const auto& x, A) { return rfft(x); });
  calls.offer<Complex, std::complex<double>>(
      "irfft_awkward", [](const auto& x, A) { return irfft(x, x.extent(-1)); });
  calls.offer<float, double>("fft2_awkward", [](const auto& x, A) { return fft2(x); });
  calls.offer<float, double>("stft_awkward", [](const auto& x, A a) {
    return stft(x, a.integer(1), a.integer(2), a.like(x, 3));
  });
  calls.offer<float>("fft2", [](const auto& x, A) { return fft2(x); });
  calls.offer<Complex>("ifft2", [](const auto& x, A a) { return ifft2(x, a.list(1), a.list(2)); });
  calls.offer<float>("stft", [](const auto& x, A a) {
    return stft(x, a.integer(1), a.integer(2), a.like(x, 3),
                {.center = a.flag(4), .normalized = a.flag(5)});
  });
}

}  // namespace ndv::test
