#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "ops/support.hpp"

namespace ndv::test {
namespace {

TEST(Unique, ConsecutiveDropsOnlyRepeatsOfTheElementBefore) {
  const Tensor<int> labels(std::vector{4, 4, 0, 0, 4, 1, 1, 1});
  EXPECT_EQ(to_vector(unique_consecutive(labels)), (std::vector{4, 0, 4, 1}));
  EXPECT_EQ(to_vector(unique_consecutive(labels.narrow(0, 0, 1))), std::vector{4});
  EXPECT_EQ(unique_consecutive(labels.narrow(0, 0, 0)).shape(), Shape{0});
}

TEST(Unique, TakesStrings) {
  const Tensor<std::string> tags(std::vector<std::string>{"O", "B", "O"});
  EXPECT_EQ(to_vector(unique(tags)), (std::vector<std::string>{"B", "O"}));
  EXPECT_EQ(to_vector(unique_all(tags, 0).counts), (Int64s{1, 2}));
}

}  // namespace
}  // namespace ndv::test
