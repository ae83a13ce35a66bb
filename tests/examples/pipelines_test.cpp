// The pipelines' functions, against plain loops and against answers worked out on paper.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "ctc/ctc.hpp"
#include "support/by_hand.hpp"
#include "support/synthetic.hpp"
#include "yolo/yolo.hpp"

namespace examples {
namespace {

using ndv::index_t;
using testing::ElementsAre;
using testing::IsEmpty;

/// Whole numbers below 4, so that most lanes have a tie for the best.
ndv::Tensor<float> tied_noise(const ndv::Shape& shape) {
  return ndv::floor(Noise().tensor(shape, 0, 4));
}

ndv::Letterbox frame_fit() { return {{720, 1280}, {640, 640}}; }

/// Compares with the plain loop, and returns the number of detections.
index_t checked_detections(const ndv::Tensor<float>& x, float threshold, double iou) {
  const auto [boxes, scores, classes] = decode_yolo(x, frame_fit(), threshold, iou);
  std::vector<by_hand::Detection> found;
  found.reserve(scores.span().size());
  for (index_t i = 0; i < scores.size(); ++i)
    found.push_back({{boxes(i, 0), boxes(i, 1), boxes(i, 2), boxes(i, 3)}, scores(i), classes(i)});
  EXPECT_EQ(found, by_hand::decode_yolo(x.data(), x.extent(0) - 4, x.extent(1), threshold, iou));
  return scores.size();
}

TEST(Yolo, AgreesWithThePlainLoop) {
  const auto output = synthetic_detections()[0];
  EXPECT_EQ(checked_detections(output, 0.25F, 0.7), 6);
  EXPECT_EQ(checked_detections(output, 0.25F, 1), 30);
  EXPECT_EQ(checked_detections(output, 1, 0.7), 0);
  EXPECT_GT(checked_detections(tied_noise({9, 101}), 2, 0.3), 0);
}

TEST(Yolo, DropsAScoreAtTheThresholdAndGivesATieToTheFirstClass) {
  const float anchors[] = {10, 160, 4, 6, 0.25F, 0.75F, 0.75F,  //
                           50, 150, 2, 2, 0.5F,  0.25F, 0.5F};
  const auto found = decode_yolo(ndv::TensorView(anchors, {2, 7}).transpose(), frame_fit(), 0.5F);
  EXPECT_THAT(ndv::to_vector(found.boxes), ElementsAre(16, 34, 24, 46));
  EXPECT_THAT(ndv::to_vector(found.scores), ElementsAre(0.75F));
  EXPECT_THAT(ndv::to_vector(found.classes), ElementsAre(1));
}

TEST(Yolo, RefusesAnOutputWithNoClasses) {
  EXPECT_THROW(decode_yolo(ndv::zeros<float>({4, 10}), frame_fit()), ndv::Error);
}

TEST(Segmentation, AgreesWithThePlainLoop) {
  const auto x = tied_noise({5, 7, 33});
  EXPECT_EQ(ndv::to_vector(ndv::resize_argmax<std::uint8_t>(x, {28, 132}, 0)),
            by_hand::label_image(x.data(), 5, 7, 33));
}

std::vector<index_t> decoded_path(const std::vector<index_t>& path, index_t blank) {
  return decode_ctc(ndv::one_hot(ndv::TensorView(path), 4, -1), blank);
}

TEST(Ctc, AgreesWithThePlainLoop) {
  for (const auto& x : {synthetic_speech()[0], synthetic_ctc(80, 6625)[0], tied_noise({200, 5})}) {
    for (const index_t blank : {index_t{0}, x.extent(1) - 1}) {
      const auto tokens = decode_ctc(x, blank);
      EXPECT_FALSE(tokens.empty());
      EXPECT_EQ(tokens, by_hand::decode_ctc(x.data(), x.extent(0), x.extent(1), blank));
    }
  }
}

TEST(Ctc, MergesRepeatsUnlessABlankSeparatesThem) {
  EXPECT_THAT(decoded_path({1, 1, 0, 1, 2, 2, 0, 0, 3}, 0), ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(decoded_path({0, 0, 3, 0, 1, 3}, 3), ElementsAre(0, 0, 1));
}

TEST(Ctc, DecodesSilenceToNothing) {
  EXPECT_THAT(decoded_path({0, 0, 0}, 0), IsEmpty());
  EXPECT_THAT(decoded_path({}, 0), IsEmpty());
}

}  // namespace
}  // namespace examples
