// Every expected text of a dtype that NumPy has is what NumPy 2.5 prints.
#include <cmath>
#include <complex>
#include <cstdint>
#include <iomanip>
#include <locale>

#include "core/support.hpp"
#include "ndview/ops/cast/cast.hpp"

namespace ndv::test {
namespace {

template <class T>
std::string row_of(const std::vector<T>& values) {
  return printed(TensorView(values));
}

TEST(Print, NestsAndAligns) {
  EXPECT_EQ(printed(counting({2, 2, 3})),
            "[[[ 0  1  2]\n"
            "  [ 3  4  5]]\n"
            "\n"
            " [[ 6  7  8]\n"
            "  [ 9 10 11]]]");
  EXPECT_EQ(printed(AnyTensor(counting({2, 1, 1, 2})).flip(0)),
            "[[[[2 3]]]\n"
            "\n"
            "\n"
            " [[[0 1]]]]");
  EXPECT_EQ(printed(zeros<float>({2, 0})), "[]");
  EXPECT_EQ(row_of<std::int8_t>({-128, 65}), "[-128   65]");
  EXPECT_EQ(row_of<std::uint64_t>({UINT64_MAX, 1}), "[18446744073709551615                    1]");
  EXPECT_EQ(printed(cast<bool>(counting({3}))), "[False  True  True]");
}

TEST(Print, UsesTheFewestDigits) {
  EXPECT_EQ(row_of<float>({0.1F, -12.25F, 3, -0.0F}), "[  0.1  -12.25   3.    -0.  ]");
  EXPECT_EQ(row_of<double>({1.0 / 3, 0.1 + 0.2, 0.999999999}),
            "[0.33333333 0.3        1.        ]");
  EXPECT_EQ(row_of<float16>({float16(0.1), float16(3.14159)}), "[0.1  3.14]");
  EXPECT_EQ(row_of<float>({NAN, 1, -INFINITY}), "[ nan   1. -inf]");
  EXPECT_EQ(row_of<float>({NAN, INFINITY}), "[nan inf]");
}

TEST(Print, TurnsScientificForLargeSmallOrSpreadValues) {
  EXPECT_EQ(row_of<float>({1, 1000}), "[   1. 1000.]");
  EXPECT_EQ(row_of<float>({1, 1001}), "[1.000e+00 1.001e+03]");
  EXPECT_EQ(row_of<float>({1e-4F}), "[0.0001]");
  EXPECT_EQ(row_of<float>({9e-5F, 0, NAN}), "[9.e-05 0.e+00    nan]");
  EXPECT_EQ(row_of<float>({999999}), "[999999.]");
  EXPECT_EQ(row_of<float>({1e6F}), "[1.e+06]");
  EXPECT_EQ(row_of<double>({99999999}), "[99999999.]");
  EXPECT_EQ(row_of<double>({1e8}), "[1.e+08]");
  EXPECT_EQ(row_of<float>({0.74F, 1812.9999F}), "[7.4000001e-01 1.8129999e+03]");
  EXPECT_EQ(row_of<double>({-1.5e-300, 2}), "[-1.5e-300  2.0e+000]");
}

TEST(Print, ComplexNumbersAndStrings) {
  EXPECT_EQ(row_of<std::complex<float>>({{1, -2.5F}, {10.5F, 3}, {0, NAN}}),
            "[ 1. -2.5j 10.5+3.j   0. +nanj]");
  EXPECT_EQ(row_of<std::string>({"", "it's", "'\"\\", "a\n\x01"}),
            "['' \"it's\" '\\'\"\\\\' 'a\\n\\x01']");
}

TEST(Print, WrapsAt75Columns) {
  EXPECT_EQ(printed(counting({1, 26})),
            "[[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
            "  24 25]]");
  EXPECT_EQ(printed(counting<float>({20})),
            "[ 0.  1.  2.  3.  4.  5.  6.  7.  8.  9. 10. 11. 12. 13. 14. 15. 16. 17.\n"
            " 18. 19.]");
}

TEST(Print, ElidesMoreThan1000Elements) {
  EXPECT_EQ(printed(counting({1001})), "[   0    1    2 ...  998  999 1000]");
  EXPECT_EQ(printed(counting({7, 1, 200})),
            "[[[   0    1    2 ...  197  198  199]]\n"
            "\n"
            " [[ 200  201  202 ...  397  398  399]]\n"
            "\n"
            " [[ 400  401  402 ...  597  598  599]]\n"
            "\n"
            " ...\n"
            "\n"
            " [[ 800  801  802 ...  997  998  999]]\n"
            "\n"
            " [[1000 1001 1002 ... 1197 1198 1199]]\n"
            "\n"
            " [[1200 1201 1202 ... 1397 1398 1399]]]");
  EXPECT_THAT(printed(counting({1000})), testing::HasSubstr(" 500 "));
}

TEST(Print, TypesThatNumPyLacks) {
  const std::uint8_t codes[] = {0x1F, 0x87};
  EXPECT_EQ(printed(AnyView(codes, DType::int4, {4})), "[-1  1  7 -8]");
  EXPECT_EQ(printed(AnyView(codes, DType::float4_e2m1, {3})), "[-6.   0.5  6. ]");
  EXPECT_EQ(row_of<bfloat16>({bfloat16(0.1)}), "[0.10009766]");
  EXPECT_EQ(row_of<float8_e4m3fn>({float8_e4m3fn(448)}), "[448.]");
}

TEST(Print, ARankZeroViewIsItsElement) {
  std::ostringstream stream;
  stream << std::fixed << std::setprecision(2) << std::setw(5) << counting<float>({3})[2] << ' '
         << counting<std::int8_t>({66})[65] << ' ' << AnyTensor(Tensor<std::string>({"a"}, {}))
         << ' ' << std::boolalpha << zeros<bool>({}) << ' ' << zeros<std::complex<float>>({});
  EXPECT_EQ(stream.str(), " 2.00 65 a false (0.00,0.00)");
}

TEST(Print, IgnoresTheStreamsLocaleAndFlags) {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::ostringstream stream;
  stream.imbue(std::locale(std::locale::classic(), new German));
  stream << std::hex << std::showpos << Tensor(std::vector{1500.5}) << Tensor(Ints{1500})
         << Shape{1500, 4};
  EXPECT_EQ(stream.str(), "[1500.5][1500][1500, 4]");
}

}  // namespace
}  // namespace ndv::test
