// The `_into` forms that the sweeps of tests/engine do not reach.
#include <gtest/gtest.h>

#include <vector>

#include "ops/into.hpp"
#include "ops/support.hpp"

namespace ndv::test {
namespace {

class Into : public testing::Test {
 protected:
  const Tensor<float> m = tensor<float>({{3, 0, 2, 8}, {1, 5, 0, 9}, {4, 7, 6, 2}});
  const Tensor<float> cube = stack({m, add(m, 1)}).permute({2, 0, 1});
  const Tensor<index_t> labels = tensor<index_t>({2, 0, 3});
  const Tensor<bool> keep = greater(m, 1);
};

TEST_F(Into, AllocatesNothing) {
  const auto pairs = tensor<index_t>({{0, 1}, {2, -1}});
  const std::vector<float> sorted{1, 2, 4, 8};
  EXPECT_EQ(EXPECT_INTO(isclose, m, x, 2), 0);
  EXPECT_EQ(EXPECT_INTO(one_hot, labels, x, 4, 0), 0);
  EXPECT_EQ(EXPECT_INTO(trace, cube, x, -1), 0);
  EXPECT_EQ(EXPECT_INTO(diff, m, x), 0);
  EXPECT_EQ(EXPECT_INTO(vecdot, m, x, m[0], {.keepdims = true}), 0);
  EXPECT_EQ(EXPECT_INTO(gather_nd, cube, x, pairs), 0);
  EXPECT_EQ(EXPECT_INTO(sequence_mask, m, x, labels, -1), 0);
  EXPECT_EQ(EXPECT_INTO(concatenate, m, {m, x}, 1), 0);
  EXPECT_EQ(EXPECT_INTO(stack, m, {x, x}, -1), 0);
  EXPECT_EQ(EXPECT_INTO(tile, m, x, {2, 3}), 0);
  EXPECT_EQ(EXPECT_INTO(tile, m, x, 2), 0);
  EXPECT_EQ(EXPECT_INTO(repeat, m, x, labels, 0), 0);
  EXPECT_EQ(EXPECT_INTO(pad, m, x, {{1, 2}}, 7), 0);
  EXPECT_EQ(EXPECT_INTO(unravel_index, labels, x, {2, 2}), 0);
  EXPECT_EQ(EXPECT_INTO(tril, cube, x), 0);
  EXPECT_EQ(EXPECT_INTO(triu, m, x, 1), 0);
  EXPECT_EQ(EXPECT_INTO(searchsorted, m, sorted, x), 0);
  EXPECT_EQ(EXPECT_INTO(masked_softmax, m, x, keep, {.temperature = 2}), 0);
  EXPECT_EQ(EXPECT_INTO(masked_log_softmax, m, x, keep, 0), 0);
  EXPECT_EQ(EXPECT_INTO(cross_entropy, m, x, labels, {.ignore_index = 0}), 0);
  EXPECT_EQ(EXPECT_INTO(argmax, cube, x, {1, 2}), 0);
  EXPECT_EQ(EXPECT_INTO(logsumexp, cube, x, {1, 2}, {.keepdims = true}), 0);
}

TEST_F(Into, FormsThatMayAllocateGiveTheSameResult) {
  EXPECT_INTO(diff, m, x, 2);
  EXPECT_INTO(median, cube, x, {0, 2});
  EXPECT_INTO(percentile, m, x, 30, 0);
  EXPECT_INTO(var, cube, x, {0, 2});
  EXPECT_INTO(stddev, m, x, {.keepdims = true, .ddof = 1});
  EXPECT_INTO(top_p_filter, m, x, 0.7);
  EXPECT_INTO(argmin, cube, x, {0, 2}, {.keepdims = true});
  EXPECT_INTO(logsumexp, cube, x, {0, 2});

  const auto [values, indices] = max_with_index(cube, {0, 2});
  min_with_index_into(values.flip(0), indices.flip(0), cube, {0, 2});
  EXPECT_TRUE(array_equal(values, {1, 0}) && array_equal(indices, {3, 3}));
}

TEST_F(Into, WritesNothingUnlessEveryArgumentIsRight) {
  const auto out = full({3, 4}, -1.F);
  const auto column = out.select(1, 0);
  EXPECT_ERROR(one_hot_into(out, {0, 1, 4}, 4), index, "one_hot_into", "4");
  EXPECT_ERROR(sequence_mask_into(out, m, {0, 1, 5}), index, "length 5");
  EXPECT_ERROR(gather_nd_into(column, m, tensor({{0, 0}, {1, 1}, {3, 0}})), index, "index 3");
  EXPECT_ERROR(concatenate_into(out, {m, cube}), shape, "do not join");
  EXPECT_ERROR(cross_entropy_into(column, m, {0, 1, -1}), index, "target -1", "ignore_index, -100");
  EXPECT_ERROR(cross_entropy_into(column, m, {0, 1}), shape, "the targets", "[3]");
  EXPECT_ERROR(masked_softmax_into(out, m, keep.transpose()), shape, "[4, 3]", "[3, 4]");
  EXPECT_ERROR(top_p_filter_into(out, subtract(m, m[0]), 0.5), argument, "lane 1");
  EXPECT_ERROR(var_into(column, m, 1, {.ddof = -1}), argument, "ddof = -1");
  EXPECT_ERROR(add_at(out, {0, 3}, 1), index, "add_at", "3");
  EXPECT_TRUE(all(equal(out, -1)));

  const auto coordinates = zeros<index_t>({1, 3});
  EXPECT_ERROR(unravel_index_into(coordinates, labels, {3}), index, "flat index 3");
  EXPECT_FALSE(any(coordinates));
  EXPECT_ERROR(argmax<std::int8_t>(zeros<float>({12, 12}), {0, 1}), overflow, "144");
}

TEST_F(Into, AddAtReadsValuesThatOverlapItsTarget) {
  add_at(m, {1, 2, 2}, m);
  EXPECT_TRUE(array_equal(m.select(1, 0), {3, 4, 9}));
}

}  // namespace
}  // namespace ndv::test
