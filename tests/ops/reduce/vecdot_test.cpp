#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// Bytes take their whole range. Floats are whole numbers, whose sums are exact in any order.
template <class T>
void fill_factors(const Placed<T>& x, Random& random) {
  if constexpr (detail::Floating<T>) return fill_small(x, random);
  for (index_t i = x.view().size(); i-- > 0;) x[i] = static_cast<T>(between(random, 0, 255));
}

/// `queries` against `lanes` of this `length`: each against each, or else against its own.
template <class T>
void expect_dot_products(index_t queries, index_t lanes, index_t length, Random& random) {
  using R = detail::dot_t<T>;
  const auto arrangement = [&] { return static_cast<Arrangement>(between(random, 0, 3)); };
  const index_t partners = between(random, 0, 2) == 0 ? lanes : 1;
  const bool by_columns = between(random, 0, 1) == 0;
  const auto shaped = [=](index_t count, index_t width) {
    return by_columns ? Shape{count, length, width} : Shape{count, width, length};
  };
  const Placed<T> a(shaped(1, lanes), arrangement(), random);
  const Placed<T> b(shaped(queries, partners), arrangement(), random);
  Placed<R> out({queries, lanes}, arrangement(), random);
  fill_factors(a, random);
  fill_factors(b, random);
  const int axis = by_columns ? 1 : 2;
  ASSERT_EQ(allocations_in([&] { vecdot_into(out.view(), b.view(), a.view(), axis); }), 0);

  const auto x = cast<double>(a.view().swap_axes(axis, 2));
  const auto y = cast<double>(b.view().swap_axes(axis, 2));
  for (index_t i = 0; i < queries * lanes; ++i) {
    const double* const lane = x.data() + i % lanes * length;
    const double* const partner = y.data() + (i / lanes * partners + i % partners) * length;
    double expected = 0;
    for (index_t k = 0; k < length; ++k) expected += lane[k] * partner[k];
    ASSERT_EQ(out[i], static_cast<R>(expected)) << a.view().shape() << b.view().shape() << i;
  }
  ASSERT_TRUE(out.gaps_survived());
}

template <class T>
void expect_dot_products_of_every_size() {
  Random random(sizeof(T));
  for (index_t size = 1; size <= 135 && !testing::Test::HasFailure(); ++size) {
    expect_dot_products<T>(between(random, 1, 9), between(random, 1, 11), size, random);
    expect_dot_products<T>(between(random, 1, 5), size, between(random, 1, 19), random);
  }
  for (int round = 0; round < 4; ++round) {
    expect_dot_products<T>(between(random, 1, 5), between(random, 1, 9), 4097 + round, random);
    expect_dot_products<T>(between(random, 1, 5), 1025 + round, between(random, 1, 3), random);
    expect_dot_products<T>(between(random, 1, 5), 70 + round, 130, random);
  }
}

TEST(Vecdot, HoldsForEveryTypeSizeAndLayout) {
  expect_dot_products_of_every_size<float>();
  expect_dot_products_of_every_size<double>();
  expect_dot_products_of_every_size<float16>();
  expect_dot_products_of_every_size<bfloat16>();
  expect_dot_products_of_every_size<std::int8_t>();
  expect_dot_products_of_every_size<std::uint8_t>();
}

TEST(Vecdot, GivesEqualLanesEqualScoresOnAnyThreads) {
  Random random(1);
  const auto query = empty<float>({5, 1, 301});
  const auto row = empty<float>({301});
  for (const auto& x : {query, row}) {
    for (float& value : x.span()) value = std::normal_distribution<float>()(random);
  }
  const auto rows = clone(row.broadcast_to({2103, 301}));
  for (const auto& gallery : {rows, clone(rows.transpose()).transpose()}) {
    int calls = 0;
    const auto scores = vecdot(query, gallery, {.executor = backwards(calls)});
    EXPECT_EQ(calls, 1);
    EXPECT_TRUE(all(equal(scores, scores.narrow(1, 0, 1))));
    EXPECT_TRUE(all(equal(scores[4], vecdot(gallery, query[4]))));
  }
}

TEST(Vecdot, KeepsItsAccuracyOnLongLanes) {
  const auto x = full<float>({1 << 20, 1}, 0.1F);
  const double exact = double{0.1F} * 0.1F * (1 << 20);
  EXPECT_NEAR(vecdot(x, x, 0)(0), exact, exact * 1e-6);
  const auto wide = ones<float>({8}).broadcast_to({1 << 20, 8});
  EXPECT_NEAR(vecdot(wide, square(x), 0)(7), exact, exact * 1e-6);
}

TEST(Vecdot, SumsBytesInInt32WhichWraps) {
  const auto x = full<std::int8_t>({131073}, -128);
  static_assert(std::same_as<decltype(vecdot(x, x)), Tensor<std::int32_t>>);
  EXPECT_EQ(vecdot(x.narrow(0, 0, 131071), x.narrow(0, 0, 131071)).item(), 131071 * 16384);
  EXPECT_EQ(vecdot(x, x).item(), INT32_MIN + 16384);
}

TEST(Vecdot, KeepsSpecialValuesInTheirLanes) {
  const auto rows =
      tensor<float>({{1, 2, 3}, {infinite, 0, 0}, {3e38F, 3e38F, -3e38F}, {0, 0, 1}, {0, NAN, 0}});
  const auto scores = vecdot(tensor<float>({{1, 1, 1}, {0, 0, 1}}).unsqueeze(1), rows);
  const auto expected = tensor<float>({{6, infinite, 3e38F, 1, NAN}, {3, NAN, -3e38F, 1, NAN}});
  EXPECT_TRUE(allclose(scores, expected, {.rtol = 0, .atol = 0, .equal_nan = true})) << scores;
}

TEST(Vecdot, WidensFloat8) {
  const auto x = cast<float8_e4m3fn>(tensor<float>({{1, 2, 3}, {4, 0, -4}}));
  EXPECT_EQ(to_vector(cast<float>(vecdot(x, x[0]))), (std::vector<float>{14, -8}));
}

TEST(Vecdot, NeedsLanesOfOneLength) {
  const auto x = ones<float>({2, 3});
  EXPECT_EQ(vecdot(x, x, {.keepdims = true}).shape(), (Shape{2, 1}));
  EXPECT_EQ(to_vector(vecdot(x.narrow(1, 0, 0), zeros<float>({0}))), (std::vector<float>{0, 0}));
  EXPECT_ERROR(vecdot(x, ones<float>({1})), shape, "[2, 3] and [1]", "axis -1");
  EXPECT_ERROR(vecdot(x, ones<float>({2}), 0), shape, "from the end");
  EXPECT_ERROR(vecdot(x, ones<float>({4, 3})), shape, "do not broadcast");
}

}  // namespace
}  // namespace ndv::test
