// Literals, containers as operands, and the functions that copy only if they must.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Literal, TakesItsShapeFromTheNestingAndItsTypeFromTheEntries) {
  const Tensor<float> row = tensor({.5F, .25F});
  const Tensor<int> cube = tensor({{{1}, {2}}, {{3}, {4}}});
  const Tensor<std::string> words = tensor({{"a", "b"}});
  const Tensor<bool> flags = tensor(std::vector<bool>{true, false});
  const Tensor<double> nested = tensor(std::list<std::array<double, 2>>{{1, 2}, {3, 4}, {5, 6}});
  EXPECT_THAT(to_vector(row), ElementsAre(.5F, .25F));
  EXPECT_EQ(cube.shape(), (Shape{2, 2, 1}));
  EXPECT_THAT(to_vector(cube), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(words(0, 1), "b");
  EXPECT_THAT(to_vector(flags), ElementsAre(true, false));
  EXPECT_EQ(nested(2, 0), 5);
  EXPECT_EQ(tensor(2.5).shape(), Shape());
  EXPECT_EQ(tensor({7}).shape(), Shape{1});
  EXPECT_THAT(to_vector(tensor({row[1], row[0]})), ElementsAre(.25F, .5F));
}

TEST(Literal, ConvertsEachEntryToANamedType) {
  const std::size_t n = 3;
  const auto mixed = tensor<float16>({{1, 0.5}, {n, tensor(4)}});
  EXPECT_THAT(to_vector(mixed), ElementsAre(1.F, .5F, 3.F, 4.F));
  EXPECT_EQ(tensor<float>({{1}, {2}}).shape(), (Shape{2, 1}));
  EXPECT_EQ(tensor<float>({{{{{1, 2}}}}}).shape(), (Shape{1, 1, 1, 1, 2}));
  EXPECT_EQ(tensor<float>({}).shape(), Shape{0});
  EXPECT_EQ(tensor<float>({{}, {}}).shape(), (Shape{2, 0}));
  EXPECT_THAT(to_vector(tensor<float>(std::vector{1, 2})), ElementsAre(1, 2));
  EXPECT_ERROR(tensor<std::uint8_t>({1, 300}), argument, "tensor", "300");
}

TEST(Literal, RefusesRaggedLists) {
  EXPECT_ERROR(tensor({{1, 2}, {3}}), shape, "[2, 2]", "axis 1", "pad_sequence");
  EXPECT_ERROR(tensor<int>({{1}, {2, 3}}), shape, "[2, 1]");
  EXPECT_ERROR(tensor<int>({1, {2, 3}}), shape, "[2]");
  EXPECT_ERROR(tensor<int>({{1, 2}, 3}), shape, "[2, 2]");
  EXPECT_ERROR(tensor<int>({{}, {1}}), shape, "[2, 0]");
  EXPECT_ERROR(tensor({arange(2), arange(2)}), shape, "tensor", "[2]", "stack");
}

TEST(BracedList, TakesTheTypeOfTheArrayBesideIt) {
  const auto boxes = full({2, 4}, 0.5F);
  const int w = 640;
  const index_t h = 480;
  EXPECT_THAT(to_vector(multiply(boxes, {w, h, w, h})[1]), ElementsAre(320, 240, 320, 240));
  EXPECT_THAT(to_vector(subtract({1, 2, 3, boxes[0][0]}, boxes[0])), ElementsAre(.5, 1.5, 2.5, 0));
  EXPECT_THAT(to_vector(clip(boxes[0], {0, 1, 0, 0}, {1, 1, .25, 1})), ElementsAre(.5, 1, .25, .5));
  EXPECT_THAT(to_vector(where({true, false}, {7, 8}, boxes[0].narrow(0, 0, 2))),
              ElementsAre(7, .5));
  EXPECT_EQ(allocations_in([&] { add_into(boxes, boxes, {1, 2, 3, 4}); }), 0);
  EXPECT_TRUE(array_equal(boxes[1], {1.5, 2.5, 3.5, 4.5}));
  EXPECT_TRUE(array_equal(arange(17), {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}));
  EXPECT_TRUE(array_equal(tensor({UINT64_MAX}), {UINT64_MAX}));
  EXPECT_TRUE(
      array_equal(dequantize(tensor<std::int8_t>({{2, 2}}), {.5, 2}), tensor({{1.F, 4.F}})));
  EXPECT_ERROR(multiply(arange(2), {1, 0.5}), argument, "multiply", "0.5");
  EXPECT_ERROR(clip(boxes[0][0], {}, 2), argument, "clip", "minimum or maximum");
  EXPECT_ERROR(multiply(boxes, {w, h}), shape, "[2, 4]", "[2]");
}

