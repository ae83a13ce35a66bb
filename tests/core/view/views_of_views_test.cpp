// Views of views: NumPy's answers, and random chains against a model that copies every element.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/support.hpp"

namespace ndv::test {
namespace {

TEST(Slice, BothSpellingsFollowNumPy) {
  const auto t = counting({2, 3, 4});
  const Ints expected{19, 18, 17, 16};
  EXPECT_TRUE(holds(t.slice(1, range(1, -1), newaxis, range({}, {}, -1)), {1, 1, 4}, expected));
  EXPECT_TRUE(holds(t.slice(" +1 , 1 : -1,None, ::-1,"), {1, 1, 4}, expected));
  EXPECT_TRUE(holds(t.slice(range(), ellipsis, -1), {2, 3}, {3, 7, 11, 15, 19, 23}));
  EXPECT_TRUE(holds(t.slice("..., 0, 1, 2, newaxis"), {1}, {6}));
  EXPECT_TRUE(holds(t.slice("0, 0, -99999999999999999999:99999999999999999999:3"), {2}, {0, 3}));
  EXPECT_TRUE(holds(t.slice(0, 0, range(INT64_MAX, INT64_MIN, INT64_MIN)), {1}, {3}));
  EXPECT_TRUE(holds(t.slice("5:"), {0, 3, 4}, {}));
}

TEST(Slice, ReadsTheLowestIntegerExactly) {
  const auto longest = zeros<std::uint8_t>({}).broadcast_to({PTRDIFF_MAX});
  EXPECT_ERROR(longest.slice("-9223372036854775808"), index, "-9223372036854775808");
  EXPECT_EQ(longest.slice(":-9223372036854775808:-1").shape(), longest.shape());
}

TEST(Slice, OfATemporaryViewStaysValid) {
  const auto t = counting({2, 3});
  const auto kept = t.view().transpose().slice("1:")[1];
  EXPECT_TRUE(holds(kept, {2}, {2, 5}));
}

TEST(Slice, RefusesWhatNumPyRefuses) {
  const auto t = counting({2, 3});
  EXPECT_ERROR(t.slice(0, 3), index, "slice", "index 3", "axis 1", "[2, 3]");
  EXPECT_ERROR(t.slice(":, :, :"), index, "too many indices");
  EXPECT_ERROR(t.slice("::0"), argument, "step is 0");
  EXPECT_ERROR(t.slice(ellipsis, ellipsis), argument, "one ellipsis");
  EXPECT_ERROR(counting(Ints(12, 1)).slice(newaxis), shape, "13 axes");
  for (const char* text : {"a", ",", "0,,1", "0 1", "1.5", "-", "-:", "1:2:3:4", "..", "[0]"}) {
    EXPECT_ERROR(t.slice(text), argument, "at position", text);
  }
  std::string many;
  while (many.size() < 100) many += "0,";
  EXPECT_ERROR(t.slice(many), argument, "fewer items");
}

TEST(Reshape, WorksOutOneExtentAndNeverCopies) {
  const auto t = counting({3, 3});
  EXPECT_EQ(t.reshape({1, -1, 3}).shape(), (Shape{1, 3, 3}));
  EXPECT_EQ(zeros<int>({0, 4}).reshape({2, -1}).shape(), (Shape{2, 0}));
  EXPECT_TRUE(holds(t[1][1].flatten(), {1}, {4}));
  EXPECT_ERROR(t.slice(":, :2").flatten(), layout, "flatten", "clone");
  EXPECT_ERROR(t.reshape({2, 4}), shape, "[3, 3]", "[2, 4]");
  EXPECT_ERROR(t.reshape({2, -1}), shape, "[2, -1]");
  EXPECT_ERROR(t.reshape({-1, -1}), shape, "one -1");
  EXPECT_ERROR(zeros<int>({0}).reshape({0, -1}), shape, "[0, -1]");
}

TEST(ViewsOfViews, RefuseBadArguments) {
  const auto t = counting({2, 3});
  EXPECT_ERROR(t.select(1, 3), index, "select", "index 3", "[2, 3]");
  EXPECT_ERROR(t.slice_axis(2, range()), axis, "slice_axis");
  EXPECT_ERROR(t.narrow(1, 2, 2), index, "narrow", "[2, 3]");
  EXPECT_ERROR(t.narrow(1, -4, 1), index, "narrow");
  EXPECT_ERROR(t.narrow(1, 0, -1), index, "narrow");
  EXPECT_ERROR(t.permute({0, -2}), axis, "permute", "[0, -2]");
  EXPECT_ERROR(t.permute({0, 1, 1}), axis, "once");
  EXPECT_ERROR(t.swap_axes(0, 2), axis, "swap_axes");
  EXPECT_ERROR(t.squeeze(0), shape, "squeeze");
  EXPECT_ERROR(t.unsqueeze(3), axis, "unsqueeze");
  EXPECT_ERROR(counting(Ints(12, 1)).unsqueeze(0), shape, "12 axes");
  EXPECT_ERROR(t.broadcast_to({3}), shape, "[2, 3]", "[3]");
  EXPECT_ERROR(t.broadcast_to({4, 3}), shape, "broadcast_to");
  EXPECT_ERROR(t.broadcast_to({-1, 2, 3}), shape, "negative");
  EXPECT_ERROR(t.diagonal(0, 1, -1), axis, "twice");
}

TEST(ViewsOfViews, Squeeze) {
  const auto t = counting({1, 2, 1});
  EXPECT_TRUE(holds(t.squeeze(), {2}, {0, 1}));
  EXPECT_TRUE(holds(t.squeeze(-1), {1, 2}, {0, 1}));
}

TEST(ViewsOfViews, AsStridedStaysInsideTheMemory) {
  const auto t = counting({8}).slice("1:6");
  EXPECT_TRUE(holds(t.as_strided({2, 3}, {2, 1}), {2, 3}, {1, 2, 3, 3, 4, 5}));
  EXPECT_TRUE(holds(t.flip(0).as_strided({2}, {4}, -4), {2}, {1, 5}));
  EXPECT_ERROR(t.as_strided({2, 3}, {2, 1}, 1), index, "as_strided", "[5]");
  EXPECT_ERROR(t.as_strided({2}, {-1}), index, "leaves");
  EXPECT_ERROR(t.as_strided({}, {}, INT64_MIN), index, "leaves");
  EXPECT_ERROR(t.slice(":0").as_strided({}, {}), index, "leaves");
}

TEST(ViewsOfViews, ReinterpretResizesTheLastAxis) {
  const Tensor<float> one({1.0F}, {});
  EXPECT_EQ(one.reinterpret<int>().item(), 0x3F800000);
  static_assert(std::is_same_v<decltype(one.as_const().reinterpret<int>()), Tensor<const int>>);

  const auto t = counting({3, 2});
  const auto bytes = t.slice("::-2").reinterpret<std::uint8_t>();
  EXPECT_EQ(bytes.shape(), (Shape{2, 8}));
  EXPECT_TRUE(holds(bytes.reinterpret<int>(), {2, 2}, {4, 5, 0, 1}));
  EXPECT_ERROR(bytes.slice(":, 1:5").reinterpret<int>(), layout, "misaligned");
  EXPECT_ERROR(bytes.slice(":, :6").reinterpret<int>(), layout, "[2, 6]");
  EXPECT_ERROR(t.transpose().reinterpret<std::uint8_t>(), layout, "contiguous last axis");
  EXPECT_ERROR(one.reinterpret<std::uint8_t>(), layout, "reinterpret");
}

/// A tensor with no strides: its elements in row-major order.
struct Model {
  Shape shape;
  Ints values;

