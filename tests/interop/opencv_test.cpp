#include "ndview/interop/opencv.hpp"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Opencv, PutsChannelsLast) {
  cv::Mat image(4, 5, CV_8UC3, cv::Scalar(1, 2, 3));
  const Tensor<std::uint8_t> region = from_opencv(image(cv::Rect(1, 2, 3, 2))).as<std::uint8_t>();
  EXPECT_EQ(region.shape(), (Shape{2, 3, 3}));
  EXPECT_EQ(&region(1, 2, 1), &image.at<cv::Vec3b>(3, 3)[1]);
  EXPECT_EQ(from_opencv(cv::Mat(4, 5, CV_32F)).shape(), (Shape{4, 5}));

  const cv::Mat back = to_opencv(region);
  EXPECT_EQ(back.type(), CV_8UC3);
  EXPECT_FALSE(back.isContinuous());
  EXPECT_EQ(cv::sum(back), cv::Scalar(6, 12, 18));
}

TEST(Opencv, PassesBlobsOfAnyRank) {
  const Tensor<float> x = counting({2, 3, 4, 5});
  const cv::Mat blob = to_opencv(x);
  EXPECT_EQ(blob.dims, 4);
  EXPECT_TRUE(blob.isContinuous());
  EXPECT_EQ(&blob.at<float>(cv::Vec4i(1, 2, 3, 4)), &x(1, 2, 3, 4));
  EXPECT_EQ(from_opencv(blob).strides(), x.strides());
  EXPECT_EQ(to_opencv(x, {.channels_last = true}).type(), CV_32FC(5));
  EXPECT_EQ(to_opencv(x[0], {.channels_last = false}).dims, 3);

  const cv::Mat column = to_opencv(x[0][0].select(1, 2));
  EXPECT_EQ(column.size(), cv::Size(1, 4));
  EXPECT_EQ(column.at<float>(3, 0), 17);
  EXPECT_EQ(*to_opencv(x.at(0, 0, 1, 1)).ptr<float>(), 6);
}

TEST(Opencv, PassesReadOnlyElementsAsAnInput) {
  const Tensor<const float> x = counting({2, 3});
  const cv::Mat input = to_opencv(x, {.as_input = true});
  EXPECT_EQ(input.ptr<float>(), x.data());
  EXPECT_EQ(cv::sum(input)[0], 15);
}

#if CV_VERSION_MAJOR >= 5

TEST(Opencv, PassesScalarsAndVectorsAtTheirOwnRank) {
  const cv::Mat scalar(0, nullptr, CV_32F, cv::Scalar(7));
  EXPECT_EQ(from_opencv(scalar).shape(), Shape{});
  EXPECT_EQ(from_opencv(scalar).as<float>().item(), 7);
  EXPECT_EQ(to_opencv(from_opencv(scalar)).dims, 0);
  EXPECT_EQ(cv::sum(to_opencv(from_opencv(scalar)))[0], 7);

  const cv::Mat vector = to_opencv(counting({5}));
  EXPECT_EQ(vector.dims, 1);
  EXPECT_EQ(vector.at<float>(4), 4);
  EXPECT_EQ(from_opencv(vector).shape(), Shape{5});
  EXPECT_EQ(elements(from_opencv(vector.clone()).as<float>()), elements(counting({5})));
  EXPECT_EQ(from_opencv(to_opencv(zeros<float>({0}))).shape(), Shape{0});
}

TEST(Opencv, RefusesMoreAxesThanAMatHas) {
  const Tensor<float> x = counting({1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3});
  EXPECT_EQ(from_opencv(to_opencv(x[0])).shape(), x[0].shape());
  EXPECT_EQ(from_opencv(to_opencv(x, {.channels_last = true})).shape(), x.shape());
  EXPECT_ERROR(to_opencv(x), shape, "10 axes");
}

#endif

