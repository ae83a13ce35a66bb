// It is built with tests/ops/eigen_test.cpp, which shares its slow headers.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "ndview/linalg.hpp"
#include "ops/into.hpp"
#include "ops/support.hpp"
#include "sparse/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// The samples hold small integers, whose sums are exact in any order.
template <class T, class Int>
void expect_sparse_products(unsigned rounds) {
  Random random(1);
  for_each_sample<T, Int>(rounds, [&](const auto& s, const Truth<T>& truth) {
    if (!all(isfinite(cast<float>(truth.dense)))) return;
    for (const bool is_left : {true, false}) {
      const index_t depth = s.extent(is_left || s.rank() == 1 ? -1 : -2);
      const index_t width = between(random, 0, 2) == 0 ? 1 : between(random, 2, 47);
      Shape shape;
      if (between(random, 0, 3) != 0) {
        for (int axis = static_cast<int>(between(random, -1, 2)); axis < s.rank() - 2; ++axis) {
          const bool is_free = axis < 0 || s.extent(axis) == 1;
          shape.push_back(is_free ? 2 : between(random, 0, 1) == 0 ? 1 : s.extent(axis));
        }
        shape.push_back(is_left ? depth : width);
      }
      shape.push_back(is_left && !shape.empty() ? width : depth);
      const Placed<T> x(shape, static_cast<Arrangement>(between(random, 0, 3)), random);
      fill_small(x, random);
      const auto actual = is_left ? matmul(s, x.view()) : matmul(x.view(), s);
      EXPECT_TRUE(
          same(actual, is_left ? matmul(truth.dense, x.view()) : matmul(x.view(), truth.dense)))
          << s.shape() << shape << is_left;
    }
  });
}

TEST(SparseMatmul, GivesTheDenseAnswerInEveryFormat) {
  expect_sparse_products<float, std::int32_t>(120);
  expect_sparse_products<std::int8_t, std::int64_t>(20);
}

TEST(SparseMatmul, MultipliesPackedRowsAndBlocksByAVector) {
  const auto dense = mod(arange(12.F * 90).reshape({12, 90}), 7);
  const auto x = mod(arange(90.F), 5);
  EXPECT_TRUE(same(matmul(to_csr<std::int32_t>(dense), x), matmul(dense, x)));
  EXPECT_TRUE(same(matmul(to_bsr<std::int32_t>(dense, {3, 9}), x), matmul(dense, x)));
}

TEST(SparseMatmul, AddsNothingForAnUnstoredElement) {
  const auto s = to_csr<std::int32_t>(tensor<float>({{2, 0}, {0, 0}}));
  EXPECT_EQ(to_vector(matmul(s, tensor<float>({3, infinite}))), (std::vector<float>{6, 0}));
  EXPECT_EQ(to_vector(matmul(tensor<float>({3, NAN}), s)), (std::vector<float>{6, 0}));
}

TEST(SparseMatmul, WritesOverItsInputsAndRefusesOtherShapes) {
  const auto m = tensor<float>({{3, 0, 2}, {1, 5, 0}, {4, 7, 6}});
  const auto s = to_csr<std::int32_t>(m);
  EXPECT_EQ(EXPECT_INTO(matmul, m, s, x), 0);
  EXPECT_INTO(matmul, m, x, s);
  EXPECT_ERROR(matmul(s, m.narrow(0, 0, 2)), shape, "matmul", "[3, 3] and [2, 3]");
  EXPECT_ERROR(matmul(m.narrow(1, 0, 2), s), shape, "[3, 2] and [3, 3]");

  matmul_into(s.values().narrow(0, 4, 3), s, tensor<float>({1, 1, 1}));
  EXPECT_EQ(to_vector(s.values()), (std::vector<float>{3, 2, 1, 5, 5, 6, 17}));
}

}  // namespace
}  // namespace ndv::test
