// From a picture to a model's input: normalize_image and Letterbox.
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "ndview/vision.hpp"
#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

template <class T>
void check_normalized(const Shape& shape, Arrangement from, Arrangement to, Random& random) {
  const index_t height = shape[0];
  const index_t width = shape[1];
  const index_t channels = shape[2];
  const Placed<std::uint8_t> pixels(shape, from, random);
  for (index_t i = pixels.view().size(); i-- > 0;) pixels[i] = static_cast<std::uint8_t>(random());
  const auto image = between(random, 0, 1) == 0 ? pixels.view() : pixels.view().flip(-1);
  const double means[] = {0.485, 0.456, 0.406, 0, 1};
  const double deviations[] = {0.229, 0.224, 0.225, 1, -3};
  Placed<T> out({channels, height, width}, to, random);
  const auto normalize = [&] {
    normalize_image_into(out.view(), image, TensorView(+means, {channels}),
                         TensorView(+deviations, {channels}));
  };
  EXPECT_EQ(allocations_in(normalize), 0);
  const auto epsilon = static_cast<double>(std::numeric_limits<T>::epsilon());
  for (index_t i = 0; i < out.view().size(); ++i) {
    const index_t c = i / (height * width);
    const double wanted =
        (image(i / width % height, i % width, c) / 255.0 - means[c]) / deviations[c];
    ASSERT_NEAR(static_cast<double>(out[i]), wanted, epsilon * (std::abs(wanted) + 2))
        << shape << i;
  }
  EXPECT_TRUE(out.gaps_survived());
}

TEST(NormalizeImage, AgreesWithItsFormulaInAnyLayout) {
  Random random(1);
  for (index_t width = 0; width <= 40; ++width) {
    for (index_t channels = 1; channels <= 5; ++channels) {
      const Shape shape{2, width, channels};
      check_normalized<float>(shape, Arrangement::dense, Arrangement::dense, random);
      check_normalized<float>(shape, Arrangement::dense, Arrangement::flipped, random);
    }
    check_normalized<float>({2, width, 3}, Arrangement::scrambled, Arrangement::scrambled, random);
  }
  check_normalized<float16>({3, 700, 3}, Arrangement::dense, Arrangement::dense, random);
}

TEST(NormalizeImage, TakesABatchAndOneNumberForAllChannels) {
  const auto batch = matrix_of<std::uint8_t>({2, 1, 2, 2}, {0, 255, 0, 255, 255, 255, 0, 0});
  const auto x = normalize_image(batch, 0.5, {0.5, 0.25});
  EXPECT_EQ(x.shape(), (Shape{2, 2, 1, 2}));
  EXPECT_THAT(to_vector(x), ElementsAre(-1, -1, 2, 2, 1, -1, 2, -2));
}

TEST(NormalizeImage, MayOverwriteItsMean) {
  const auto out = full({2, 1, 2}, 0.5F);
  normalize_image_into(out, full<std::uint8_t>({1, 2, 2}, 255), out[0][0], 0.25);
  EXPECT_THAT(to_vector(out), ElementsAre(2, 2, 2, 2));
}

TEST(NormalizeImage, DividesBy255Exactly) {
  const auto levels = cast<std::uint8_t>(arange(256));
  const auto x = normalize_image(levels.reshape({1, 256, 1}), 0, 1);
  for (int i = 0; i < 256; ++i) EXPECT_EQ(x(0, 0, i), static_cast<float>(i) / 255) << i;
}

TEST(NormalizeImage, RefusesBadArguments) {
  const auto image = zeros<std::uint8_t>({4, 5, 3});
  EXPECT_ERROR(normalize_image(image[0], 0, 1), shape, "[5, 3]", "unsqueeze(-1)");
  EXPECT_ERROR(normalize_image(image.permute({2, 0, 1}), {0, 0, 0}, 1), shape, "the mean", "[3]");
  EXPECT_ERROR(normalize_image(image, 0, {1, 0, 1}), argument, "the deviation of channel 1");
  EXPECT_ERROR(normalize_image(image, NAN, 1), argument, "the mean", "nan");
  EXPECT_ERROR(normalize_image_into(zeros<float>({4, 5, 3}), image, 0, 1), shape, "[3, 4, 5]");
}

TEST(Letterbox, CentresTheLargestCopyThatFits) {
  const Letterbox wide({720, 1280}, {640, 640});
  EXPECT_EQ(wide.scale(), 0.5);
  EXPECT_THAT(wide.padding(), ElementsAre(140, 0));
  // 427 columns leave 106 to the left, and 107 to the right.
  EXPECT_THAT(Letterbox({300, 200}, {640, 640}).padding(), ElementsAre(0, 106));
  EXPECT_THAT(Letterbox({1, 9000}, {9, 9}).padding(), ElementsAre(4, 0));
}

TEST(Letterbox, WritesTheImageAndItsBordersInEitherLayout) {
  const auto image = cast<std::uint8_t>(arange(6 * 12 * 3).reshape({6, 12, 3}));
  for (const auto& picture : {image, image.swap_axes(0, 1)}) {
    const Letterbox fit({picture.extent(0), picture.extent(1)}, {8, 8});
    const bool is_wide = picture.extent(0) == 6;
    const auto wanted = full<std::uint8_t>({8, 8, 3}, 114);
    resize_into(wanted.narrow(is_wide ? 0 : 1, 2, 4), picture, {.axes = {0, 1}});

    const auto out = empty<std::uint8_t>({8, 8, 3});
    fit.apply_into(out, picture);
    EXPECT_EQ(to_vector(out), to_vector(wanted));
    const auto planes = empty<std::uint8_t>({1, 3, 8, 8});
    fit.apply_into(planes, picture.permute({2, 0, 1}).unsqueeze(0));
    EXPECT_EQ(to_vector(planes), to_vector(wanted.permute({2, 0, 1})));
  }
}

TEST(Letterbox, TakesBoxesBackAndClipsThem) {
  const Letterbox fit({720, 1280}, {640, 640});
  const auto boxes = matrix_of<float>({2, 4}, {10, 150, 20, 160, -5, 100, NAN, 600});
  EXPECT_THAT(to_vector(fit.to_image(boxes)),
              ElementsAre(20, 20, 40, 40, 0, 0, testing::IsNan(), 720));
}

TEST(Letterbox, RefusesBadArgumentsBeforeItWrites) {
  EXPECT_ERROR(Letterbox({720, 1280, 3}, {640, 640}), shape, "[720, 1280, 3]");
  EXPECT_ERROR(Letterbox({720, 1280}, {0, 640}), shape, "[0, 640]");
  const Letterbox fit({2, 4}, {4, 4});
  const auto out = zeros<std::uint8_t>({4, 4, 3});
  const auto image = full<std::uint8_t>({2, 4, 3}, 9);
  EXPECT_ERROR(fit.apply_into(out, image.swap_axes(0, 1)), shape, "[4, 2, 3]");
  EXPECT_ERROR(fit.apply_into(out, image.slice("..., :2")), shape, "[4, 4, 2]");
  EXPECT_ERROR(fit.apply_into(out, image, {.fill = 256}), argument, "256");
  EXPECT_THAT(to_vector(out), testing::Each(0));
}

}  // namespace
}  // namespace ndv::test