TEST(Opencv, MapsEveryDepth) {
  const std::pair<int, DType> depths[] = {{cv::DataType<std::uint8_t>::depth, DType::uint8},
                                          {cv::DataType<std::int8_t>::depth, DType::int8},
                                          {cv::DataType<std::uint16_t>::depth, DType::uint16},
                                          {cv::DataType<std::int16_t>::depth, DType::int16},
                                          {cv::DataType<int>::depth, DType::int32},
                                          {CV_16F, DType::float16},
#if CV_VERSION_MAJOR >= 5
                                          {CV_16BF, DType::bfloat16},
                                          {cv::DataType<bool>::depth, DType::boolean},
                                          {cv::DataType<std::uint64_t>::depth, DType::uint64},
                                          {cv::DataType<std::int64_t>::depth, DType::int64},
                                          {cv::DataType<std::uint32_t>::depth, DType::uint32},
#endif
                                          {cv::DataType<float>::depth, DType::float32},
                                          {cv::DataType<double>::depth, DType::float64}};
  for (const auto& [depth, dtype] : depths) {
    const AnyTensor x = from_opencv(cv::Mat(2, 3, depth));
    EXPECT_EQ(x.dtype(), dtype);
    EXPECT_TRUE(x.is_contiguous());
    EXPECT_EQ(to_opencv(x).type(), depth);
  }
  EXPECT_ERROR(to_opencv(zeros<float8_e5m2>({2})), unsupported, "float8_e5m2", "cast");
}

TEST(Opencv, KeepsAMatAlive) {
  const cv::Mat mat(2, 2, CV_32S);
  AnyTensor x = from_opencv(mat);
  EXPECT_EQ(mat.u->refcount, 2);
  x = AnyTensor();
  EXPECT_EQ(mat.u->refcount, 1);
}

TEST(Opencv, KeepsATensorAlive) {
  Tensor<float> x = counting({2, 3});
  const BufferWatch buffer(x);
  cv::Mat row = to_opencv(x).row(1);
  row *= 2;
  EXPECT_EQ(x(1, 2), 10);
  x = Tensor<float>();
  EXPECT_TRUE(buffer.is_alive());
  row.create(9, 9, CV_8U);
  EXPECT_FALSE(buffer.is_alive());
}

TEST(Opencv, EitherKeepsEveryAddressOrRefuses) {
  std::mt19937 random(5);
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Tensor<float> x = random_strided(random, 3, true);
    const OpencvOptions options{.channels_last = trial % 2 == 0};
    if (fails([&] { static_cast<void>(to_opencv(x, options)); }, ErrorKind::layout, {"clone"})) {
      ASSERT_FALSE(x.is_contiguous());
      continue;
    }
    ++accepted;
    const cv::Mat mat = to_opencv(x, options);
    ASSERT_EQ(mat.ptr<float>(), x.data());
    ASSERT_EQ(mat.isContinuous(), x.is_contiguous());
    const cv::Mat copy = mat.clone();
    ASSERT_EQ(std::vector(copy.ptr<float>(), copy.ptr<float>() + x.size()), elements(x));
    ASSERT_EQ(elements(from_opencv(mat).as<float>()), elements(x));
  }
  EXPECT_GT(accepted, 100);
}

TEST(Opencv, RefusesWhatAMatCannotExpress) {
  const Tensor<float> x = counting({3, 4});
  EXPECT_ERROR(to_opencv(x.transpose()), layout, "[4, 3]", "[1, 4]", "clone");
  EXPECT_ERROR(to_opencv(x.flip(0)), layout, "[-4, 1]");
  EXPECT_ERROR(to_opencv(counting({3, 2, 2}).permute({1, 2, 0})), layout, "channels");
  EXPECT_ERROR(to_opencv(x.as_const()), read_only, "[3, 4]", "as_input", "clone");
  EXPECT_ERROR(to_opencv(counting({1, 1, CV_CN_MAX + 1})), shape, std::to_string(CV_CN_MAX),
               "channels_last = false");
  EXPECT_ERROR(to_opencv(TensorView(x.data(), {index_t{1} << 31, 0})), overflow, "int sizes");
}

TEST(Opencv, RefusesAStepThatSplitsAnElement) {
  cv::Mat mat(2, 2, CV_32F);
  mat.step[0] = 7;
  EXPECT_ERROR(from_opencv(mat), layout, "7 bytes");
}

TEST(Opencv, PassesEmptyMats) {
  EXPECT_EQ(from_opencv(cv::Mat()).shape(), (Shape{0, 0}));
  EXPECT_EQ(from_opencv(to_opencv(zeros<float>({0, 4}))).shape(), (Shape{0, 4}));
}

TEST(Opencv, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(from_opencv(to_opencv(TensorView(&only, {vast_extent, vast_extent}))).data(), &only);
}

}  // namespace
}  // namespace ndv::test
