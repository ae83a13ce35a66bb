#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Sort, IsStableOnLongLanesAndInPlace) {
  std::mt19937 random(1);
  for (const index_t length : {65, 1025, 20000}) {
    const auto x = empty<index_t>({length, 2});
    for (index_t& element : x.flat()) element = static_cast<index_t>(random() % 300) - 150;
    const Int64s column = to_vector(x.select(1, 1));
    Int64s order = to_vector(arange(length));
    std::sort(order.begin(), order.end(), [&](index_t a, index_t b) {
      return std::pair(column.data()[a], a) < std::pair(column.data()[b], b);
    });
    const auto narrow = empty<std::int16_t>(x.shape());
    argsort_into(narrow, x, 0);
    EXPECT_EQ(to_vector(cast<index_t>(narrow.select(1, 1))), order);
    sort_into(x, x, 0);
    EXPECT_TRUE(array_equal(x.select(1, 1), take(TensorView(column), order, 0)));
  }
  EXPECT_EQ(to_vector(sort(arange(3), {.descending = true})), (Int64s{2, 1, 0}));
  EXPECT_ERROR(sort(arange(3), 1), axis, "sort", "axis 1", "[3]");
}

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

TEST(Percentile, RefusesWhatHasNoAnswer) {
  EXPECT_EQ(median(arange(4)), 1.5);
  EXPECT_EQ(median(full({2}, 3e38f)), 3e38f);
  EXPECT_ERROR(median(zeros<float>({2, 0}), 1), shape, "median", "[2, 0]");
  EXPECT_ERROR(percentile(arange(4), 101), argument, "q = 101");
  EXPECT_ERROR(percentile(arange(4), NAN), argument, "nan");
}

TEST(Percentile, PercentileNeverFallsAndStaysBetweenItsNeighbours) {
  for (const double low : {0.1, -7.3, 1e308, 5e-324, -1.7e308}) {
    for (const double high : {std::nextafter(low, INFINITY), 1.7e308}) {
      double previous = low;
      for (int q = 0; q <= 400; ++q) {
        const double next = percentile(row_of<double>({low, high}), q / 4.0);
        ASSERT_TRUE(next >= previous && next <= high) << low << ' ' << high << ' ' << q;
        previous = next;
      }
      EXPECT_EQ(previous, high);
    }
  }
}

}  // namespace
}  // namespace ndv::test
