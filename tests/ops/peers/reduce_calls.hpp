// The functions of reduce_cases.py: reductions, arithmetic and selection.
#pragma once

#include <complex>
#include <cstdint>

#include "ops/peers/calls.hpp"

namespace ndv::test {

#define OFFER_CALL(name, arguments, ...) \
  calls.offer<__VA_ARGS__>(#name,        \
                           [](const auto& x, [[maybe_unused]] A a) { return name arguments; })

inline void offer_reductions(Calls& calls) {
  using A = const Arguments&;
  using std::int32_t;
  using std::int8_t;
  using std::uint8_t;
  OFFER_CALL(add, (x, a.like(x, 1)), float, float16, int32_t);
  OFFER_CALL(subtract, (x, a.like(x, 1)), double, uint8_t);
  OFFER_CALL(multiply, (x, a.like(x, 1)), float, index_t);
  OFFER_CALL(divide, (x, a.like(x, 1)), float, int32_t);
  OFFER_CALL(greater, (x, a.like(x, 1)), float, uint8_t);
  OFFER_CALL(greater_equal, (x, a.like(x, 1)), double, index_t);
  OFFER_CALL(less, (x, a.like(x, 1)), float16, int32_t);
  OFFER_CALL(less_equal, (x, a.like(x, 1)), float, std::uint16_t);
  OFFER_CALL(equal, (x, a.like(x, 1)), float, bool);
  OFFER_CALL(not_equal, (x, a.like(x, 1)), float, int8_t);
  OFFER_CALL(exp, (x), float, double);
  OFFER_CALL(log, (x), float, double);
  OFFER_CALL(tanh, (x), float, double);
  OFFER_CALL(sigmoid, (x), float, float16);
  calls.offer<float, int32_t>(
      "clip", [](const auto& x, A a) { return clip(x, a.like(x, 1), a.like(x, 2)); });
  calls.offer<float, double, int32_t>(
      "where", [](const auto& x, A a) { return where(a.array<bool>(2), x, a.like(x, 1)); });
  calls.offer<int8_t, uint8_t>("quantize", []<class Q>(const Tensor<Q>& zero, A a) {
    return quantize<Q>(a.array<float>(1), a.array<float>(2), zero, {.axis = a.integer(3)});
  });
  calls.offer<int8_t, uint8_t>("dequantize", [](const auto& zero, A a) {
    return dequantize(a.like(zero, 1), a.array<float>(2), zero, {.axis = a.integer(3)});
  });

  OFFER_CALL(sum, (x, a.list(1), {.keepdims = a.flag(2)}), float, float16, int8_t,
             std::complex<float>);
  OFFER_CALL(mean, (x, a.list(1), {.keepdims = a.flag(2)}), double, int32_t);
  OFFER_CALL(amax, (x, a.list(1), {.keepdims = a.flag(2)}), float, uint8_t);
  OFFER_CALL(amin, (x, a.list(1), {.keepdims = a.flag(2)}), double, index_t);
  OFFER_CALL(count_nonzero, (x, a.list(1), {.keepdims = a.flag(2)}), float, bool);
  calls.offer<float>("norm", [](const auto& x, A a) {
    return norm(x, a.list(1), {.keepdims = a.flag(2), .order = a.real(3)});
  });
  calls.offer<float, float16>("normalize",
                              [](const auto& x, A a) { return normalize(x, a.integer(1)); });
  calls.offer<float, float16>(
      "masked_mean", [](const auto& x, A a) { return masked_mean(x, a.indices(1), a.integer(2)); });
  OFFER_CALL(vecdot, (x, a.like(x, 1), a.integer(2)), float, float16);

  OFFER_CALL(nonzero, (x), float, bool);
  OFFER_CALL(flatnonzero, (x), float, bool);
  calls.offer<index_t>("unravel_index",
                       [](const auto& x, A a) { return unravel_index(x, a.list(1)); });
  calls.offer<float>("take",
                     [](const auto& x, A a) { return take(x, a.indices(1), a.integer(2)); });
  calls.offer<float>("take_flat", [](const auto& x, A a) { return take(x, a.indices(1)); });
  calls.offer<float>("take_along_axis", [](const auto& x, A a) {
    return take_along_axis(x, a.indices(1), a.integer(2));
  });
  calls.offer<float>(
      "compress", [](const auto& x, A a) { return compress(a.array<bool>(1), x, a.integer(2)); });
  calls.offer<float>("compress_flat",
                     [](const auto& x, A a) { return compress(a.array<bool>(1), x); });
  calls.offer<float, float16>("top_p", [](const auto& x, A a) {
    const auto nucleus = top_p(x, a.real(1), a.integer(2));
    return Results{nucleus.values, nucleus.indices};
  });
}

#undef OFFER_CALL

}  // namespace ndv::test