TEST(Container, IsAnOperandOfRankOne) {
  const std::vector<float> v{3, 1, 2};
  const float plain[] = {1, 1, 0};
  const auto t = tensor(v);
  EXPECT_TRUE(array_equal(add(v, plain), {4, 2, 2}));
  EXPECT_TRUE(array_equal(softmax(v), softmax(t)));
  EXPECT_TRUE(array_equal(exp(std::span(v)), exp(t)));
  EXPECT_TRUE(array_equal(normalize(v), normalize(t)));
  EXPECT_EQ(argmin(v), 1);
  EXPECT_EQ(sum(v), 6);
  EXPECT_EQ(median(v), 2);
  EXPECT_EQ(prod(Shape{2, 3}), 6);
  EXPECT_EQ(vecdot(v, plain).item(), 4);
  EXPECT_EQ(searchsorted(std::array{1., 2., 4.}, 3), 2);
  EXPECT_TRUE(array_equal(topk(v, 2).indices, {0, 2}));
  EXPECT_TRUE(array_equal(argsort(v), {1, 2, 0}));
  EXPECT_TRUE(array_equal(cumsum(v), {3, 4, 6}));
  EXPECT_TRUE(array_equal(cast<int>(v), {3, 1, 2}));
  EXPECT_TRUE(array_equal(compress(plain, v), {3, 1}));
  EXPECT_TRUE(array_equal(unique(plain), {0, 1}));
  EXPECT_TRUE(array_equal(repeat(v, {0, 2, 1}), {1, 1, 2}));
  EXPECT_TRUE(array_equal(concatenate({v, v}), tile(v, 2)));
  EXPECT_TRUE(array_equal(stack({v, v}), tensor({v, v})));
  EXPECT_TRUE(array_equal(masked_softmax(plain, {true, true, false}), {.5, .5, 0}));
  EXPECT_TRUE(array_equal(
      elementwise([](float a, int b) { return a > static_cast<float>(b); }, v, std::array{2, 2, 2}),
      {1, 0, 0}));
  copy_into(t, plain);
  add_at(t, {2, 2, -3}, {1, 2, 4});
  EXPECT_TRUE(array_equal(t, {5, 1, 3}));
}

TEST(Asarray, SharesBorrowsOrCopies) {
  const auto x = tensor({{1.F, 2.F}, {3.F, 4.F}});
  const std::vector<float> v{1, 2};
  EXPECT_EQ(asarray<float>(x.transpose()).owner(), x.owner());
  EXPECT_EQ(asarray<float>(AnyTensor(x).as_const()).owner(), x.owner());
  EXPECT_EQ(asarray<float>(AnyView(x)).data(), x.data());
  EXPECT_EQ(asarray<float>(v).data(), v.data());
  EXPECT_EQ(contiguous(x).owner(), x.owner());
  EXPECT_EQ(ravel(x[1]).data(), &x(1, 0));
  EXPECT_EQ(ravel(AnyTensor(x)).owner(), x.owner());
  EXPECT_TRUE(contiguous(x.transpose()).is_contiguous());
  // A temporary container would not outlive the result.
  EXPECT_NE(asarray<float>(std::vector<float>(v)).owner(), nullptr);
  EXPECT_NE(ravel(std::vector<float>(v)).owner(), nullptr);
}

TEST(PadSequence, TakesContainersAndLists) {
  const auto [ids, mask] =
      pad_sequence(std::vector<std::vector<index_t>>{{101, 7, 102}, {}, {101}});
  EXPECT_THAT(to_vector(ids), ElementsAre(101, 7, 102, 0, 0, 0, 101, 0, 0));
  EXPECT_TRUE(array_equal(sum(mask, 1), {3, 0, 1}));
  EXPECT_THAT(to_vector(pad_sequence({{1, 2}, {3}}, 9).values), ElementsAre(1, 2, 3, 9));
  EXPECT_ERROR(pad_sequence({zeros<int>({2, 3}), zeros<int>({2, 4})}), shape, "[2, 3]", "[2, 4]");
  EXPECT_ERROR(pad_sequence({tensor(1)}), shape, "first axis");
  EXPECT_ERROR(pad_sequence(std::vector<Tensor<int>>()), argument, "empty");
}

TEST(Windows, AreReadOnlyViews) {
  const auto x = arange(5);
  const Tensor<const index_t> windows = sliding_window(x, 2, 0, INT64_MAX);
  EXPECT_EQ(windows.owner(), x.owner());
  EXPECT_EQ(windows.shape(), (Shape{1, 2}));
  EXPECT_TRUE(sliding_window(AnyView(x), 2, 0).is_read_only());
  EXPECT_ERROR(sliding_window(x, 6, 0), argument, "[5]", "size 6");
  EXPECT_ERROR(sliding_window(x, 2, 0, 0), argument, "step 0");
}

TEST(Linspace, ReachesBothEndsOfTheWidestRange) {
  EXPECT_TRUE(array_equal(linspace(-1e308, 1e308, 3), {-1e308, 0, 1e308}));
  EXPECT_TRUE(array_equal(linspace<int>(0, 10, 4), {0, 3, 6, 10}));
  EXPECT_TRUE(array_equal(linspace(0, 1, 3), {0, 0.5, 1}));
}

TEST(Bincount, RefusesWhatItCannotCount) {
  EXPECT_TRUE(array_equal(bincount({2, 0, 2}, 4), {1, 0, 2, 0}));
  EXPECT_ERROR(bincount({1, 2, 3, 4, -5}), argument, "-5", "[5]");
  EXPECT_ERROR(bincount(tensor({UINT64_MAX})), overflow, "bincount");
}

}  // namespace
}  // namespace ndv::test
