#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Nonzero, FindsEachPositionAtEveryLength) {
  for_each_layout([](const Shape& shape, Arrangement arrangement, Random& random) {
    const Placed<bool> x(shape, arrangement, random);
    std::vector<index_t> expected;
    for (index_t i = 0; i < x.view().size(); ++i) {
      x[i] = between(random, 0, 2) == 0;
      if (x[i]) expected.push_back(i);
    }
    ASSERT_EQ(to_vector(flatnonzero(x.view())), expected);
  });
}

TEST(Take, ChecksEveryIndexFirst) {
  const auto x = matrix_of<int>({3}, {5, 6, 7});
  EXPECT_EQ(to_vector(take(x, {-1, 0}, 0)), (std::vector{7, 5}));
  EXPECT_ERROR(take_into(x, x, matrix_of<int>({3}, {1, 1, -4}), 0), index, "-4", "[3]");
  take_into(x, x, matrix_of<int>({3}, {2, 1, 0}), 0);
  EXPECT_EQ(to_vector(x), (std::vector{7, 6, 5}));
  EXPECT_ERROR(take_along_axis(x, zeros<int>({1, 1}), 0), shape, "[1, 1]", "[3]");
  EXPECT_EQ(unravel_index(7, {3, 5}), (Shape{1, 2}));
  EXPECT_ERROR(unravel_index(15, {3, 5}), index, "15", "[3, 5]");
}

TEST(Take, AcceptsContainersAndBracedLists) {
  const auto x = matrix_of<int>({2, 2}, {5, 6, 7, 8});
  const std::vector<unsigned> ids{1, 0};
  EXPECT_EQ(to_vector(take(x, ids, 1)), (std::vector{6, 5, 8, 7}));
  EXPECT_EQ(to_vector(take(x.transpose(), {1, -1})), (std::vector{7, 8}));
  take_into(x, x, {1, 0}, 0);
  put(x, ids, 0);
  put(x, {-1}, 9);
  EXPECT_EQ(to_vector(x), (std::vector{0, 0, 5, 9}));
  EXPECT_ERROR(put(x, {0, 4}, 1), index, "put", "4");
}

TEST(Scatter, WritesNothingUnlessEveryIndexIsInRange) {
  const auto x = arange(4);
  EXPECT_ERROR(put(x, row_of({0, 4}), 9), index, "put", "index 4", "[4]");
  EXPECT_ERROR(put(x, full<std::uint64_t>({1}, UINT64_MAX), 9), index, "put");
  EXPECT_ERROR(put(x, row_of({0, 1, 2}), row_of({8, 9})), shape, "[2]", "3 places");
  EXPECT_ERROR(put_along_axis(x, row_of({0, -5}), 9, 0), index, "index -5");
  EXPECT_ERROR(put_along_axis(x, x.unsqueeze(0), 9, 0), shape, "[1, 4]");
  EXPECT_ERROR(put_along_axis(x, x, row_of({8, 9}), 0), shape, "[2]", "[4]");
  EXPECT_ERROR(place(x, ones<bool>({3}), 9), shape, "place", "[3]");
  EXPECT_ERROR(put_where(x, ones<bool>({2, 4}), 9), shape, "put_where", "[2, 4]");
  EXPECT_ERROR(put_where(x, cast<bool>(x), 0.5), argument, "0.5");
  EXPECT_EQ(to_vector(x), (Int64s{0, 1, 2, 3}));

  EXPECT_ERROR(one_hot(x, 9, 5), axis, "one_hot", "axis 5");
  EXPECT_ERROR(trace(zeros<int>({2, 2}), 0, 1, -1), axis, "trace", "same axis");
  EXPECT_ERROR(one_hot(x, 3), index, "one_hot", "index 3");
  EXPECT_ERROR(gather_nd(x, row_of({4})), index, "gather_nd", "index 4", "[4]");
  EXPECT_ERROR(gather_nd(x, row_of({0, 0})), shape, "[2]", "[4]");
  EXPECT_ERROR(gather_nd(x, x[0]), shape, "[]");
  EXPECT_ERROR(sequence_mask(x.unsqueeze(0), row_of({5})), index, "length 5", "[1, 4]");
  EXPECT_ERROR(sequence_mask(x.unsqueeze(0), row_of({1, 1})), shape, "lengths", "[2]");
}

TEST(Scatter, ReadsOverlappingArgumentsFirstAndKeepsTheLastWrite) {
  const auto x = row_of({1, 2, 3, 0});
  put(x, x, x.flip(0));
  EXPECT_EQ(to_vector(x), (Int64s{1, 0, 3, 2}));
  put_along_axis(x, x, x.flip(0), 0);
  EXPECT_EQ(to_vector(x), (Int64s{3, 2, 1, 0}));
  put_where(x, cast<bool>(x), x.flip(0));
  EXPECT_EQ(to_vector(x), (Int64s{0, 1, 2, 0}));
  put_along_axis(x, row_of({3, 3}), row_of({8, 9}), 0);
  EXPECT_EQ(x(3), 9);
}

TEST(ShortRows, AreCopiedCastTakenAndChosenAtEveryWidth) {
  for (index_t width = 1; width <= 9; ++width) {
    const index_t rows = 1500;
    const auto padded = arange<std::uint8_t>(rows * (width + 1)).reshape({rows, width + 1});
    const auto labels = mod(arange(rows), 7);
    const auto is_set = greater(labels, 2).unsqueeze(1);
    for (const auto& x : {padded.narrow(1, 0, width), padded.narrow(1, 1, width).flip(1)}) {
      const auto copied = clone(x);
      const auto widened = cast<float>(x);
      const auto taken = take(x, labels, 0);
      const auto chosen = where(is_set, x, 0);
      const auto sums = add(x, x.select(0, 3));
      for (index_t i = 0; i < rows * width; ++i) {
        const index_t row = i / width;
        const index_t c = i % width;
        ASSERT_EQ(copied(row, c), x(row, c));
        ASSERT_EQ(widened(row, c), x(row, c));
        ASSERT_EQ(taken(row, c), x(row % 7, c));
        ASSERT_EQ(chosen(row, c), row % 7 > 2 ? x(row, c) : 0);
        ASSERT_EQ(sums(row, c), (x(row, c) + x(3, c)) % 256);
      }
    }
  }
}

TEST(Take, FindsOneBadIndexAmongMany) {
  for (const index_t at : {0, 63, 64, 200, 299}) {
    const auto indices = zeros<std::int8_t>({300});
    indices(at) = -2;
    EXPECT_EQ(take(arange(1000), indices)(at), 998);
    indices(at) = 5;
    EXPECT_ERROR(take(arange(5), indices), index, "index 5");
  }
}

}  // namespace
}  // namespace ndv::test
