// Resampling in every layout, between guard pages, against a plain loop in double precision.
// peers/vision_cases.py compares the formulas with PyTorch and Pillow.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <vector>

#include "ndview/vision.hpp"
#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

double filter_at(double distance, const ResizeOptions& options) {
  const double x = std::abs(distance);
  if (options.mode == Interpolation::linear) return std::max(1 - x, 0.0);
  const double a = options.antialias ? -0.5 : -0.75;
  if (x < 1) return (a + 2) * x * x * x - (a + 3) * x * x + 1;
  return x < 2 ? a * (x - 1) * (x - 2) * (x - 2) : 0;
}

/// Output `i` of `out`, from `in` samples that lie `step` apart.
double plain_sample(const double* samples, index_t step, index_t in, index_t out, index_t i,
                    const ResizeOptions& options) {
  const auto real = [](index_t n) { return static_cast<double>(n); };
  if (in == out) return samples[i * step];
  if (options.mode == Interpolation::nearest) {
    const float place = static_cast<float>(i) * (static_cast<float>(in) / static_cast<float>(out));
    return samples[std::min(static_cast<index_t>(place), in - 1) * step];
  }
  const double aligned = out > 1 ? real(in - 1) / real(out - 1) : 0;
  const double scale = options.align_corners ? aligned : real(in) / real(out);
  const double half = options.align_corners && !options.antialias ? 0 : 0.5;
  const double centre = scale * (real(i) + half) - half;
  const double width = options.antialias ? std::max(scale, 1.0) : 1;
  double sum = 0;
  double total = 0;
  for (auto j = static_cast<index_t>(centre - 2 * width) - 1; real(j) < centre + 2 * width; ++j) {
    if (options.antialias && (j < 0 || j >= in)) continue;
    const double weight = filter_at((real(j) - centre) / width, options);
    sum += weight * samples[std::clamp<index_t>(j, 0, in - 1) * step];
    total += weight;
  }
  return sum / total;
}

/// `options.axes` are positions. The last of them goes first.
Tensor<double> plainly_resized(Tensor<double> x, const Shape& size, const ResizeOptions& options,
                               bool clips) {
  for (int which = size.rank(); which-- > 0;) {
    const index_t axis = options.axes[which];
    const index_t in = x.extent(axis);
    const index_t out = size[which];
    const index_t step = x.size_from(axis) / in;
    Shape shape = x.shape();
    shape[axis] = out;
    const auto y = empty<double>(shape);
    double* const results = y.data();
    for (index_t i = 0, count = y.size(); i < count; ++i) {
      const double* const samples = x.data() + i / step / out * in * step + i % step;
      const double value = plain_sample(samples, step, in, out, i / step % out, options);
      results[i] = clips ? std::clamp(value, 0.0, 255.0) : value;
    }
    x = y;
  }
  return x;
}

struct ResizeCase {
  Shape shape;
  Shape size;
  ResizeOptions options;
  Arrangement from = Arrangement::dense;
  Arrangement to = Arrangement::dense;

  friend std::ostream& operator<<(std::ostream& text, const ResizeCase& c) {
    return text << c.shape << " to " << c.size << " along " << c.options.axes << ", mode "
                << static_cast<int>(c.options.mode) << c.options.align_corners
                << c.options.antialias << ", arranged " << static_cast<int>(c.from)
                << static_cast<int>(c.to);
  }
};

ResizeOptions random_filter(Random& random, const Shape& axes) {
  if (between(random, 0, 5) == 0) return {.mode = Interpolation::nearest, .axes = axes};
  return {.mode = between(random, 0, 2) == 0 ? Interpolation::cubic : Interpolation::linear,
          .align_corners = between(random, 0, 3) == 0,
          .antialias = between(random, 0, 2) == 0,
          .axes = axes};
}

ResizeCase random_resize_case(Random& random) {
  const index_t height = between(random, 1, 20);
  const index_t width = between(random, 1, 80);
  const index_t channels =
      between(random, 0, 1) == 0 ? between(random, 3, 4) : between(random, 1, 9);
  const Shape size{between(random, 1, 12),
                   between(random, 0, 3) == 0 ? (width + 1) / 2 : between(random, 1, 80)};
  const auto arrangement = [&] { return static_cast<Arrangement>(random() % 5 % 4); };
  const ResizeCase kinds[] = {
      {{channels, height, width}, size, random_filter(random, {1, 2})},
      {{height, width, channels}, size, random_filter(random, {0, 1})},
      {{height, width, channels}, size, random_filter(random, {0, 1})},
      {{2, width, channels, height}, size, random_filter(random, {3, 1})},
      {{channels, width, 2}, {size[1]}, random_filter(random, {between(random, 0, 2)})}};
  ResizeCase chosen = kinds[random() % 5];
  chosen.from = arrangement();
  chosen.to = arrangement();
  return chosen;
}

