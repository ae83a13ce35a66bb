// The functions of math_cases.py: element-wise mathematics, logic, products and scans.
#pragma once

#include <complex>
#include <cstdint>

#include "ops/peers/calls.hpp"

namespace ndv::test {

#define OFFER_UNARY(name, ...) \
  calls.offer<__VA_ARGS__>(#name, [](const auto& x, const Arguments&) { return name(x); })
#define OFFER_BINARY(name, ...) \
  calls.offer<__VA_ARGS__>(     \
      #name, [](const auto& x, const Arguments& a) { return name(x, a.like(x, 1)); })
#define OFFER_ALONG_AXES(name, ...)                                       \
  calls.offer<__VA_ARGS__>(#name, [](const auto& x, const Arguments& a) { \
    return name(x, a.list(1), {.keepdims = a.flag(2)});                   \
  })

inline void offer_math(Calls& calls) {
  using A = const Arguments&;
  using Complex = std::complex<float>;
  using std::int32_t;
  using std::uint8_t;
  OFFER_UNARY(abs, float, int32_t, Complex);
  OFFER_UNARY(negative, float, index_t, uint8_t);
  OFFER_UNARY(sign, float, int32_t, uint8_t);
  OFFER_UNARY(square, float, int32_t);
  OFFER_UNARY(ceil, float);
  OFFER_UNARY(floor, float, int32_t);
  OFFER_UNARY(trunc, float);
  OFFER_UNARY(round, float, float16);
  OFFER_BINARY(power, float, int32_t);
  OFFER_BINARY(mod, float, int32_t, uint8_t);
  OFFER_BINARY(fmod, float, int32_t);
  OFFER_BINARY(maximum, float, int32_t);
  OFFER_BINARY(minimum, float);

  OFFER_UNARY(sqrt, float, float16);
  OFFER_UNARY(cbrt, float);
  OFFER_UNARY(log2, float);
  OFFER_UNARY(log10, float);
  OFFER_UNARY(sin, float);
  OFFER_UNARY(cos, float);
  OFFER_UNARY(tan, float);
  OFFER_UNARY(asin, float);
  OFFER_UNARY(acos, float);
  OFFER_UNARY(atan, float);
  OFFER_UNARY(sinh, float);
  OFFER_UNARY(cosh, float);
  OFFER_UNARY(asinh, float);
  OFFER_UNARY(acosh, float);
  OFFER_UNARY(atanh, float);
  OFFER_UNARY(degrees, float);
  OFFER_UNARY(radians, float);
  OFFER_UNARY(erf, float);
  OFFER_UNARY(erfinv, float, double);
  OFFER_UNARY(gammaln, float);
  OFFER_BINARY(atan2, float);
  OFFER_BINARY(xlogy, float);

  OFFER_UNARY(isnan, float, float16);
  OFFER_UNARY(isinf, float);
  OFFER_UNARY(isfinite, float, Complex);
  OFFER_UNARY(logical_not, bool, float);
  OFFER_BINARY(logical_and, bool, float);
  OFFER_BINARY(logical_or, bool);
  OFFER_BINARY(logical_xor, bool);
  OFFER_BINARY(array_equal, float);
  OFFER_BINARY(allclose, double);
  OFFER_ALONG_AXES(all, bool, float);
  OFFER_ALONG_AXES(any, bool);
  calls.offer<double>("isclose", [](const auto& x, A a) {
    return isclose(x, a.like(x, 1), {.rtol = 0.5, .atol = 1, .equal_nan = a.flag(2)});
  });

  OFFER_UNARY(real, Complex);
  OFFER_UNARY(imag, Complex);
  OFFER_UNARY(conj, Complex);
  OFFER_UNARY(view_as_real, Complex);
  OFFER_BINARY(make_complex, float);
  calls.offer<float>("view_as_complex", [](const auto& x, A) { return view_as_complex(clone(x)); });

  OFFER_ALONG_AXES(prod, float, int32_t);
  OFFER_UNARY(cumsum, float);
  OFFER_UNARY(cumprod, float);
  calls.offer<float, int32_t, bool>("cumsum_along",
                                    [](const auto& x, A a) { return cumsum(x, a.integer(1)); });
  calls.offer<float, uint8_t>("cumprod_along",
                              [](const auto& x, A a) { return cumprod(x, a.integer(1)); });
  calls.offer<float>("diff",
                     [](const auto& x, A a) { return diff(x, a.integer(1), a.integer(2)); });
  calls.offer<int32_t>("trace", [](const auto& x, A a) {
    return trace(x, a.integer(1), a.integer(2), a.integer(3));
  });
}

#undef OFFER_UNARY
#undef OFFER_BINARY
#undef OFFER_ALONG_AXES

}  // namespace ndv::test
