// The overloads that only pass their arguments on, each against the form that the other tests
// check.
#include <gtest/gtest.h>

#include <vector>

#include "ndview/ndview.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// Square, so that a call along the wrong axis still runs, and gives other values.
class Overloads : public testing::Test {
 protected:
  const Tensor<float> x = Tensor(std::vector<float>{3, 0, 2, -1, 5, 0, 4, 7, 6}, {3, 3});
  const Tensor<float> out = zeros<float>({3, 3});
  const Tensor<index_t> indices = zeros<index_t>({3, 3});
};

TEST_F(Overloads, OfSoftmaxTakeOptionsWithoutAnAxis) {
  const SoftmaxOptions warm{.temperature = 2};
  softmax_into(out, x, warm);
  EXPECT_TRUE(array_equal(out, softmax(x, 1, warm)));
  log_softmax_into(out, x, warm);
  EXPECT_TRUE(array_equal(out, log_softmax(x, 1, warm)));
  EXPECT_TRUE(array_equal(softmax_topk(x, 2, warm).values, softmax_topk(x, 2, 1, warm).values));

  const auto s = to_csr(x);
  softmax_into(out, s, warm);
  EXPECT_TRUE(array_equal(out, softmax(x, 1, warm)));
  EXPECT_TRUE(array_equal(log_softmax(s, warm), log_softmax(x, 1, warm)));
  EXPECT_TRUE(
      array_equal(log_softmax_stored(s, warm).values(), log_softmax_stored(s, 1, warm).values()));
}

TEST_F(Overloads, OfRankingTakeOptionsWithoutAnAxis) {
  const auto [ascending, rising] = topk(x, 3, 1, {.largest = false});
  topk_into(out, indices, x, 3, {.largest = false});
  EXPECT_TRUE(array_equal(out, ascending) && array_equal(indices, rising));
  EXPECT_TRUE(array_equal(topk(to_csr(x), 3, {.largest = false}).indices, rising));

  sort_into(out, x, {.descending = true});
  EXPECT_TRUE(array_equal(out, ascending.flip(1)));
  argsort_into(indices, x, {.descending = true});
  EXPECT_TRUE(array_equal(indices, rising.flip(1)));
  EXPECT_TRUE(array_equal(argsort(x, {.descending = true}), rising.flip(1)));
}

TEST_F(Overloads, OfNormalizeTakeOptionsWithoutAnAxis) {
  const auto expected = normalize(x, 1, {.order = 1});
  EXPECT_TRUE(array_equal(normalize(x, {.order = 1}), expected));
  normalize_into(out, x, {.order = 1});
  EXPECT_TRUE(array_equal(out, expected));
  EXPECT_ERROR(normalize(x, {.epsilon = -1}), argument, "normalize", "epsilon -1");
}

TEST_F(Overloads, WriteIntoAStridedOutput) {
  take_along_axis_into(out.transpose(), x, argsort(x, 0), 0);
  EXPECT_TRUE(array_equal(out.transpose(), sort(x, 0)));
  masked_mean_into(out.select(1, 0), x, greater(x, 0.F), 1);
  EXPECT_EQ(to_vector(out.select(1, 0)), (std::vector<float>{2.5F, 5, 17.F / 3}));
}

TEST_F(Overloads, JoinMixedPartsAndFindTheDistinctOnes) {
  const auto twice = concatenate<float>({x.view(), x.view().as_const().with_rank<2>()});
  EXPECT_TRUE(array_equal(twice, tile(x, {2, 1})));
  EXPECT_EQ(to_vector(unique(twice, 0)), (std::vector<float>{-1, 5, 0, 3, 0, 2, 4, 7, 6}));
}

TEST_F(Overloads, OrderBools) {
  const auto positive = greater(x[0], 0.F);
  const auto large = greater(x[0], 2.F);
  EXPECT_TRUE(array_equal(greater(positive, large), equal(x[0], 2.F)));
  EXPECT_TRUE(array_equal(less_equal(positive, large), not_equal(x[0], 2.F)));
}

TEST_F(Overloads, OfATemporarySparseTensorShareItsArrays) {
  using Indices = std::vector<index_t>;
  const auto offsets = to_csr(x).row_offsets();
  const auto coords = to_block(x, {1, 3}).block_coords();
  const auto blocks = to_block(x, {1, 3}).blocks();
  const auto block_offsets = to_bsr(x, {3, 1}).row_offsets();
  const auto block_columns = to_bsr(x, {3, 1}).block_columns();
  const auto columns = to_bsr(x, {3, 1}).blocks();
  const Shape& shape = to_coo(x).shape();
  EXPECT_EQ(to_vector(offsets), (Indices{0, 2, 4, 7}));
  EXPECT_EQ(to_vector(coords), (Indices{0, 0, 1, 0, 2, 0}));
  EXPECT_EQ(to_vector(blocks), to_vector(x));
  EXPECT_EQ(to_vector(block_offsets), (Indices{0, 3}));
  EXPECT_EQ(to_vector(block_columns), (Indices{0, 1, 2}));
  EXPECT_EQ(to_vector(columns), to_vector(x.transpose()));
  EXPECT_EQ(shape, x.shape());
}

}  // namespace
}  // namespace ndv::test
