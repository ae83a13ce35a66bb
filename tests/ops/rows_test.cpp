// The direct path: contiguous rows give what the planned path gives, and are checked as strictly.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

using testing::Each;

/// Small whole numbers, so that many tie and every sum is exact.
template <class T>
Tensor<T> small_numbers(const Shape& shape, Random& random) {
  const auto x = empty<T>(shape);
  for (T& value : x.span()) value = static_cast<T>(between(random, -9, 9));
  return x;
}

/// The same elements with gaps between them, which need a plan.
template <class T>
Tensor<T> spread_out(const Tensor<T>& x) {
  Shape doubled = x.shape();
  doubled.push_back(2);
  const auto spread = zeros<T>(doubled).select(-1, 0);
  copy_into(spread, x);
  return spread;
}

template <class T>
void expect_same(const Tensor<T>& direct, const Tensor<T>& planned) {
  EXPECT_EQ(direct.shape(), planned.shape());
  EXPECT_EQ(direct.strides(), planned.strides());
  EXPECT_EQ(to_vector(direct), to_vector(planned));
}

template <class T>
void compare_paths(const Tensor<T>& x) {
  SCOPED_TRACE(x.shape());
  const auto y = spread_out(x);
  EXPECT_EQ(argmax(x), argmax(y));
  EXPECT_EQ(argmin(x), argmin(y));
  EXPECT_EQ(sum(x), sum(y));
  EXPECT_EQ(amax(x), amax(y));
  expect_same(argmax(x, -1), argmax(y, -1));
  expect_same(sum(x, -1), sum(y, -1));
  expect_same(subtract(3, x), subtract(3, y));
  expect_same(less(x, clone(x.flip(-1))), less(y, y.flip(-1)));

  const auto least = min_with_index(x, -1, {.keepdims = true});
  const auto expected = min_with_index(y, -1, {.keepdims = true});
  expect_same(least.values, expected.values);
  expect_same(least.indices, expected.indices);
  const index_t k = std::min<index_t>(x.extent(-1), 3);
  expect_same(topk(x, k).indices, topk(y, k).indices);
}

TEST(Rows, GiveWhatAPlanGives) {
  Random random(1);
  std::vector<index_t> lengths{255, 256, 257, 511, 512, 513, 2048, 2049, 5000};
  for (index_t length = 1; length <= 70; ++length) lengths.push_back(length);
  for (const index_t n : lengths) {
    for (const Shape& shape :
         {Shape{n}, Shape{1, n}, Shape{1, 1, n}, Shape{20, n}, Shape{21, n}, Shape{2, 3, n}}) {
      if (n > 70 && shape[0] > 2) continue;
      compare_paths(small_numbers<float>(shape, random));
      compare_paths(small_numbers<std::int32_t>(shape, random));
    }
  }
}

TEST(Rows, LastTokenOfASequenceGivesAContiguousResult) {
  Random random(2);
  const auto last = small_numbers<float>({1, 7, 12}, random).narrow(1, 6, 1);
  expect_same(softmax(last), softmax(clone(last)));
  compare_paths(last);
}

TEST(Rows, FirstNanWinsAtEveryPosition) {
  for (index_t length = 1; length <= 40; ++length) {
    for (index_t place = 0; place < length; ++place) {
      const auto x = cast<float>(arange(length));
      x[-1] = x[place] = static_cast<float>(nan);
      EXPECT_EQ(argmax(x), place);
      EXPECT_EQ(argmin(x), place);
    }
  }
}

TEST(Rows, ResultTakesOneAllocationAndStartsOnACacheLine) {
  const auto t = zeros<float>({1, 10, 12});
  Tensor<float> result;
  EXPECT_EQ(allocations_in([&] { result = softmax(t[0][3]); }), 1);
  EXPECT_EQ(allocations_in([&] { result = multiply(t[0][3], 2); }), 1);
  EXPECT_EQ(allocations_in([&] { result = sum(t, 1); }), 1);
  for (index_t size = 1; size < 40; ++size) {
    const auto bytes = empty<std::uint8_t>({size});
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes.data()) % 64, 0U);
    EXPECT_EQ(bytes.owner().get(), bytes.data());
  }
}

