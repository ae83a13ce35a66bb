#include "ndview/io/npy.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <locale>
#include <numeric>
#include <string>
#include <vector>

#include "io/npy_files.hpp"
#include "io/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using namespace std::string_literals;

AnyTensor load_dict(const std::string& dict, const std::string& data = "", DType dtype = {}) {
  return load_npy(to_bytes(npy_file(dict, data)), {.dtype = dtype});
}

const std::string one_two = "\1\0\2\0"s;

TEST(Npy, WritesWhatNumPyWrites) {
  const std::int16_t values[] = {1, 2};
  EXPECT_EQ(to_text(save_npy(TensorView(values))),
            "\x93NUMPY\1\0v\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"s +
                std::string(60, ' ') + '\n' + one_two);
}

TEST(Npy, RoundTripsEveryDTypeAndLayout) {
  for_random_tensors([](const AnyTensor& x) {
    const std::vector<std::byte> file = save_npy(x);
    expect_identical(load_npy(file, {.dtype = x.dtype()}), x);
  });
}

TEST(Npy, SavesALargeStridedViewInPieces) {
  const auto x = empty<std::int64_t>({300'001, 2});
  std::iota(x.data(), x.data() + x.size(), 0);
  expect_identical(load_npy(save_npy(x.transpose())), x.transpose());
}

TEST(Npy, IgnoresTheLocale) {
  struct Grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new Grouping});
  const std::string file = to_text(save_npy(zeros<bool>({1500, 4})));
  std::locale::global(before);
  EXPECT_NE(file.find("(1500, 4)"), std::string::npos);
}

