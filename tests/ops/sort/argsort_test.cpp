#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <utility>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Argsort, IsStableOnLongLanesAndInPlace) {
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

}  // namespace
}  // namespace ndv::test
