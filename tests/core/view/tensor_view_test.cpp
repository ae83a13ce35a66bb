// Making, asking, indexing, assigning and walking a TensorView.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <type_traits>

#include "core/support.hpp"

namespace ndv::test {
namespace {

using View = TensorView<int>;

template <class Actual, class Expected>
constexpr bool is = std::is_same_v<Actual, Expected>;

static_assert(std::is_trivially_copy_constructible_v<View> &&
              std::is_trivially_destructible_v<View>);
static_assert(std::is_convertible_v<TensorView<int, 2>, TensorView<const int>>);
static_assert(!std::is_constructible_v<View, TensorView<const int>>);
static_assert(!std::is_constructible_v<TensorView<int, 2>, View>);

TEST(Make, FromPointersRangesAndArrays) {
  Ints buffer{0, 1, 2, 3, 4, 5};
  const int array[] = {0, 1, 2, 3};
  static_assert(is<decltype(TensorView(buffer, {6})), View>);
  static_assert(is<decltype(TensorView(array)), TensorView<const int>>);
  EXPECT_TRUE(holds(TensorView(buffer.data(), {2, 3}), {2, 3}, buffer));
  EXPECT_TRUE(holds(TensorView(buffer.data() + 5, {2, 2}, {-3, 0}), {2, 2}, {5, 5, 2, 2}));
  EXPECT_TRUE(holds(TensorView(buffer, {3, 2}, {1, 3}), {3, 2}, {0, 3, 1, 4, 2, 5}));
  EXPECT_TRUE(holds(TensorView(buffer), {6}, buffer));
  EXPECT_TRUE(holds(TensorView(std::span(buffer).last(1), {}), {}, {5}));
  EXPECT_TRUE(holds(TensorView(array, {2, 2}), {2, 2}, {0, 1, 2, 3}));
  EXPECT_TRUE(holds(View(), {0}, {}));
  EXPECT_TRUE(holds(TensorView<int, 2>(), {0, 0}, {}));
  EXPECT_TRUE(holds(View(nullptr, {2, 0})[1], {0}, {}));
}

TEST(Make, RefusesWhatCouldNotBeIndexed) {
  int array[6] = {};
  Ints none;
  int* const data = array;
  constexpr index_t huge = index_t{1} << 62;
  EXPECT_ERROR(View(array, {2, 4}), shape, "[2, 4]", "8", "6");
  EXPECT_ERROR(View(array, {5}), shape, "[5]", "6");
  EXPECT_ERROR(View(none, {2}), shape, "the buffer has 0");
  EXPECT_ERROR(View(array, {2, 3}, {4, 1}), shape, "[4, 1]", "buffer of 6");
  EXPECT_ERROR(View(array, {2}, {-1}), shape, "[-1]");
  EXPECT_ERROR(View(data, {2, -3}), shape, "negative", "[2, -3]");
  EXPECT_ERROR(View(data, {2, 3}, {1}), shape, "differ in rank");
  EXPECT_ERROR(View(data, {huge}), overflow, "overflows");
  EXPECT_ERROR(View(data, {0, huge, huge}), overflow, "overflows");
  EXPECT_ERROR(View(data, {UINT64_MAX}), overflow, "overflows");
  EXPECT_ERROR(View(data, {2}, {huge}), overflow, "strides");
  EXPECT_ERROR(View(data, {2}, {INT64_MIN}), overflow, "strides");
  EXPECT_ERROR(View(nullptr, {}), argument, "null");
  EXPECT_ERROR(View(reinterpret_cast<int*>(reinterpret_cast<char*>(data) + 1), {2}), layout,
               "misaligned");
  EXPECT_ERROR((TensorView<int, 3>(data, {2, 3})), shape, "[2, 3]", "rank 3");
}

TEST(Ask, ForShapeAndSize) {
  const auto tensor = counting({2, 3, 4});
  const View t = tensor;
  EXPECT_EQ(t.dtype(), DType::int32);
  EXPECT_EQ(t.rank(), 3);
  EXPECT_EQ(t.strides(), (Shape{12, 4, 1}));
  EXPECT_EQ((Shape{t.extent(0), t.extent(-1), t.stride(1), t.stride(-3)}), (Shape{2, 4, 4, 12}));
  EXPECT_EQ((Shape{t.size(), t.size_from(1), t.size_from(-1), t.size_from(3), t.size_bytes()}),
            (Shape{24, 12, 4, 1, 96}));
  EXPECT_EQ(std::ranges::size(t), 2U);
  EXPECT_FALSE(t.empty());
  EXPECT_ERROR(t.extent(3), axis, "extent", "axis 3", "[2, 3, 4]");
  EXPECT_ERROR(t.stride(-4), axis, "stride", "axis -4");
  EXPECT_ERROR(t.size_from(4), axis, "size_from");
  static_assert(is<decltype(t[0].shape()), Shape>);
  static_assert(is<decltype(t[0].strides()), Shape>);
}

TEST(Ask, WhetherItIsContiguous) {
  int data[10] = {};
  EXPECT_TRUE(View(&data[0], {1, 5}, {1, 1}).is_contiguous());
  EXPECT_TRUE(View(&data[0], {2, 0, 4}, {7, 7, 7}).is_contiguous());
  EXPECT_TRUE(View(&data[0], {}).is_contiguous());
  EXPECT_FALSE(View(&data[0], {2, 4}, {5, 1}).is_contiguous());
  EXPECT_FALSE(View(&data[4], {5}, {-1}).is_contiguous());
}

TEST(Indexing, DropsLeadingAxes) {
  const auto tensor = counting({2, 3, 4});
  const View t = tensor;
  EXPECT_TRUE(holds(t[1][-3], {4}, {12, 13, 14, 15}));
  EXPECT_TRUE(holds(t.at(-1, 2U), {4}, {20, 21, 22, 23}));
  EXPECT_EQ(t[1][2][3].item(), 23);
  EXPECT_EQ(&t(1, 0, 2), t.data() + 14);
  EXPECT_EQ(t[t[0][0][1]][0][0].item(), 12);
  EXPECT_ERROR(t[2], index, "operator[]", "index 2", "[2, 3, 4]");
  EXPECT_ERROR(t[0][-4], index, "index -4", "[3, 4]");
  EXPECT_ERROR(t[INT64_MIN], index, "out of range");
  EXPECT_ERROR(t[UINT64_MAX], index, "out of range");
  EXPECT_ERROR(t.at(0, 3), index, "at", "index 3", "axis 1");
  EXPECT_ERROR(t[0][0][0][0], index, "too many indices");
  EXPECT_ERROR(t.at(0, 0, 0, -1), index, "too many indices", "[2, 3, 4]");
#ifndef NDEBUG
  EXPECT_ERROR(t(0, 0, 4), index, "operator()", "index 4");
  EXPECT_ERROR(t(0, -1, 0), index, "index -1");
  EXPECT_ERROR(t(0, 0), shape, "rank 2");
#endif
}

TEST(Indexing, ReachesTheLastOfTheMostAxes) {
  const auto t = counting({2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3});
  EXPECT_EQ(t[1][0][0][0][0][0][0][0][0][0][1][2].item(), 11);
  EXPECT_EQ(t.at(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1).item(), 8);
}

TEST(Indexing, AStaticRankEndsInAReference) {
  const auto tensor = counting({2, 3});
  const auto t = tensor.view().with_rank<2>();
  static_assert(is<decltype(t[0]), TensorView<int, 1>> && is<decltype(t[0][0]), int&>);
  static_assert(is<decltype(t.as_const().at(0, 0)), const int&>);
  static_assert(is<decltype(t.transpose().unsqueeze(0)), TensorView<int, 3>>);
  EXPECT_EQ(&t[-1][1], t.data() + 4);
  EXPECT_EQ(t(1, 2), 5);
  EXPECT_EQ(t.select(1, 2).select(0, 0).item(), 2);
  EXPECT_ERROR(t[0][3], index, "index 3", "[3]");
  EXPECT_ERROR(tensor.view().with_rank<3>(), shape, "with_rank", "[2, 3]", "rank 3");
}

TEST(RankZero, StandsForItsElement) {
  const auto t = counting<float>({2, 2});
  const auto label = counting<std::int64_t>({2});
  const std::vector<std::string> names{"O", "PER"};
  const float value = t[1][0];
  EXPECT_EQ(value, 2);
  EXPECT_TRUE(t[1][0] > 0.5F && t[0][1] < t[1][1] && t[0][1] + t[1][0] == t[1][1]);
  EXPECT_EQ(std::exp(t[0][0]), 1);
  EXPECT_EQ(names[static_cast<std::size_t>(label[1])], "PER");
  EXPECT_ERROR(t[0].item(), shape, "item", "[2]");
  EXPECT_ERROR(t > 0.5F, shape, "[2, 2]");
}

TEST(RankZero, OfClassTypesToo) {
  const Tensor<std::string> words({"a", "b"}, {2});
  const std::string first = words[0];
  words[1] += "c";
  EXPECT_TRUE(words[0] == "a" && first != words[1] && words[0] < words[1]);
  EXPECT_EQ(words[0] + words[1], "abc");

  const Tensor<std::complex<float>> roots({{0, 1}}, {1});
  roots[0] *= 2.0F;
  EXPECT_EQ(roots[0] * roots[0], -4.0F);

  const auto halves = zeros<float16>({2});
  halves[0] = float16(1.5);
  halves[1] += halves[0];
  halves[1] *= 2;
  const double widened = halves[1];
  EXPECT_EQ(widened, 3);
  EXPECT_TRUE(halves[0] > 1.0F && halves[0] < halves[1]);
}

TEST(Assign, WritesOneElementThroughAnUnnamedView) {
  const auto a = zeros<int>({2, 2});
  const auto b = counting({2, 2});
  a[0][0] = b[1][1];
  a[0][1] = a[1][0] = 7;
  a[1][0] += b[1][0];
  ++a[1][1];
  EXPECT_TRUE(holds(a, {2, 2}, {3, 7, 9, 1}));
  a.slice(0, 0) = b.slice(0, 1);
  a.select(0, 1).select(0, 1) = 5;
  EXPECT_TRUE(holds(a, {2, 2}, {1, 7, 9, 5}));
}

TEST(Assign, UpdatesAsTheBuiltInOperatorsDo) {
  const auto t = zeros<int>({1});
  // A braced list is evaluated in order.
  const Ints steps{t[0] += 9,  t[0] -= 2, t[0] *= 1.5, t[0] /= 2,  t[0] %= 3,
                   t[0] |= 12, t[0] &= 7, t[0] ^= 3,   t[0] <<= 2, t[0] >>= 1};
  EXPECT_EQ(steps, (Ints{9, 7, 10, 5, 2, 14, 6, 5, 20, 10}));
}

TEST(Assign, RefusesManyElements) {
  const auto a = zeros<int>({2, 2});
  const auto b = counting({2, 2});
  EXPECT_ERROR(a[0] = b[1], shape, "[2]", "copy_into");
  EXPECT_ERROR(a[0][0] = b[1], shape, "[2]", "copy_into");
  EXPECT_ERROR(a[0] = 1, shape, "copy_into");
  EXPECT_ERROR(a[0] += 1, shape, "operator+=", "ndv::operators");
  EXPECT_TRUE(holds(a, {2, 2}, {0, 0, 0, 0}));
}

TEST(Assign, RebindsANamedView) {
  const auto t = counting({2, 2});
  View view = t[0][0];
  view = t[1][1];
  EXPECT_EQ(view.data(), t.data() + 3);
  TensorView<const int> reader;
  reader = t.view().with_rank<2>();
  EXPECT_TRUE(holds(reader, {2, 2}, {0, 1, 2, 3}));
  std::vector<View> views{t[0][0], t[1]};
  views.erase(views.begin());
  EXPECT_TRUE(holds(views[0], {2}, {2, 3}));
  reader = {};
  EXPECT_TRUE(reader.empty());
  reader = t;
  EXPECT_TRUE(holds(reader, {2, 2}, {0, 1, 2, 3}));
}

template <class R>
concept Walkable = std::ranges::random_access_range<R> && std::ranges::sized_range<R> &&
                   std::ranges::common_range<R>;
template <class R>
concept BorrowedWalk = Walkable<R> && std::ranges::view<R> && std::ranges::borrowed_range<R>;
template <class R>
concept OwningWalk = Walkable<R> && !std::ranges::borrowed_range<R>;

static_assert(BorrowedWalk<View> && BorrowedWalk<TensorView<const int, 1>> &&
              BorrowedWalk<AnyView>);
static_assert(BorrowedWalk<decltype(View().flat())> && BorrowedWalk<decltype(View().lanes(0))>);
static_assert(OwningWalk<Tensor<int>> && OwningWalk<AnyTensor> &&
              OwningWalk<decltype(Tensor<int>().flat())>);
static_assert(std::sortable<decltype(View().flat().begin())>);
static_assert(!std::permutable<std::ranges::iterator_t<View>>);

TEST(Walk, TheFirstAxis) {
  const auto t = counting({3, 2});
  Ints seen;
  for (auto row : t.flip(0)) {
    for (int element : row) seen.push_back(element);
  }
  EXPECT_EQ(seen, (Ints{4, 5, 2, 3, 0, 1}));
  for (int& element : t.with_rank<2>()[1]) element = -1;
  for (int& element : t[2]) element *= 2;
  EXPECT_TRUE(holds(t, {3, 2}, {0, 1, -1, -1, 8, 10}));
  EXPECT_EQ(t.begin()->rank(), 1);
  EXPECT_EQ(std::ranges::max_element(t[2]) - t[2].begin(), 1);
  EXPECT_EQ(std::ranges::distance(zeros<int>({3, 0})), 3);
  EXPECT_ERROR(t[0][0].begin(), shape, "no axis");
}

TEST(Walk, Lanes) {
  std::vector<Ints> seen;
  for (auto lane : counting({2, 2, 2}).lanes(-2)) seen.emplace_back(lane.begin(), lane.end());
  EXPECT_EQ(seen, (std::vector<Ints>{{0, 2}, {1, 3}, {4, 6}, {5, 7}}));
  EXPECT_EQ(zeros<int>({2, 0}).lanes(1).size(), 2);
  EXPECT_TRUE(zeros<int>({2, 0}).lanes(0).empty());
  EXPECT_ERROR(counting({2}).lanes(1), axis, "lanes");
}

TEST(Walk, FlatServesAlgorithms) {
  const auto t = counting({2, 3});
  const auto flat = t.view().transpose().flat();
  std::ranges::sort(flat, std::ranges::greater());
  EXPECT_TRUE(holds(t, {2, 3}, {5, 3, 1, 4, 2, 0}));
  auto it = flat.begin();
  EXPECT_EQ((Ints{*it++, *it--, *(2 + it), *(flat.end() - 1), it[3], flat[4]}),
            (Ints{5, 4, 3, 0, 2, 1}));
  EXPECT_TRUE(it < flat.end());
  EXPECT_EQ(flat[-2], 1);
  EXPECT_TRUE(holds(t.lanes(1)[-1], {3}, {4, 2, 0}));
  EXPECT_ERROR(flat[6], index, "6", "[6]");
#if !defined(__clang__) || __clang_major__ >= 16  // Older ones cannot compile libstdc++'s adaptors.
  EXPECT_TRUE(std::ranges::equal(flat | std::views::reverse | std::views::take(2), Ints{0, 1}));
  EXPECT_TRUE(holds((t.view() | std::views::drop(1)).front(), {3}, {4, 2, 0}));
#endif
}

TEST(Walk, SpanAndBytesNeedContiguity) {
  const auto t = counting({2, 3});
  EXPECT_THAT(t[1].span(), testing::ElementsAre(3, 4, 5));
  EXPECT_EQ(static_cast<void*>(t[1].bytes().data()), t.data() + 3);
  EXPECT_EQ(t.bytes().size(), 24U);
  EXPECT_ERROR(t.view().transpose().span(), layout, "span", "[3, 2]", "clone");
  EXPECT_ERROR(t.view().flip(0).bytes(), layout, "bytes", "clone");
}

}  // namespace
}  // namespace ndv::test
