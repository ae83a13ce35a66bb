// Shape, DType and Error.
#include <array>
#include <complex>
#include <cstdint>
#include <list>
#include <stdexcept>

#include "core/support.hpp"

namespace ndv::test {
namespace {

TEST(Shape, IsMadeFromMixedIntegersAndAnyRange) {
  enum Channels { rgb = 3 };
  const Shape shape{std::size_t{1}, std::int8_t{2}, rgb};
  EXPECT_THAT(shape, testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(shape, Shape(std::list<unsigned>{1, 2, 3}));
  EXPECT_EQ(shape, Shape(std::array<std::int64_t, 3>{1, 2, 3}));
  EXPECT_EQ(shape, Shape(counting({4}).slice("1:")));
  EXPECT_EQ(Shape{counting({4})[3]}, Shape{3});
  EXPECT_NE(shape, (Shape{1, 2, 4}));
  EXPECT_NE(shape, (Shape{1, 2, 3, 0}));
  static_assert(Shape{4, 5}[-1] == 5);
  static_assert(!std::convertible_to<decltype("2, 3"), Shape> &&
                !std::convertible_to<std::string, Shape>);
}

TEST(Shape, IsASmallCheckedList) {
  Shape shape;
  EXPECT_TRUE(shape.empty());
  shape.push_back(7);
  shape.push_back(8);
  shape[-1] = -9;
  EXPECT_EQ(shape.rank(), 2);
  EXPECT_EQ(shape.size(), 2U);
  EXPECT_EQ(shape.data()[1], -9);
  EXPECT_EQ(printed(shape), "[7, -9]");
  EXPECT_EQ(printed(Shape()), "[]");
  EXPECT_ERROR(shape[2], axis, "axis 2", "[7, -9]");
  EXPECT_ERROR(std::as_const(shape)[-3], axis, "axis -3", "[7, -9]");
  EXPECT_EQ(Shape(Ints(12, 1)).rank(), max_rank);
  EXPECT_ERROR(Shape(Ints(13, 1)), shape, "at most 12");
}

TEST(DType, HasOnnxNumbers) {
  const Ints numbers{
      static_cast<int>(dtype_of<float>),
      static_cast<int>(dtype_of<std::uint8_t>),
      static_cast<int>(dtype_of<std::int8_t>),
      static_cast<int>(dtype_of<std::uint16_t>),
      static_cast<int>(dtype_of<std::int16_t>),
      static_cast<int>(dtype_of<const std::int32_t>),
      static_cast<int>(dtype_of<long long>),
      static_cast<int>(dtype_of<std::string>),
      static_cast<int>(dtype_of<bool>),
      static_cast<int>(dtype_of<float16>),
      static_cast<int>(dtype_of<double>),
      static_cast<int>(dtype_of<std::uint32_t>),
      static_cast<int>(dtype_of<std::uint64_t>),
      static_cast<int>(dtype_of<std::complex<float>>),
      static_cast<int>(dtype_of<std::complex<double>>),
      static_cast<int>(dtype_of<bfloat16>),
      static_cast<int>(dtype_of<float8_e4m3fn>),
      static_cast<int>(dtype_of<float8_e4m3fnuz>),
      static_cast<int>(dtype_of<float8_e5m2>),
      static_cast<int>(dtype_of<float8_e5m2fnuz>),
  };
  EXPECT_EQ(numbers, elements(counting({21}).slice("1:")));
  static_assert(!Element<void*> && !Element<std::byte>);
}

TEST(DType, HasANameAndAWidth) {
  std::string all;
  for (int number = 0; number <= 27; ++number) {
    const auto dtype = static_cast<DType>(number);
    all += printed(dtype) + (dtype == DType::string ? "" : ":" + printed(dtype_bits(dtype))) + " ";
  }
  EXPECT_EQ(all,
            "undefined:0 float32:32 uint8:8 int8:8 uint16:16 int16:16 int32:32 int64:64 string "
            "boolean:8 float16:16 float64:64 uint32:32 uint64:64 complex64:64 complex128:128 "
            "bfloat16:16 float8_e4m3fn:8 float8_e4m3fnuz:8 float8_e5m2:8 float8_e5m2fnuz:8 uint4:4 "
            "int4:4 float4_e2m1:4 float8_e8m0:8 uint2:2 int2:2 undefined:0 ");
  EXPECT_EQ(dtype_name(static_cast<DType>(-1)), "undefined");
}

TEST(Error, IsARuntimeErrorThatGivesOperationValueAndShape) {
  EXPECT_THAT([] { return counting({1, 10, 12}).flip(3); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::StrEq("flip: axis 3 is out of range for shape [1, 10, 12]")));
}

}  // namespace
}  // namespace ndv::test