template <class T>
void fill_levels(const Placed<T>& x, Random& random) {
  for (index_t i = x.view().size(); i-- > 0;) x[i] = static_cast<T>(between(random, 0, 255));
}

/// `tolerance` is in the units of the pixels, which go up to 255.
template <class T>
void check_resize(const ResizeCase& c, double tolerance, Random& random) {
  const Placed<T> x(c.shape, c.from, random);
  fill_levels(x, random);
  const auto wanted = plainly_resized(cast<double>(x.view()), c.size, c.options, sizeof(T) == 1);
  Placed<T> y(wanted.shape(), c.to, random);
  resize_into(y.view(), x.view(), c.options);
  for (index_t i = 0, count = wanted.size(); i < count; ++i)
    ASSERT_NEAR(static_cast<double>(y[i]), wanted.data()[i], tolerance) << c << ", element " << i;
  EXPECT_TRUE(y.gaps_survived()) << c;
}

// Half a level for the rounding, and a tenth for weights of 14 bits.
constexpr double byte_tolerance = 0.6;
constexpr double float_tolerance = 255 * 8 * std::numeric_limits<float>::epsilon();

TEST(Resize, AgreesWithAPlainLoop) {
  Random random(1);
  for (int turn = 0; turn < 150; ++turn) {
    check_resize<std::uint8_t>(random_resize_case(random), byte_tolerance, random);
    check_resize<float>(random_resize_case(random), float_tolerance, random);
  }
  for (int turn = 0; turn < 25; ++turn) {
    check_resize<double>(random_resize_case(random), 1e-10, random);
    // Half of the last place, for a cubic that overshoots 256.
    check_resize<float16>(random_resize_case(random), 0.125 + float_tolerance, random);
    check_resize<bfloat16>(random_resize_case(random), 1 + float_tolerance, random);
  }
}

TEST(Resize, TakesRowsWiderThanItsTilesAndBands) {
  Random random(2);
  for (const bool antialias : {false, true}) {
    const ResizeOptions planar{.antialias = antialias, .axes = {1, 2}};
    const ResizeOptions interleaved{.antialias = antialias, .axes = {0, 1}};
    for (const ResizeCase& c :
         {ResizeCase{{1, 2, 700}, {2, 9001}, planar}, ResizeCase{{1, 1, 16400}, {1, 8200}, planar},
          ResizeCase{{2, 3, 3000}, {1, 7}, planar}, ResizeCase{{2, 90, 3}, {1, 2801}, interleaved},
          ResizeCase{{700, 2, 3}, {2, 2}, interleaved},
          ResizeCase{{1, 2, 4097}, {1, 3}, interleaved}}) {
      check_resize<std::uint8_t>(c, byte_tolerance, random);
      check_resize<float>(c, float_tolerance, random);
    }
  }
}

TEST(Resize, GivesTheSameBytesInAnyLayout) {
  Random random(3);
  for (int turn = 0; turn < 40; ++turn) {
    const Placed<std::uint8_t> x({between(random, 1, 30), between(random, 1, 70), 3},
                                 Arrangement::dense, random);
    fill_levels(x, random);
    const Shape size{between(random, 1, 30), between(random, 1, 70)};
    ResizeOptions options = random_filter(random, {0, 1});
    const auto interleaved = resize(x.view(), size, options);
    EXPECT_EQ(to_vector(resize(x.view().flip(-1), size, options)), to_vector(interleaved.flip(-1)));
    options.axes = {1, 2};
    EXPECT_EQ(to_vector(resize(clone(x.view().permute({2, 0, 1})), size, options)),
              to_vector(interleaved.permute({2, 0, 1})));
  }
}

TEST(Resize, HalvesBytesToTheRoundedMeanOfFour) {
  Random random(5);
  for (index_t width = 1; width <= 40; ++width) {
    for (index_t channels = 1; channels <= 5; ++channels) {
      const auto arrangement = static_cast<Arrangement>(random() % 8 % 5 % 4);
      const Placed<std::uint8_t> x({4, 2 * width, channels}, arrangement, random);
      Placed<std::uint8_t> y({2, width, channels}, arrangement, random);
      fill_levels(x, random);
      resize_into(y.view(), x.view(), {.axes = {0, 1}});
      const auto means =
          plainly_resized(cast<double>(x.view()), {2, width}, {.axes = {0, 1}}, false);
      for (index_t i = 0; i < means.size(); ++i)
        ASSERT_EQ(y[i], std::lround(means.data()[i])) << means.shape() << i;
      EXPECT_TRUE(y.gaps_survived());
    }
  }
}

