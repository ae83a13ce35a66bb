#include <gtest/gtest.h>

#include <complex>
#include <cstdint>

#include "ndview/linalg.hpp"
#include "ops/support.hpp"
#include "support/allocations.hpp"

namespace ndv::test {
namespace {

/// Whole numbers, whose sums are exact in any order. Each matrix may lie transposed.
template <class T>
void expect_product(index_t batch, index_t rows, index_t depth, index_t columns, Random& random) {
  const auto flag = [&] { return between(random, 0, 1) == 0; };
  const bool transposed[] = {flag(), flag(), flag()};
  const auto place = [&](int which, index_t count, index_t height, index_t width) {
    return Placed<T>(transposed[which] ? Shape{count, width, height} : Shape{count, height, width},
                     static_cast<Arrangement>(between(random, 0, 3)), random);
  };
  const auto view = [&](int which, const Placed<T>& x) {
    return transposed[which] ? x.view().swap_axes(1, 2) : x.view();
  };
  const Placed<T> a = place(0, flag() ? batch : 1, rows, depth);
  const Placed<T> b = place(1, batch, depth, columns);
  Placed<T> out = place(2, batch, rows, columns);
  fill_small(a, random);
  fill_small(b, random);
  matmul_into(view(2, out), view(0, a), view(1, b));

  const auto x = cast<std::int64_t>(view(0, a).broadcast_to({batch, rows, depth}));
  const auto y = cast<std::int64_t>(view(1, b));
  const auto expected = zeros<std::int64_t>({batch, rows, columns});
  std::int64_t* const sums = expected.data();
  for (index_t i = 0; i < batch * rows * depth; ++i) {
    const std::int64_t* const line = y.data() + (i / depth / rows * depth + i % depth) * columns;
    for (index_t j = 0; j < columns; ++j) sums[i / depth * columns + j] += x.data()[i] * line[j];
  }
  ASSERT_EQ(to_vector(clone(view(2, out))), to_vector(cast<T>(expected))) << x.shape() << y.shape();
  ASSERT_TRUE(out.gaps_survived());
}

template <class T>
void expect_products() {
  Random random(sizeof(T));
  for (int round = 0; round < 120 && !testing::Test::HasFailure(); ++round) {
    const auto extent = [&] { return between(random, 1, between(random, 0, 1) == 0 ? 3 : 40); };
    expect_product<T>(between(random, 1, 3), extent(), extent(), extent(), random);
  }
  for (const index_t side : {128, 129}) expect_product<T>(1, side, 3, 130, random);
}

TEST(Matmul, HoldsForThinAndOtherShapesInEveryLayout) {
  expect_products<float>();
  expect_products<float16>();
  expect_products<std::int8_t>();
  expect_products<std::int32_t>();
}

template <class T>
void expect_no_copy(index_t rows) {
  const auto a = ones<T>({rows, 6});
  const auto b = ones<T>({140, 6});
  const auto out = empty<T>({rows, 140});
  for (const auto& left : {a, clone(a.transpose()).transpose()}) {
    for (const auto& right : {b.transpose(), clone(b.transpose())}) {
      EXPECT_EQ(allocations_in([&] { matmul_into(out, left, right); }), 0);
      EXPECT_EQ(allocations_in(
                    [&] { matmul_into(out.transpose(), right.transpose(), left.transpose()); }),
                0);
      EXPECT_TRUE(all(equal(out, 6)));
    }
  }
}

TEST(Matmul, CopiesNoOperandThatLiesInRowsOrColumns) {
  expect_no_copy<float>(4);
  expect_no_copy<float>(130);
  expect_no_copy<float16>(4);
  expect_no_copy<std::int32_t>(4);
}

TEST(Matmul, TakesTheHighestRank) {
  const auto x = ones<float>({1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 200});
  ASSERT_EQ(x.rank(), max_rank);
  EXPECT_EQ(to_vector(matmul(x, ones<float>({200}))), (std::vector<float>{200, 200}));
}

}  // namespace
}  // namespace ndv::test
