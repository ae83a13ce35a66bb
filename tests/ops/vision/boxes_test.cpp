// Boxes, against plain loops and against answers worked out on paper.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "ndview/vision.hpp"
#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// Small whole coordinates, so that areas are exact and many boxes overlap.
template <class T>
void fill_boxes(const Placed<T>& boxes, Random& random) {
  for (index_t i = 0; i < boxes.view().size(); ++i) {
    const index_t low = i % 4 < 2 ? 0 : static_cast<index_t>(boxes[i - 2]);
    boxes[i] = static_cast<T>(low + between(random, 1, 24));
  }
}

template <class T>
auto plain_iou(const Placed<T>& a, index_t i, const Placed<T>& b, index_t j) {
  using F = decltype(+T());
  F shared = 1;
  F a_area = 1;
  F b_area = 1;
  for (int xy = 0; xy < 2; ++xy) {
    const F lows[] = {a[4 * i + xy], b[4 * j + xy]};
    const F highs[] = {a[4 * i + xy + 2], b[4 * j + xy + 2]};
    shared *= std::max<F>(std::min(highs[0], highs[1]) - std::max(lows[0], lows[1]), 0);
    a_area *= highs[0] - lows[0];
    b_area *= highs[1] - lows[1];
  }
  return shared / (a_area + b_area - shared);
}

template <class T>
void check_overlaps(index_t count, Arrangement arrangement, Random& random) {
  const Placed<T> boxes({count, 4}, arrangement, random);
  const Placed<T> others({3, 4}, arrangement, random);
  fill_boxes(boxes, random);
  fill_boxes(others, random);
  Placed<T> overlaps({3, count}, arrangement, random);
  box_iou_into(overlaps.view(), others.view(), boxes.view());
  for (index_t i = 0; i < 3 * count; ++i)
    ASSERT_EQ(overlaps[i], static_cast<T>(plain_iou(others, i / count, boxes, i % count)));
  EXPECT_TRUE(overlaps.gaps_survived());

  const Placed<T> scores({count}, arrangement, random);
  const Placed<std::int16_t> classes({count}, arrangement, random);
  fill_small(scores, random);
  fill_small(classes, random);
  Int64s order(static_cast<std::size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](index_t i) { return std::pair(-static_cast<double>(scores[i]), i); });
  const double iou = static_cast<double>(between(random, 0, 10)) / 10;
  const index_t most = between(random, 0, 2 * count);
  for (const bool by_class : {false, true}) {
    Int64s wanted;
    for (const index_t i : order) {
      const auto suppresses = [&](index_t j) {
        return (!by_class || classes[i] == classes[j]) && plain_iou(boxes, i, boxes, j) > iou;
      };
      if (std::ssize(wanted) < most && std::ranges::none_of(wanted, suppresses))
        wanted.push_back(i);
    }
    const NmsOptions options{.max_count = static_cast<std::size_t>(most)};
    ASSERT_EQ(
        to_vector(by_class ? batched_nms(boxes.view(), scores.view(), classes.view(), iou, options)
                           : nms(boxes.view(), scores.view(), iou, options)),
        wanted);
  }
}

TEST(Boxes, OverlapAsInAPlainLoop) {
  Random random(1);
  for (index_t count = 0; count < 400; count += 1 + (count / 35 * 9)) {
    check_overlaps<float>(count, Arrangement::dense, random);
    check_overlaps<float>(count, Arrangement::scrambled, random);
    check_overlaps<double>(count, Arrangement::flipped, random);
    check_overlaps<float16>(count, Arrangement::padded, random);
  }
}

