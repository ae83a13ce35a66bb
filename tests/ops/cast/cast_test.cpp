#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>

#include "core/support.hpp"
#include "ndview/ops/cast/cast.hpp"

namespace ndv::test {
namespace {

using Strings = std::vector<std::string>;
using Floats = std::vector<float>;

template <class To, class From>
std::vector<To> cast_all(const std::vector<From>& values) {
  return elements(cast<To>(TensorView(values)));
}

TEST(Cast, WidensOverItsOwnInput) {
  const auto out = zeros<int>({4});
  const auto bytes = out.reinterpret<std::uint8_t>().slice(":4");
  copy_into(bytes, counting<std::uint8_t>({4}));
  cast_into(out, bytes);
  EXPECT_TRUE(holds(out, {4}, {0, 1, 2, 3}));
  fill(bytes, 0x21);
  cast_into(out, AnyView(bytes.data(), DType::uint4, {4}));
  EXPECT_TRUE(holds(out, {4}, {1, 2, 1, 2}));
}

TEST(Cast, FloatToIntegerTruncatesAndSaturates) {
  const Floats values{1.9F, -1.9F, NAN, INFINITY, -INFINITY, 0x1p31F, 0x1.fffffep30F};
  EXPECT_EQ(cast_all<int>(values), (Ints{1, -1, 0, INT32_MAX, INT32_MIN, INT32_MAX, 2147483520}));
  EXPECT_THAT(cast_all<std::uint8_t>(values), testing::ElementsAre(1, 0, 0, 255, 0, 255, 255));
  EXPECT_THAT(cast_all<std::int64_t>(std::vector{0x1p63, -0x1p63, 0x1.fffffffffffffp62}),
              testing::ElementsAre(INT64_MAX, INT64_MIN, INT64_MAX - 1023));
  EXPECT_THAT(cast_all<std::uint64_t>(std::vector{0x1p64, 0x1p63}),
              testing::ElementsAre(UINT64_MAX, std::uint64_t{1} << 63));
}

TEST(Cast, OtherwiseFollowsOnnx) {
  EXPECT_THAT(cast_all<std::int8_t>(Ints{200, -129}), testing::ElementsAre(-56, 127));
  EXPECT_EQ(cast_all<bool>(Floats{-0.0F, 0.1F, NAN}), (std::vector{false, true, true}));
  EXPECT_EQ(cast_all<float>(std::vector{1e300, 0.1}), (Floats{INFINITY, 0.1F}));
  EXPECT_EQ(cast_all<float>(cast_all<float16>(Ints{2049, 70000})), (Floats{2048, INFINITY}));
  EXPECT_EQ(cast_all<float>(cast_all<float8_e4m3fn>(Floats{-1e6F, 17})), (Floats{-448, 16}));
  EXPECT_EQ(cast_all<std::complex<double>>(cast_all<std::complex<float>>(Ints{3}))[0], 3.0);
}

template <class... Ts>
void check_casts_from() {
  for (const AnyTensor& any : {AnyTensor(cast<Ts>(counting({2, 3})))...}) {
    EXPECT_TRUE(holds(cast<int>(any.transpose()), {3, 2}, {0, 3, 1, 4, 2, 5})) << any.dtype();
  }
}

TEST(Cast, TakesARunTimeType) {
  check_casts_from<int, std::uint16_t, double, bfloat16, float8_e5m2fnuz, std::string>();
  EXPECT_ERROR(cast<int>(AnyTensor(zeros<std::complex<float>>({2}))), dtype, "cast", "complex64",
               "[2]", "int32");
}

TEST(Cast, ReadsPackedTypes) {
  const std::uint8_t codes[] = {0x10, 0x32, 0x54, 0x76, 0xF8, 0x00, 0x7F, 0xFE, 0xFF};
  const auto read = [&](DType dtype, const char* slice) {
    return elements(cast<float>(AnyView(codes, dtype, {72 / dtype_bits(dtype)}).slice(slice)));
  };
  EXPECT_EQ(read(DType::uint4, "9::-3"), (Floats{15, 6, 3, 0}));
  EXPECT_EQ(read(DType::int4, "7:10"), (Floats{7, -8, -1}));
  EXPECT_EQ(read(DType::float4_e2m1, ":10"), (Floats{0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -6}));
  EXPECT_EQ(read(DType::uint2, "6:1:-1"), (Floats{3, 0, 2, 0, 1}));
  EXPECT_EQ(read(DType::int2, "2:7"), (Floats{1, 0, -2, 0, -1}));
  EXPECT_EQ(read(DType::float8_e8m0, "5:8"), (Floats{0x1p-127F, 1, 0x1p127F}));
  EXPECT_TRUE(std::isnan(read(DType::float8_e8m0, "8")[0]));

  const AnyView minus_one = AnyView(codes, DType::int4, {10})[9];
  EXPECT_EQ(minus_one.bit_offset(), 4);
  EXPECT_EQ(cast<std::uint8_t>(minus_one).item(), 255);
  EXPECT_EQ(cast<std::string>(minus_one).item(), "-1");
}

TEST(Cast, WritesTheShortestStrings) {
  EXPECT_EQ(
      cast_all<std::string>(Floats{0.1F, -0.0F, 1e6F, 1e-7F, 1.5e20F, NAN, INFINITY, -INFINITY}),
      (Strings{"0.1", "-0", "1000000", "1e-07", "1.5e+20", "NaN", "INF", "-INF"}));
  // As Python's repr. The last lies at a power of two, where the nearest 16 digits do not read
  // back.
  EXPECT_EQ(cast_all<std::string>(std::vector{314.15926, 0.1 + 0.2, 5e-324, 0x1p-44}),
            (Strings{"314.15926", "0.30000000000000004", "5e-324", "5.684341886080802e-14"}));
  EXPECT_EQ(cast_all<std::string>(std::vector<std::int8_t>{-128}), Strings{"-128"});
  EXPECT_EQ(cast<std::string>(zeros<bool>({})).item(), "0");
}

TEST(Cast, ReadsStrings) {
  EXPECT_EQ(cast_all<float>(Strings{"3.14", "+1E8", "-.5e-1", "007.", "+INF", "-Infinity",
                                    "1e99999999999999999999", "0e99", "1e-99"}),
            (Floats{3.14F, 1e8F, -0.05F, 7, INFINITY, -INFINITY, INFINITY, 0, 0}));
  EXPECT_TRUE(std::isnan(cast_all<float>(Strings{"nAn"})[0]));
  EXPECT_THAT(
      cast_all<std::int64_t>(Strings{"9007199254740993", "-100.5", "0.25e3", "NaN", "1e30", "-inf",
                                     "-9223372036854775807"}),
      testing::ElementsAre(9007199254740993, -100, 250, 0, INT64_MAX, INT64_MIN, -INT64_MAX));
  EXPECT_THAT(cast_all<std::uint8_t>(Strings{"255", "256", "-1"}),
              testing::ElementsAre(255, 255, 0));
  EXPECT_EQ(cast_all<bool>(Strings{"-0.0", "0.5"}), (std::vector{false, true}));
}

TEST(Cast, StringsReadBackExactly) {
  Dice dice(3);
  std::vector<double> doubles;
  Floats floats;
  while (doubles.size() < 2000) {
    const auto wide = std::bit_cast<double>(dice.bits());
    const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(dice.bits()));
    if (!std::isnan(wide)) doubles.push_back(wide);
    if (!std::isnan(narrow)) floats.push_back(narrow);
  }
  EXPECT_EQ(cast_all<double>(cast_all<std::string>(doubles)), doubles);
  EXPECT_EQ(cast_all<float>(cast_all<std::string>(floats)), floats);
}

TEST(Cast, ABadStringIsAnErrorBeforeAnythingIsWritten) {
  const auto out = zeros<float>({2});
  for (const char* bad :
       {"", "Hello", "1,5", " 1", "1 ", ".", "-", "+-1", "1e", "e5", "0x10", "infx"}) {
    EXPECT_ERROR(cast_into(out, Tensor(Strings{"1", bad})), argument, "cast_into", bad, "element 1",
                 "[2]");
  }
  EXPECT_TRUE(holds(out, {2}, {0, 0}));
}

TEST(Cast, ToATypeThatIsChosenAtRunTime) {
  const std::vector<float> numbers{1.5, -2};
  EXPECT_EQ(cast(numbers, DType::string).as<std::string>()(0), "1.5");
  EXPECT_EQ(cast(numbers, DType::int8).as<std::int8_t>()(1), -2);
  const AnyTensor out = zeros({2}, DType::bfloat16);
  cast_into(out.flip(0), numbers);
  EXPECT_EQ(out.as<bfloat16>()(0), -2);

  EXPECT_ERROR(cast_into(out.as_const(), numbers), read_only, "read-only");
  EXPECT_ERROR(cast_into(out[0], numbers), shape, "cast_into", "[2]");
  EXPECT_ERROR(cast(numbers, DType::int4), dtype, "cast", "int4", "not written");
  EXPECT_ERROR(cast(numbers, DType::undefined), dtype, "not the number of a dtype");
  EXPECT_ERROR(cast(zeros<std::complex<float>>({2}), DType::float32), dtype, "complex64",
               "cannot become float32");
}

}  // namespace
}  // namespace ndv::test