TEST(Rows, OutputThatOverlapsGetsWhatASeparateOneWould) {
  const auto ramp = [] { return cast<float>(arange(41)); };
  auto x = ramp();
  multiply_into(x.slice("1:"), x.slice(":40"), 2);
  EXPECT_EQ(to_vector(x.slice("1:")), to_vector(multiply(ramp().slice(":40"), 2)));

  x = ramp();
  add_into(x, x, x[1]);
  EXPECT_EQ(to_vector(x), to_vector(add(ramp(), 1)));

  x = ramp();
  const auto rows = x.slice(":40").reshape({4, 10});
  logsumexp_into(x.slice("10:14"), rows, 1);
  EXPECT_EQ(to_vector(x.slice("10:14")),
            to_vector(logsumexp(ramp().slice(":40").reshape({4, 10}), 1)));

  const auto counts = arange(12);
  argmin_into(counts.slice("4:7"), counts.reshape({3, 4}), 1);
  EXPECT_THAT(to_vector(counts.slice("4:7")), Each(0));

  x = ramp();
  topk_into(x.slice("37:40"), counts.slice(":3"), x, 3);
  EXPECT_THAT(to_vector(x.slice("37:40")), ElementsAre(40, 39, 38));
}

TEST(Rows, TopkOfManyLanesMayBeInPlace) {
  for (const index_t width : {1, 2, 20}) {
    const auto x = cast<float>(mod(multiply(arange(60 * width), 7), 11)).reshape({10, 6, width});
    const auto wanted = topk(x, 6, 1);
    const auto indices = empty<std::int16_t>(x.shape());
    topk_into(x, indices, x, 6, 1);
    EXPECT_TRUE(array_equal(x, wanted.values));
    EXPECT_TRUE(array_equal(cast<index_t>(indices), wanted.indices));
  }
}

TEST(Rows, BadArgumentsAreRefusedAndWriteNothing) {
  const auto row = ones<float>({300});
  const auto out = zeros<float>({300});
  const auto places = zeros<index_t>({300});
  EXPECT_ERROR(softmax_into(out.slice(":299"), row), shape, "[299]", "[300]");
  EXPECT_ERROR(softmax_into(out.unsqueeze(0), row), shape, "[1, 300]", "[300]");
  EXPECT_ERROR(softmax_into(out, row, 1), axis, "axis 1");
  EXPECT_ERROR(softmax_into(out, row, {.temperature = 0}), argument, "temperature");
  EXPECT_ERROR(logsumexp_into(out.slice(":1"), row, 0), shape, "[1]", "[]");
  EXPECT_ERROR(add_into(out, 1.F, row.slice(":1")), shape, "[300]", "[1]");
  EXPECT_ERROR(add_into(out, row[0], 1), shape, "[300]", "[]");
  EXPECT_ERROR(argmax_into(places.slice(":1"), row, 0), shape, "[1]", "[]");
  EXPECT_ERROR(argmax_into(zeros<std::uint8_t>({}), row, 0), overflow, "uint8", "300");
  EXPECT_ERROR(topk_into(out.slice(":2"), zeros<std::int8_t>({2}), row, 2), overflow, "int8");
  EXPECT_ERROR(topk_into(out.slice(":2"), places.slice(":3"), row, 2), shape, "[3]", "[2]");
  EXPECT_ERROR(divide_into(places, arange(300), 0), argument, "division by zero");
  EXPECT_ERROR(argmax(row.slice(":0")), shape, "empty");
  EXPECT_THAT(to_vector(out), Each(0));
  EXPECT_THAT(to_vector(places), Each(0));
}

}  // namespace
}  // namespace ndv::test