TEST(Npy, ReadsEveryVersionAtEveryAlignment) {
  for (const char version : {'\1', '\2', '\3'}) {
    for (const std::size_t padding : {0U, 1U, 300U, 301U}) {
      const std::string dict = npy_dict("<i2", "(2,)") + std::string(padding, ' ');
      const AnyTensor x = load_npy(to_bytes(npy_file(dict, one_two + "trailing", version)));
      EXPECT_EQ(elements<std::int16_t>(x), (std::vector<std::int16_t>{1, 2}));
    }
  }
  const std::string long_dict = npy_dict("<i2", "(2,)") + std::string(70'000, ' ');
  EXPECT_EQ(load_npy(to_bytes(npy_file(long_dict, one_two, 2))).shape(), Shape{2});
}

TEST(Npy, ReadsOldAndHandWrittenHeaders) {
  for (const char* dict : {R"({"shape":(1,2),"fortran_order":False,"descr":"<i2"})",
                           "{u'descr': u'<i2', u'fortran_order': False, u'shape': (1L, 2L)}",
                           " { 'descr' : '<h' , # short\n\t'fortran_order' : False ,\r\n"
                           "'shape' : ( 1 , 2 , ) , } # done"}) {
    const AnyTensor x = load_dict(dict, one_two);
    EXPECT_EQ(x.shape(), (Shape{1, 2})) << dict;
    EXPECT_EQ(elements<std::int16_t>(x), (std::vector<std::int16_t>{1, 2}));
  }
  for (const auto& [letter, dtype] : {std::pair{"?", DType::boolean},
                                      {"B", DType::uint8},
                                      {"H", DType::uint16},
                                      {"i", DType::int32},
                                      {"I", DType::uint32},
                                      {"e", DType::float16}}) {
    EXPECT_EQ(load_dict(npy_dict(letter, "(0,)")).dtype(), dtype) << letter;
  }
  for (const char* descr : {"f4", "=f4", "|f4", "<f", "float32", "single"}) {
    EXPECT_EQ(load_dict(npy_dict(descr, "()"), one_two).dtype(), DType::float32) << descr;
  }
  EXPECT_EQ(load_dict(npy_dict("?", "(0,)")).dtype(), DType::boolean);
  EXPECT_EQ(load_dict(npy_dict("b", "(0,)")).dtype(), DType::int8);
  EXPECT_EQ(load_dict(npy_dict("l", "(0,)")).dtype(), dtype_of<long>);
}

TEST(Npy, ReadsFortranOrder) {
  const AnyTensor x = load_dict(npy_dict("|u1", "(2, 3)", "True"), "\1\2\3\4\5\6");
  EXPECT_EQ(x.strides(), (Shape{1, 2}));
  EXPECT_EQ(elements<std::uint8_t>(x), (std::vector<std::uint8_t>{1, 3, 5, 2, 4, 6}));
}

TEST(Npy, SwapsEachPartOfABigEndianComplex) {
  const AnyTensor x = load_dict(npy_dict(">c8", "()"), "\x3F\x80\0\0\xC0\0\0\0"s);
  EXPECT_EQ(x.as<std::complex<float>>().item(), std::complex<float>(1, -2));
}

TEST(Npy, MakesEveryBoolValid) {
  const AnyTensor x = load_dict(npy_dict("|b1", "(3,)"), "\0\1\xFE"s);
  EXPECT_EQ(to_text(x.as<bool>().view().bytes()), "\0\1\1"s);
}

TEST(Npy, CopiesBorrowedBytesAndAdoptsAMovedVector) {
  std::vector<std::byte> file = save_npy(zeros<std::uint8_t>({3}));
  load_npy(file).as<std::uint8_t>()[2] = 7;
  EXPECT_EQ(file.back(), std::byte{0});
  const void* const last = &file.back();
  EXPECT_EQ(load_npy(std::move(file))[2].data(), last);
}

TEST(Npy, LoadsRawBytesAsTheNamedType) {
  const std::string dict = npy_dict("<V2", "()");
  EXPECT_EQ(load_dict(dict, "\xC0\x3F", DType::bfloat16).as<bfloat16>().item(), 1.5F);
  EXPECT_EQ(load_dict(npy_dict("<f1", "()"), "\x3C").as<float8_e5m2>().item(), 1.0F);
  const AnyTensor nibbles = load_dict(npy_dict("<V1", "(3,)"), "\xFF\2\3", DType::int4);
  EXPECT_EQ(element_codes(nibbles), std::vector{"\x2F\3"s});

  EXPECT_ERROR(load_dict(dict, "ab"), dtype, "'<V2'", "DType::bfloat16");
  EXPECT_ERROR(load_dict(dict, "ab", DType::float8_e5m2), dtype, "cannot be float8_e5m2");
  EXPECT_ERROR(load_dict(npy_dict("<f2", "()"), "ab", DType::bfloat16), dtype, "float16, not bf");
}

TEST(Npy, RoundsLongDoublesOnlyOnRequest) {
  if (sizeof(long double) == sizeof(double)) GTEST_SKIP() << "long double is double here";
  static const long double value = -2.5;
  const std::string data = to_text(std::as_bytes(std::span(&value, 1)));
  const std::string dict = npy_dict("f" + std::to_string(sizeof value), "()");
  EXPECT_EQ(load_dict(dict, data, DType::float64).as<double>().item(), -2.5);
  EXPECT_ERROR(load_dict(dict, data), dtype, "long double", "DType::float64");
}

TEST(Npy, ConvertsStringsToAndFromUtf8) {
  const std::vector<std::string> texts{"a\xC3\xA9", "\xE2\x82\xAC", "\xF0\x9F\x98\x80"};
  const std::string codes = "a\0\0\0\xE9\0\0\0\xAC\x20\0\0\0\0\0\0\0\xF6\1\0\0\0\0\0"s;
  EXPECT_EQ(elements<std::string>(load_dict(npy_dict("<U2", "(3,)"), codes)), texts);
  EXPECT_TRUE(to_text(save_npy(TensorView(texts))).ends_with('\n' + codes));
  EXPECT_EQ(elements<std::string>(load_dict(npy_dict("|S3", "(2,)"), "a\0b\xFF\0\0"s)),
            (std::vector{"a\0b"s, "\xFF"s}));

  EXPECT_ERROR(load_dict(npy_dict(">U1", "()"), "\0\0\xD8\0"s), format, "string 0", "55296");
  for (const char* bad :
       {"\x80", "\xC3", "\xC3(", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    const std::string pair[] = {"fine", bad};
    EXPECT_ERROR(save_npy(TensorView(pair)), argument, "string 1", "UTF-8");
  }
  const std::string padded[] = {"a\0"s};
  EXPECT_ERROR(save_npy(TensorView(padded)), argument, "string 0", "NUL");
}

TEST(Npy, NamesWhatElseTheFileIs) {
  EXPECT_ERROR(load_npy(to_bytes("")), format, "load_npy", "empty");
  EXPECT_ERROR(load_npy(to_bytes("1,2,3\n4,5,6\n")), format, "not a .npy file");
  EXPECT_ERROR(load_npy(to_bytes("PK\3\4")), unsupported, ".npz");
  EXPECT_ERROR(load_npy(to_bytes("\x80\4")), unsupported, "pickled");
  EXPECT_ERROR(load_npy(to_bytes(npy_file("{}", "", 4))), unsupported, "version 4.0");
  EXPECT_ERROR(load_dict(npy_dict("|O", "(2,)")), unsupported, "pickled");
  EXPECT_ERROR(load_dict("{'descr': [('x', '<f4')]}"), unsupported, "structured");
  for (const char* descr : {"<M8[s]", "<i3", "<U0", "", "<f4x", "|V99999999999999999999"}) {
    EXPECT_ERROR(load_dict(npy_dict(descr, "(0,)")), unsupported, "no dtype", descr);
  }
}

TEST(Npy, RefusesMalformedHeaders) {
  EXPECT_ERROR(load_dict("{'descr': '<f4', 'shape': ()}"), format, "lacks", "fortran_order");
  EXPECT_ERROR(load_dict("{'descr': '<f4', 'size': 1}"), format, "unknown key 'size'");
  EXPECT_ERROR(load_dict("{'descr"), format, "quoted string");
  EXPECT_ERROR(load_dict(npy_dict("<f4", "()") + "x"), format, "nothing more");
  EXPECT_ERROR(load_dict(npy_dict("<f4", "()", "0")), format, "True or False");
  EXPECT_ERROR(load_dict(npy_dict("<f4", "(-1,)")), format, "negative");
  for (const char* shape : {"(2)", "[2]", "(,)", "(2 3)", "(2.0,)"}) {
    EXPECT_ERROR(load_dict(npy_dict("<f4", shape)), format, "malformed");
  }
  EXPECT_ERROR(load_dict(npy_dict("<f4", "(1,1,1,1,1,1,1,1,1,1,1,1,1)")), unsupported, "12 axes");
}

TEST(Npy, ChecksSizesBeforeAllocating) {
  const std::string file = npy_file(npy_dict("<i2", "(2,)"), one_two);
  for (std::size_t size = 1; size < file.size(); ++size) {
    EXPECT_ERROR(load_npy(to_bytes(file.substr(0, size))), format, "truncated");
  }
  EXPECT_ERROR(load_dict(npy_dict(">f8", "(1000, 100000)")), format, "needs 800000000 bytes");
  EXPECT_ERROR(load_dict(npy_dict("<f4", "(4294967296, 4294967296)")), overflow, "4294967296");
  EXPECT_ERROR(load_dict(npy_dict("<f4", "(9223372036854775808,)")), overflow, "extent");
  EXPECT_ERROR(load_npy(to_bytes("\x93NUMPY\2\0\xFF\xFF\0\0{"s)), format, "truncated");
}

TEST(Npy, RefusesToWriteMoreThanCanBeAddressed) {
  const auto longest = zeros<std::uint8_t>({}).broadcast_to({PTRDIFF_MAX});
  EXPECT_ERROR(save_npy(longest), overflow, "save_npy", "overflows");
}

TEST(Npy, HandlesDamage) {
  for (const char* descr : {">i2", "<U1", "|S4"}) {
    expect_damage_is_handled(npy_file(npy_dict(descr, "(1, 1)", "True"), one_two),
                             [](const auto& file) { return clone(load_npy(file)); });
  }
}

}  // namespace
}  // namespace ndv::test
