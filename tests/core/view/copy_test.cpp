// clone, copy_into and fill.
#include <cstdint>

#include "core/support.hpp"
#include "ndview/ops/cast/cast.hpp"

namespace ndv::test {
namespace {

using Strings = std::vector<std::string>;
using Floats = std::vector<float>;

TEST(Clone, IsContiguousWritableAndApart) {
  const auto t = counting({2, 2});
  const Tensor<int> typed = clone(t.transpose().as_const());
  const AnyTensor untyped = clone(AnyTensor(t).flip(1).as_const());
  fill(t, -1);
  EXPECT_THAT(typed.span(), testing::ElementsAre(0, 2, 1, 3));
  EXPECT_TRUE(holds(untyped.as<int>(), {2, 2}, {1, 0, 3, 2}));
  const Strings words{"a", std::string(40, 'b')};
  EXPECT_TRUE(
      holds(clone(AnyView(TensorView(words)).flip(0)).as<std::string>(), {2}, {words[1], "a"}));
  EXPECT_EQ(clone(TensorView<int>(nullptr, {2, 0})).shape(), (Shape{2, 0}));
}

TEST(Clone, RepacksPackedElements) {
  const std::uint8_t packed[] = {0x21, 0x43};
  const AnyTensor copy = clone(AnyView(packed, DType::uint4, {4}).slice(":0:-1"));
  ASSERT_EQ(copy.size_bytes(), 2);
  EXPECT_TRUE(
      holds(TensorView(static_cast<const std::uint8_t*>(copy.data()), {2}), {2}, {0x34, 0x02}));
}

TEST(Fill, SetsOnlyTheViewsElements) {
  const auto t = counting({2, 3});
  fill(t.slice(":, ::-2"), t[1][2]);
  EXPECT_TRUE(holds(t, {2, 3}, {5, 1, 5, 5, 4, 5}));
  fill(t[0], 1e30);
  fill(t[1][0], {});
  EXPECT_TRUE(holds(t, {2, 3}, {INT32_MAX, INT32_MAX, INT32_MAX, 0, 4, 5}));
  const auto words = empty<std::string>({2});
  fill(words, "ab");
  EXPECT_ERROR(fill(words, 65), dtype, "fill", "text");
  EXPECT_TRUE(holds(words, {2}, {"ab", "ab"}));
}

TEST(CopyInto, RefusesBeforeItWrites) {
  const auto out = zeros<int>({2});
  EXPECT_ERROR(copy_into(out, counting({1, 2})), shape, "copy_into", "[2]", "[1, 2]");
  EXPECT_ERROR(cast_into(out, counting<float>({3})), shape, "cast_into", "[2]", "[3]");
  EXPECT_ERROR(copy_into(out.as_strided({2}, {0}), counting({2})), layout, "one element");
  EXPECT_ERROR(cast_into(out.as_strided({2}, {0}), counting({2})), layout, "one element");
  EXPECT_TRUE(holds(out, {2}, {0, 0}));
}

/// A view of `shape` somewhere in a cube, with its axes in any order, direction and spacing.
TensorView<int> random_window(Dice& dice, const TensorView<int>& cube, const Shape& shape) {
  TensorView<int> window = dice.roll(0, 1) == 0 ? cube : cube.permute(dice.permutation(3));
  for (int axis = 0; axis < 3; ++axis) {
    if (dice.roll(0, 3) == 0) window = window.flip(axis);
    if (dice.roll(0, 3) == 0) window = window.slice_axis(axis, range(dice.roll(0, 1), {}, 2));
    window = window.narrow(axis, dice.roll(0, window.extent(axis) - shape[axis]), shape[axis]);
  }
  return window;
}

TEST(CopyInto, AnyOverlapGivesWhatASeparateBufferWould) {
  Dice dice(2);
  for (int round = 0; round < 3000; ++round) {
    const auto cube = counting({6, 6, 6});
    const Shape shape = dice.shape(3, 1, 3);
    const auto out = random_window(dice, cube, shape);
    const auto in = round % 50 < 2 ? out : random_window(dice, cube, shape);
    // Each element's value is its address.
    Ints expected(cube.data(), cube.data() + cube.size());
    const Ints targets = elements(out);
    const Ints sources = elements(in);
    for (std::size_t i = 0; i < targets.size(); ++i) expected.begin()[targets[i]] = sources[i];
    if (round % 2 == 0) {
      copy_into(out, in);
    } else {
      cast_into(out, in.reinterpret<unsigned>());
    }
    ASSERT_EQ(Ints(cube.data(), cube.data() + cube.size()), expected) << round;
  }
}

}  // namespace
}  // namespace ndv::test
