// A program of its own, because it measures the peak memory of the whole process.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cstdint>

#include "ndview/sparse/ops/argmax.hpp"

namespace {

long peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

TEST(SparseScale, ArgmaxOfAMillionSquaredNeedsUnderAGigabyte) {
  constexpr std::int64_t side = 1'000'000;
  constexpr std::int64_t count = 10 * side;
  constexpr std::int64_t step = 7919;
  // Ten wrapped diagonals, in scrambled order. The last diagonal is the largest.
  const ndv::Tensor<std::int64_t> indices = ndv::empty<std::int64_t>({count, 2});
  const ndv::Tensor<float> values = ndv::empty<float>({count});
  std::int64_t* next = indices.data();
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t entry = i * 1'000'003 % count;
    const std::int64_t diagonal = entry / side;
    *next++ = entry % side;
    *next++ = (entry + diagonal * step) % side;
    values.data()[i] = static_cast<float>(diagonal - 4);
  }
  const ndv::CooView s({side, side}, indices, values);

  const long before = peak_megabytes();
  const ndv::Tensor<std::int64_t> columns = ndv::argmax(s, 1);
  const ndv::Tensor<std::int64_t> rows = ndv::argmax(s, 0);
  const long extra = peak_megabytes() - before;
  RecordProperty("extra_megabytes", static_cast<int>(extra));
  EXPECT_LT(extra, 1000);
  for (std::int64_t row = 0; row < side; ++row) {
    const std::int64_t column = (row + 9 * step) % side;
    ASSERT_EQ(columns.data()[row], column);
    ASSERT_EQ(rows.data()[column], row);
  }
}

}  // namespace
