#include <gtest/gtest.h>

#include <vector>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(TopP, KeepsTheFewestThatReachTheShare) {
  const auto x = matrix_of<float>({5}, {0.125F, 0.5F, 0, 0.25F, 0.125F});
  EXPECT_EQ(to_vector(top_p(x, 0.75).indices), (std::vector<index_t>{1, 3}));
  EXPECT_EQ(to_vector(top_p(x, 0.76).indices), (std::vector<index_t>{1, 3, 0}));
  EXPECT_EQ(top_p(x, 1).indices.size(), 4);
  EXPECT_ERROR(top_p(x, 1.5), argument, "1.5");
  EXPECT_ERROR(top_p(subtract(x, 0.1), 0.5), argument, "softmax");
}

TEST(TopP, AMaskedRowHasAnEmptyNucleus) {
  const auto logits = row_of<float>({-infinite, -infinite, 0, 9}).reshape({2, 2});
  const auto probabilities = softmax(logits, {.masked_rows_to_zero = true});
  EXPECT_THAT(to_vector(top_p(probabilities, 0.9).indices), ElementsAre(-1, 1));
  EXPECT_EQ(top_p(probabilities[0], 0.9).indices.shape(), Shape{0});
  EXPECT_EQ(top_p(zeros<float>({2, 0}), 0.9).indices.shape(), Shape({2, 0}));
}

}  // namespace
}  // namespace ndv::test