TEST(Resize, GivesTheValuesWorkedOutOnPaper) {
  const auto x = matrix_of<float>({1, 2}, {0, 12});
  EXPECT_THAT(to_vector(resize(x, {1, 4})), ElementsAre(0, 3, 9, 12));
  EXPECT_THAT(to_vector(resize(x, {1, 5}, {.align_corners = true})), ElementsAre(0, 3, 6, 9, 12));
  EXPECT_THAT(to_vector(resize(Int64s{1, 2}, {3}, {.mode = Interpolation::nearest, .axes = {0}})),
              ElementsAre(1, 1, 2));
  EXPECT_EQ(resize(zeros<float>({0, 2, 2}), {3, 3}).shape(), (Shape{0, 3, 3}));
}

TEST(Resize, MayWriteOverItsInput) {
  const auto x = arange(64.F).reshape({8, 8});
  const auto wanted = resize(x.slice(":4, :4"), {8, 8});
  resize_into(x, x.slice(":4, :4"));
  EXPECT_EQ(to_vector(x), to_vector(wanted));
}

template <class T>
void check_labels(Random& random) {
  ResizeCase c = random_resize_case(random);
  index_t axis = 0;
  while (axis == c.options.axes[0] || axis == c.options.axes[-1]) ++axis;
  if (c.shape.rank() == 4) axis = 2;
  const Placed<T> logits(c.shape, c.from, random);
  fill_levels(logits, random);
  const auto wanted = argmax<std::uint8_t>(resize(logits.view(), c.size, c.options), axis);
  Placed<std::uint8_t> labels(wanted.shape(), c.to, random);
  resize_argmax_into(labels.view(), logits.view(), c.size, axis, c.options);
  ASSERT_EQ(to_vector(labels.view()), to_vector(wanted)) << c;
  EXPECT_TRUE(labels.gaps_survived());
  ASSERT_EQ(to_vector(resize_argmax(logits.view(), c.size, axis, c.options)),
            to_vector(cast<index_t>(wanted)));
}

TEST(ResizeArgmax, IsTheArgmaxOfTheResizedLogits) {
  Random random(4);
  for (int turn = 0; turn < 60; ++turn) {
    check_labels<float>(random);
    check_labels<std::uint8_t>(random);
    check_labels<float16>(random);
  }
}

TEST(ResizeArgmax, RanksNaNHighest) {
  const auto logits = zeros<float>({3, 4, 4});
  fill(logits[0], -1e30F);
  fill(logits[2], 1);
  EXPECT_THAT(to_vector(resize_argmax(logits, {12, 16}, 0)), testing::Each(2));
  fill(logits[1], NAN);
  EXPECT_THAT(to_vector(resize_argmax(logits, {12, 16}, 0)), testing::Each(1));
}

TEST(Resize, RefusesBadArguments) {
  const auto x = zeros<float>({3, 4, 5});
  EXPECT_ERROR(resize(x, {2}), argument, "size [2]", "axes [-2, -1]");
  EXPECT_ERROR(resize(x, {2, 2, 2}, {.axes = {0, 1, 2}}), argument, "both two");
  EXPECT_ERROR(resize(x, {2, 0}), shape, "[2, 0]");
  EXPECT_ERROR(resize(x.slice(":, :0"), {2, 2}), shape, "[3, 0, 5]");
  EXPECT_ERROR(resize(x, {2, 2}, {.axes = {2, -1}}), axis, "repeat");
  EXPECT_ERROR(resize(x, {2, 2}, {.axes = {0, 3}}), axis, "3");
  EXPECT_ERROR(resize(x, {2, 2}, {.mode = Interpolation::nearest, .antialias = true}), argument,
               "not nearest");
  EXPECT_ERROR(resize(cast<int>(x), {2, 2}), dtype, "int32", "Interpolation::nearest");
  EXPECT_ERROR(resize_into(zeros<float>({2, 8, 8}), x), shape, "[3, 8, 8]");
  EXPECT_ERROR(resize_argmax(x, {2, 2}, 1), axis, "holds the classes");
  EXPECT_ERROR(resize_argmax(x.slice(":0"), {2, 2}, 0), shape, "is empty");
  EXPECT_ERROR(resize_argmax<std::uint8_t>(zeros<float>({257, 1, 1}), {2, 2}, 0), overflow, "257");
}

}  // namespace
}  // namespace ndv::test