  /// The tensor whose element at `index` is this one's at `source(index)`.
  [[nodiscard]] Model gather(const Shape& to, const std::function<Shape(Shape)>& source) const {
    Model result{to, {}};
    const index_t size = std::accumulate(to.begin(), to.end(), index_t{1}, std::multiplies());
    for (index_t position = 0; position < size; ++position) {
      Shape index = to;
      index_t rest = position;
      for (int axis = to.rank() - 1; axis >= 0; rest /= to[axis--]) index[axis] = rest % to[axis];
      const Shape from = source(index);
      index_t at = 0;
      for (int axis = 0; axis < shape.rank(); ++axis) at = at * shape[axis] + from[axis];
      result.values.push_back(values.at(static_cast<std::size_t>(at)));
    }
    return result;
  }

  [[nodiscard]] Model take(index_t axis, const std::vector<index_t>& positions) const {
    Shape to = shape;
    to[axis] = std::ssize(positions);
    return gather(to, [&](Shape index) {
      index[axis] = positions[static_cast<std::size_t>(index[axis])];
      return index;
    });
  }

  [[nodiscard]] Model permute(const Shape& axes) const {
    Shape to;
    for (const index_t axis : axes) to.push_back(shape[axis]);
    return gather(to, [&](const Shape& index) {
      Shape from = index;
      for (int axis = 0; axis < axes.rank(); ++axis) from[axes[axis]] = index[axis];
      return from;
    });
  }
};

Shape spliced(const Shape& shape, index_t at, index_t removed, const Shape& inserted) {
  std::vector<index_t> entries(shape.begin(), shape.begin() + at);
  entries.insert(entries.end(), inserted.begin(), inserted.end());
  entries.insert(entries.end(), shape.begin() + at + removed, shape.end());
  return entries;
}

/// A view and its model, changed together at random. Each element's value is its address.
class Chain {
 public:
  explicit Chain(Dice& dice)
      : dice_(dice),
        view_(counting(dice.shape(dice.roll(0, 4), dice.roll(0, 9) == 0 ? 0 : 1, 4))),
        model_{view_.shape(), elements(view_)} {}

