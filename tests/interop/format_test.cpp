// format.hpp, with fmt or, where TEST_STD_FORMAT is defined, with std::format.
#if !defined(TEST_STD_FORMAT)
#include <fmt/format.h>
#include <fmt/ranges.h>
#endif

#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "ndview/format.hpp"
#include "ndview/sparse/views.hpp"

namespace ndv::test {
namespace {

#if defined(TEST_STD_FORMAT)
namespace library = std;
#else
namespace library = fmt;
#endif

template <class X>
std::string streamed(const X& x) {
  std::ostringstream text;
  text << x;
  return text.str();
}

class Format : public testing::Test {
 protected:
  const Tensor<float> x = Tensor(std::vector<float>{0.1F, -20, 1.0F / 3, 4}, {2, 2});
};

TEST_F(Format, IsAsStreamedWithoutASpecification) {
  EXPECT_EQ(library::format("{}", x), streamed(x));
  EXPECT_EQ(library::format("{}", x.as_const().view().with_rank<2>()), streamed(x));
  EXPECT_EQ(library::format("<{}>", AnyTensor(x)), '<' + streamed(x) + '>');
}

TEST_F(Format, AppliesTheSpecificationToEachElement) {
  EXPECT_EQ(library::format("{:.2f}", x), "[[0.10 -20.00]\n [0.33 4.00]]");
  EXPECT_EQ(library::format("{:+6.1f}", AnyView(x)[0]), "[  +0.1  -20.0]");
  EXPECT_EQ(library::format("{:{}.{}f} {}", x[1], 5, 1, "end"), "[  0.3   4.0] end");
  EXPECT_EQ(library::format("{1:.{0}f}", 3, x[1]), "[0.333 4.000]");
  EXPECT_EQ(library::format("{:.1f}", zeros<float>({0, 3})), "[]");
  EXPECT_EQ(library::format("{:.0f}", zeros<float>({2000})), "[0 0 0 ... 0 0 0]");
}

TEST_F(Format, FormatsOneElementAsThatElement) {
  EXPECT_EQ(library::format("{} {:.3e}", x[1][0], x[0][1]),
            library::format("{} {:.3e}", x(1, 0), x(0, 1)));
}

TEST_F(Format, TakesEveryKindOfElement) {
  const std::uint8_t bytes[] = {65, 0xF7};
  EXPECT_EQ(library::format("{:#04x} {}", TensorView(bytes), TensorView(bytes)[0]),
            "[0x41 0xf7] 65");
  EXPECT_EQ(library::format("{:d}", AnyView(bytes + 1, DType::int4, {2})), "[7 -1]");
  EXPECT_EQ(library::format("{:d}", zeros<bool>({2})), "[0 0]");
  EXPECT_EQ(library::format("{:*>3}", Tensor(std::vector<std::string>{"a", "{}"})), "[**a *{}]");
  EXPECT_EQ(library::format("{:.1f}", Tensor(std::vector<std::complex<double>>{{1, -2}, {0, 3}})),
            "[1.0-2.0j 0.0+3.0j]");
  EXPECT_EQ(library::format("{:.2f}", Tensor(std::vector{float16(1.5)})), "[1.50]");
}

TEST_F(Format, TakesTheOtherTypes) {
  EXPECT_EQ(library::format("{0} {0:02}", x.shape()), "[2, 2] [02, 02]");
  EXPECT_EQ(library::format("{:>8} {} {}", x.dtype(), ErrorKind::read_only, SparseFormat::csr),
            " float32 read_only csr");
  EXPECT_EQ(library::format("{} {:.1f} {}", float16(0.5), bfloat16(2), float8_e4m3fn(448)),
            "0.5 2.0 448");

  const std::vector<index_t> indices{1, 4};
  const CooView s({6}, TensorView(indices), x[0]);
  EXPECT_EQ(library::format("{}", s), streamed(s));
  EXPECT_EQ(library::format("{:.1f}", s), "coo float32 [6], 2 stored\n  [1]  0.1\n  [4]  -20.0");
}

TEST_F(Format, LeavesABadSpecificationForTheLibraryToRefuse) {
  const auto refuses = [](const char* text, const auto&... values) {
    EXPECT_THROW(static_cast<void>(library::vformat(text, library::make_format_args(values...))),
                 library::format_error)
        << text;
  };
  refuses("{:d}", x);
  refuses("{:d}", AnyView(x));
  refuses("{:.{}f}", x);
  refuses("{:.{}f}", x, "two");
  refuses("{:{}{}{}}", x, 1, 2, 3);
  refuses("{0:.{name}f}", x);
  refuses("{:.{", x);
}

}  // namespace
}  // namespace ndv::test
