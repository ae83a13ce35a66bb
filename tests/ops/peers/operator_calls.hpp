// The functions of operator_cases.py: ndv::operators.
#pragma once

#include <cstdint>

#include "ops/peers/calls.hpp"

namespace ndv::test {

// Each gives the result for named operands, for a temporary on either side, and in place.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define OFFER_ARITHMETIC(op, ...)                                                      \
  calls.offer<__VA_ARGS__>("operator" #op, [](const auto& x, A a) {                    \
    const auto y = a.like(x, 1);                                                       \
    const auto plain = x op y;                                                         \
    const auto updated = clone(x.broadcast_to(plain.shape()).transpose()).transpose(); \
    updated op## = y;                                                                  \
    return Results{plain, clone(x) op y, x op clone(y), updated};                      \
  })
#define OFFER_COMPARISON(op, ...) \
  calls.offer<__VA_ARGS__>("operator" #op, [](const auto& x, A a) { return x op a.like(x, 1); })
// NOLINTEND(bugprone-macro-parentheses)

inline void offer_operators(Calls& calls) {
  using namespace operators;
  using A = const Arguments&;
  using std::int32_t;
  using std::uint8_t;
  OFFER_ARITHMETIC(+, float, uint8_t);
  OFFER_ARITHMETIC(-, float16);
  OFFER_ARITHMETIC(*, int32_t);
  OFFER_ARITHMETIC(/, double);
  OFFER_ARITHMETIC(%, int32_t);
  OFFER_ARITHMETIC(&, bool, int32_t);
  OFFER_ARITHMETIC(|, bool, index_t);
  OFFER_ARITHMETIC(^, bool, uint8_t);
  OFFER_COMPARISON(==, float);
  OFFER_COMPARISON(!=, float);
  OFFER_COMPARISON(<, float);
  OFFER_COMPARISON(<=, int32_t);
  OFFER_COMPARISON(>, uint8_t);
  OFFER_COMPARISON(>=, double);
  calls.offer<float, int32_t>("negation",
                              [](const auto& x, A) { return Results{-x, -clone(x), !x}; });
  calls.offer<bool, uint8_t, index_t>("inversion",
                                      [](const auto& x, A) { return Results{~x, ~clone(x)}; });
  calls.offer<bool, uint8_t, int32_t>("promotion", [](const auto& x, A) {
    return Results{x / 255.F, 0.25 - x, x > 0.5F, x * float16(0.5)};
  });
}

#undef OFFER_COMPARISON
#undef OFFER_ARITHMETIC

}  // namespace ndv::test