  void step() {
    static constexpr std::array steps{
        &Chain::unsqueeze, &Chain::reshape, &Chain::broadcast, &Chain::permute,   &Chain::slice,
        &Chain::narrow,    &Chain::flip,    &Chain::select,    &Chain::swap_axes, &Chain::diagonal};
    // The later steps need one axis, and the last two need two.
    const index_t last = rank() == 0 ? 3 : rank() == 1 ? 7 : 9;
    (this->*steps.at(static_cast<std::size_t>(dice_.roll(0, last))))();
  }

  void check() {
    ASSERT_TRUE(holds(view_, model_.shape, model_.values));
    const auto flat = view_.flat();
    ASSERT_EQ(Ints(flat.begin(), flat.end()), model_.values);
    ASSERT_EQ(elements(clone(view_)), model_.values);
    const auto is_gap = [](int a, int b) { return b != a + 1; };
    ASSERT_EQ(view_.is_contiguous(),
              std::ranges::adjacent_find(model_.values, is_gap) == model_.values.end());
    auto it = flat.end();
    for (int jump = 0; jump < 4 && flat.size() > 1; ++jump) {
      const auto to = static_cast<std::ptrdiff_t>(dice_.roll(0, flat.size() - 2));
      it += to - (it - flat.begin());
      ASSERT_EQ(*it, model_.values.begin()[to]);
      ASSERT_EQ(*++it, model_.values.begin()[to + 1]);
    }
  }

 private:
  [[nodiscard]] int rank() const { return model_.shape.rank(); }
  index_t any_axis() { return dice_.roll(0, rank() - 1); }
  index_t either_sign(index_t position, index_t count) {
    return position - dice_.roll(0, 1) * count;
  }

  void unsqueeze() {
    const index_t axis = dice_.roll(0, rank());
    view_ = view_.unsqueeze(either_sign(axis, rank() + 1));
    model_.shape = spliced(model_.shape, axis, 0, {1});
  }

  /// It must succeed exactly when some strides reach the elements.
  void reshape() {
    Shape shape;
    index_t left = view_.size();
    for (int tries = 0; tries < 3; ++tries) {
      const index_t extent = dice_.roll(1, 4);
      if (left % extent != 0) continue;
      shape.push_back(extent);
      left /= extent;
    }
    shape.push_back(left);
    if (has_strides(shape)) {
      view_ = view_.reshape(spliced(shape, shape.rank() - 1, 1, {-1}));
      model_.shape = shape;
    } else {
      EXPECT_ERROR(view_.reshape(shape), layout, "clone");
    }
  }

  [[nodiscard]] bool has_strides(const Shape& shape) const {
    const int* const values = model_.values.data();
    index_t unit = view_.size();
    for (const index_t extent : shape) {
      if (unit == 0) break;
      unit /= extent;
      for (index_t at = unit; at < view_.size(); ++at) {
        if (at / unit % extent != 0 && values[at] - values[at - unit] != values[unit] - values[0]) {
          return false;
        }
      }
    }
    return true;
  }

  void broadcast() {
    Shape shape = spliced(model_.shape, 0, 0, {dice_.roll(1, 2)});
    for (index_t& extent : shape) extent = extent == 1 ? dice_.roll(1, 2) : extent;
    view_ = view_.broadcast_to(shape);
    model_ = model_.gather(shape, [&](const Shape& index) {
      Shape from;
      for (int axis = 0; axis < rank(); ++axis) {
        from.push_back(index[axis + 1] % model_.shape[axis]);
      }
      return from;
    });
  }

