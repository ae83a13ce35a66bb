// The kernels of every integer type, on any bits, against plain C++.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <functional>

#include "ops/support.hpp"

namespace ndv::test {
namespace {

template <class T>
class Integers : public testing::Test {};
using IntegerTypes = testing::Types<std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                                    std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;
TYPED_TEST_SUITE(Integers, IntegerTypes);

TYPED_TEST(Integers, WrapAndCompareAsInCpp) {
  using T = TypeParam;
  using Bits = std::uint64_t;
  Random random(1);
  const auto a = empty<T>({203});
  const auto b = empty<T>({203});
  const T edges[] = {0, 1, static_cast<T>(-1), std::numeric_limits<T>::lowest(),
                     std::numeric_limits<T>::max()};
  for (index_t i = 0; i < a.size(); ++i) {
    a(i) = i < 25 ? edges[i % 5] : static_cast<T>(random());
    b(i) = i < 25 ? edges[i / 5] : static_cast<T>(random());
  }
  const auto expect = [&]<class R>(const char* name, const Tensor<R>& got,
                                   const std::function<Bits(T, T)>& wanted) {
    for (index_t i = 0; i < a.size(); ++i)
      ASSERT_EQ(got(i), static_cast<R>(wanted(a(i), b(i))))
          << name << " of " << +a(i) << ", " << +b(i);
  };
  expect("add", add(a, b), std::plus<Bits>());
  expect("subtract", subtract(a, b), std::minus<Bits>());
  expect("multiply", multiply(a, b), std::multiplies<Bits>());
  expect("&", operators::operator&(a, b), std::bit_and<Bits>());
  expect("|", operators::operator|(a, b), std::bit_or<Bits>());
  expect("^", operators::operator^(a, b), std::bit_xor<Bits>());
  expect("negative", negative(a), [](Bits x, T) { return 0 - x; });
  expect("square", square(a), [](Bits x, T) { return x * x; });
  expect("abs", abs(a),
         [](T x, T) { return x > 0 ? static_cast<Bits>(x) : 0 - static_cast<Bits>(x); });
  expect("sign", sign(a), [](T x, T) { return x > 0 ? 1 : x == 0 ? 0 : -1; });
  expect("maximum", maximum(a, b), [](T x, T y) { return std::max(x, y); });
  expect("minimum", minimum(a, b), [](T x, T y) { return std::min(x, y); });
  expect("clip", clip(a, b, 100), [](T x, T y) { return std::min<T>(std::max(x, y), 100); });
  expect("where", where(less(a, b), b, 7), [](T x, T y) { return x < y ? y : T{7}; });
  expect("greater", greater(a, b), std::greater<T>());
  expect("greater_equal", greater_equal(a, b), std::greater_equal<T>());
  expect("less_equal", less_equal(a, b), std::less_equal<T>());
  expect("not_equal", not_equal(a, b), std::not_equal_to<T>());
  expect("logical_xor", logical_xor(a, b), [](T x, T y) { return (x != 0) != (y != 0); });
}

}  // namespace
}  // namespace ndv::test
