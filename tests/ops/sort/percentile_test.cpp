#include <gtest/gtest.h>

#include <cmath>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Percentile, RefusesWhatHasNoAnswer) {
  EXPECT_EQ(median(arange(4)), 1.5);
  EXPECT_EQ(median(full({2}, 3e38f)), 3e38f);
  EXPECT_ERROR(median(zeros<float>({2, 0}), 1), shape, "median", "[2, 0]");
  EXPECT_ERROR(percentile(arange(4), 101), argument, "q = 101");
  EXPECT_ERROR(percentile(arange(4), NAN), argument, "nan");
}

TEST(Percentile, AWholeRankIsThatElement) {
  const auto x = arange<double>(101);
  fill(x.slice("8:"), INFINITY);
  EXPECT_EQ(percentile(x, 7), 7);
}

TEST(Percentile, NeverFallsAndStaysBetweenItsNeighbours) {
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