  void permute() {
    Shape axes = dice_.permutation(rank());
    const bool reverses = dice_.roll(0, 2) == 0;
    if (reverses) std::ranges::sort(axes, std::ranges::greater());
    view_ = reverses ? view_.transpose() : view_.permute(axes);
    model_ = model_.permute(axes);
  }

  /// Python's rule: from the first position that is not before `start`, while before `stop`.
  void slice() {
    const index_t axis = any_axis();
    const index_t extent = model_.shape[axis];
    const index_t step = dice_.roll(1, 3) * (dice_.roll(0, 1) == 0 ? 1 : -1);
    const auto bound = [&] {
      return dice_.roll(0, 2) == 0 ? std::optional(dice_.roll(-6, 6)) : std::nullopt;
    };
    const std::optional<index_t> start = bound();
    const std::optional<index_t> stop = bound();
    const auto is_before = [&](index_t position, index_t limit) {
      return (position - (limit < 0 ? limit + extent : limit)) * step < 0;
    };
    std::vector<index_t> positions;
    for (index_t i = 0, passed = 0; i < extent; ++i) {
      const index_t position = step > 0 ? i : extent - 1 - i;
      if ((start && is_before(position, *start)) || (stop && !is_before(position, *stop))) continue;
      if (passed++ % step == 0) positions.push_back(position);
    }
    std::string text = "...," + (start ? printed(*start) : "") + ":" +
                       (stop ? printed(*stop) : "") + ":" + printed(step);
    for (index_t after = axis + 1; after < rank(); ++after) text += ",:";
    view_ = start && stop ? view_.slice_axis(axis, range(*start, *stop, step)) : view_.slice(text);
    model_ = model_.take(axis, positions);
  }

  void narrow() {
    const index_t axis = any_axis();
    const index_t start = dice_.roll(0, model_.shape[axis] / 2);
    std::vector<index_t> positions(
        static_cast<std::size_t>(dice_.roll(start, model_.shape[axis] - start)));
    std::iota(positions.begin(), positions.end(), start);
    view_ = view_.narrow(axis, either_sign(start, model_.shape[axis]), positions.size());
    model_ = model_.take(axis, positions);
  }

  void flip() {
    const index_t axis = any_axis();
    std::vector<index_t> positions(static_cast<std::size_t>(model_.shape[axis]));
    std::iota(positions.rbegin(), positions.rend(), 0);
    view_ = view_.flip(either_sign(axis, rank()));
    model_ = model_.take(axis, positions);
  }

  void select() {
    const index_t axis = any_axis();
    if (model_.shape[axis] == 0) return;
    const index_t position = dice_.roll(0, model_.shape[axis] - 1);
    view_ = view_.select(axis, either_sign(position, model_.shape[axis]));
    model_ = {spliced(model_.shape, axis, 1, {}), model_.take(axis, {position}).values};
  }

  void swap_axes() {
    const Shape pair = dice_.permutation(rank());
    Shape axes = counting({rank()});
    std::swap(axes[pair[0]], axes[pair[1]]);
    view_ = view_.swap_axes(pair[0], either_sign(pair[1], rank()));
    model_ = model_.permute(axes);
  }

  void diagonal() {
    // The other axes in order, and then the two.
    Shape axes = dice_.permutation(rank());
    std::sort(axes.begin(), axes.end() - 2);
    const index_t offset = dice_.roll(-2, 2);
    view_ = view_.diagonal(offset, axes[-2], axes[-1]);
    model_ = model_.permute(axes);
    std::vector<Shape> cells;
    for (index_t row = 0; row < model_.shape[-2]; ++row) {
      if (row + offset >= 0 && row + offset < model_.shape[-1]) {
        cells.push_back({row, row + offset});
      }
    }
    model_ = model_.gather(
        spliced(model_.shape, rank() - 2, 2, {cells.size()}), [&](const Shape& index) {
          return spliced(index, rank() - 2, 1, cells[static_cast<std::size_t>(index[-1])]);
        });
  }

  Dice& dice_;
  Tensor<const int> view_;
  Model model_;
};

TEST(ViewsOfViews, RandomChainsMatchTheModel) {
  Dice dice(1);
  for (int round = 0; round < 1500 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Chain chain(dice);
    for (int step = 0; step < 5; ++step) {
      chain.step();
      ASSERT_NO_FATAL_FAILURE(chain.check());
    }
  }
}

}  // namespace
}  // namespace ndv::test