TEST(Boxes, OfNoAreaOrNotFiniteAreKeptAndSuppressNothing) {
  const auto boxes = matrix_of<float>({6, 4}, {0, 0, 4,        4,  //
                                               1, 1, 1,        3,  // a line
                                               3, 3, 1,        1,  // inside out
                                               0, 0, NAN,      4,  //
                                               0, 0, infinite, 4,  //
                                               0, 0, 4,        2});
  const auto overlaps = box_iou(boxes, boxes);
  const auto nan = testing::IsNan();
  EXPECT_THAT(to_vector(overlaps[0]), ElementsAre(1, 0, 0, nan, nan, 0.5));
  EXPECT_THAT(to_vector(overlaps[1]), ElementsAre(0, 0, 0, nan, nan, 0));
  EXPECT_THAT(to_vector(overlaps[2]), ElementsAre(0, 0, 0, nan, nan, 0));
  EXPECT_THAT(to_vector(overlaps[3]), testing::Each(nan));
  EXPECT_THAT(to_vector(nms(boxes, arange(6.F), 0)), ElementsAre(5, 4, 3, 2, 1));
  EXPECT_THAT(to_vector(nms(boxes, zeros<float>({6}), 0)), ElementsAre(0, 1, 2, 3, 4));
}

TEST(Nms, SuppressesOnlyAboveTheThresholdAndRanksNaNHighest) {
  const auto boxes = matrix_of<float>({2, 4}, {0, 0, 4, 4, 0, 0, 4, 2});
  EXPECT_THAT(to_vector(nms(boxes, std::vector{1.F, 2.F}, 0.5)), ElementsAre(1, 0));
  EXPECT_THAT(to_vector(nms(boxes, std::vector{1.F, 2.F}, std::nextafter(0.5, 0))), ElementsAre(1));
  EXPECT_THAT(to_vector(nms(boxes, std::vector{infinite, NAN}, 0.4)), ElementsAre(1));
  EXPECT_THAT(to_vector(batched_nms(boxes, std::vector{1, 1}, Int64s{INT64_MIN, 0}, 0.4)),
              ElementsAre(0, 1));
}

TEST(BoxConvert, GoesBetweenAnyTwoFormats) {
  const std::pair<BoxFormat, std::vector<float>> forms[] = {{BoxFormat::xyxy, {1, 2, 5, 8}},
                                                            {BoxFormat::xywh, {1, 2, 4, 6}},
                                                            {BoxFormat::cxcywh, {3, 5, 4, 6}}};
  Random random(1);
  for (const auto& [from, given] : forms) {
    for (const auto& [to, wanted] : forms) {
      EXPECT_EQ(to_vector(box_convert(given, from, to)), wanted);
      Placed<float> boxes({2, 3, 4}, Arrangement::scrambled, random);
      copy_into(boxes.view(), TensorView(given).broadcast_to({2, 3, 4}));
      box_convert_into(boxes.view(), boxes.view(), from, to);
      for (index_t i = 0; i < 24; ++i) EXPECT_EQ(boxes[i], wanted.data()[i % 4]);
      EXPECT_TRUE(boxes.gaps_survived());
    }
  }
  EXPECT_EQ(box_convert(zeros<float>({0, 4}), BoxFormat::xywh, BoxFormat::xyxy).shape(),
            (Shape{0, 4}));
}

TEST(Boxes, RefuseBadArguments) {
  const auto boxes = zeros<float>({3, 4});
  const auto scores = zeros<float>({3});
  EXPECT_ERROR(box_convert(boxes.transpose(), BoxFormat::xywh, BoxFormat::xyxy), shape, "[4, 3]");
  EXPECT_ERROR(box_iou(boxes, boxes.transpose()), shape, "[4, 3]", "transpose");
  EXPECT_ERROR(box_iou_into(boxes, boxes, boxes), shape, "[3, 3]");
  EXPECT_ERROR(nms(boxes.unsqueeze(0), scores, 0.5), shape, "[1, 3, 4]");
  EXPECT_ERROR(nms(boxes, scores.slice("1:"), 0.5), shape, "scores", "[2]");
  EXPECT_ERROR(batched_nms(boxes, scores, Int64s{1}, 0.5), shape, "classes", "[1]");
  EXPECT_ERROR(nms(boxes, scores, 45), argument, "iou = 45");
  EXPECT_ERROR(nms(boxes, scores, NAN), argument, "iou = nan");
  EXPECT_ERROR(nms(boxes, scores, 0.5, {.max_count = -1}), argument, "max_count = -1");
}

}  // namespace
}  // namespace ndv::test
