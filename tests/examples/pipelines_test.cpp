// The pipelines' functions, against plain loops and against answers worked out on paper.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include "ctc/ctc.hpp"
#include "sampling/sampling.hpp"
#include "segmentation/segmentation.hpp"
#include "support/by_hand.hpp"
#include "support/synthetic.hpp"
#include "yolo/yolo.hpp"

namespace examples {
namespace {

using ndv::index_t;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

constexpr float masked = -std::numeric_limits<float>::infinity();

/// Whole numbers below 4, so that most lanes have a tie for the best.
ndv::Tensor<float> tied_noise(const ndv::Shape& shape) {
  return ndv::floor(Noise().tensor(shape, 0, 4));
}

/// Compares with the plain loop, and returns the number of candidates.
index_t checked_candidates(const ndv::Tensor<float>& x, float threshold) {
  const auto [boxes, scores, classes] = decode_yolo(x, threshold);
  const auto expected = by_hand::decode_yolo(x.data(), x.extent(0) - 4, x.extent(1), threshold);
  EXPECT_EQ(boxes.shape(), (ndv::Shape{scores.size(), 4}));
  EXPECT_EQ(ndv::to_vector(boxes), expected.boxes);
  EXPECT_EQ(ndv::to_vector(scores), expected.scores);
  EXPECT_EQ(ndv::to_vector(classes), expected.classes);
  return scores.size();
}

TEST(Yolo, AgreesWithThePlainLoop) {
  const auto output = synthetic_detections()[0];
  EXPECT_EQ(checked_candidates(output, 0.25F), 30);
  EXPECT_EQ(checked_candidates(output, 1), 0);
  EXPECT_EQ(checked_candidates(output, -1), 8400);
  EXPECT_GT(checked_candidates(tied_noise({9, 101}), 2), 0);
  EXPECT_GT(checked_candidates(tied_noise({5, 33}), 2), 0);
}

TEST(Yolo, DropsAScoreAtTheThresholdAndGivesATieToTheFirstClass) {
  const float anchors[] = {10, 20, 4, 6, 0.25F, 0.75F, 0.75F,  //
                           50, 50, 2, 2, 0.5F,  0.25F, 0.5F};
  const auto found = decode_yolo(ndv::TensorView(anchors, {2, 7}).transpose(), 0.5F);
  EXPECT_THAT(ndv::to_vector(found.boxes), ElementsAre(8, 17, 12, 23));
  EXPECT_THAT(ndv::to_vector(found.scores), ElementsAre(0.75F));
  EXPECT_THAT(ndv::to_vector(found.classes), ElementsAre(1));
}

TEST(Yolo, RefusesAnOutputWithNoClasses) {
  EXPECT_THROW(decode_yolo(ndv::zeros<float>({4, 10}), 0.25F), ndv::Error);
}

TEST(Segmentation, AgreesWithThePlainLoop) {
  for (const auto& x : {synthetic_scene()[0], tied_noise({5, 7, 33}), tied_noise({1, 2, 3}),
                        Noise().tensor({256, 40, 50}, -1, 1)}) {
    const auto labels = label_image(x);
    EXPECT_EQ(labels.shape(), x[0].shape());
    EXPECT_EQ(ndv::to_vector(labels), by_hand::label_image(x.data(), x.extent(0), x.size_from(1)));
  }
}

TEST(Segmentation, PassesOverMaskedClasses) {
  const float logits[] = {masked, masked, 1, -9, masked, 2, -9, masked, 3};
  EXPECT_THAT(ndv::to_vector(label_image(ndv::TensorView(logits, {3, 1, 3}))),
              ElementsAre(1, 0, 2));
}

TEST(Segmentation, RefusesMoreClassesThanAByteHolds) {
  EXPECT_THROW(label_image(ndv::zeros<float>({257, 2, 2})), ndv::Error);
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

/// The share of 2,000 draws that each token gets.
std::map<index_t, double> shares(const std::vector<float>& logits, const Sampling& settings) {
  constexpr int draws = 2000;
  std::mt19937 engine(1);
  std::map<index_t, double> result;
  for (int i = 0; i < draws; ++i) {
    result[sample_token(ndv::TensorView(logits), settings, engine)] += 1.0 / draws;
  }
  return result;
}

/// Within four standard deviations, for any share of that many draws.
auto drawn(index_t token, double share) { return Pair(token, DoubleNear(share, 0.045)); }

TEST(SampleToken, DrawsWhatThePlainLoopDraws) {
  const auto x = ndv::clone(synthetic_next_token().slice("0, 0, :5000"));
  for (const Sampling& settings : {Sampling{}, Sampling{1.5, 400, 0.9}, Sampling{3, 10, 1},
                                   Sampling{0.8, 1, 0.95}, Sampling{1, 9999, 0.5}}) {
    by_hand::Sampler sampler(settings.temperature, settings.top_k, settings.top_p);
    for (unsigned seed = 0; seed < 30; ++seed) {
      std::mt19937 ours(seed);
      std::mt19937 theirs(seed);
      ASSERT_EQ(sample_token(x, settings, ours), sampler.sample(x.data(), x.size(), theirs));
    }
  }
}

TEST(SampleToken, AppliesTemperatureThenTopKThenTopP) {
  const std::vector logits{std::log(0.1F), std::log(0.4F), std::log(0.2F), std::log(0.3F)};
  EXPECT_THAT(shares(logits, {1, 50, 1}),
              ElementsAre(drawn(0, 0.1), drawn(1, 0.4), drawn(2, 0.2), drawn(3, 0.3)));
  // Two tokens hold 0.7 of the whole, but 7/9 of the best three, and 25/30 once squared.
  EXPECT_THAT(shares(logits, {1, 4, 0.75}), ElementsAre(Key(1), Key(2), Key(3)));
  EXPECT_THAT(shares(logits, {1, 3, 0.75}), ElementsAre(drawn(1, 4.0 / 7), drawn(3, 3.0 / 7)));
  EXPECT_THAT(shares(logits, {0.5, 4, 0.75}), ElementsAre(drawn(1, 0.64), drawn(3, 0.36)));
  EXPECT_THAT(shares(logits, {1, 4, 0}), ElementsAre(Key(1)));
}

TEST(SampleToken, KeepsTheFirstOfEqualTokens) {
  EXPECT_THAT(shares({0, 5, 5, 5}, {1, 2, 1}), ElementsAre(drawn(1, 0.5), drawn(2, 0.5)));
}

TEST(SampleToken, NeverDrawsAMaskedToken) {
  EXPECT_THAT(shares({masked, -80, masked, -80}, {1, 50, 1}),
              ElementsAre(drawn(1, 0.5), drawn(3, 0.5)));
  EXPECT_THROW(shares({masked, masked}, {}), ndv::Error);
}

TEST(SampleToken, RefusesSettingsThatLeaveNothingToDraw) {
  EXPECT_THROW(shares({1, 2}, {.temperature = 0}), ndv::Error);
  EXPECT_THROW(shares({1, 2}, {.top_k = 0}), ndv::Error);
  EXPECT_THROW(shares({1, 2}, {.top_p = -1}), ndv::Error);
}

}  // namespace
}  // namespace examples
