// safetensors files. archives_round_trip.py checks them against the reference library.
#include "ndview/io/safetensors.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/capped_memory.hpp"
#include "io/samples.hpp"
#include "ndview/io/npy.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;
using testing::Key;
using testing::Pair;

class Safetensors : public WithCappedMemory {
 protected:
  static std::vector<std::byte> file_of(const std::string& header, const std::string& data = "") {
    std::string length;
    for (int i = 0; i < 8; ++i) length += static_cast<char>(std::uint64_t{header.size()} >> 8 * i);
    return to_bytes(length + header + data);
  }

  static std::string entry(const std::string& name, const std::string& type,
                           const std::string& shape, const std::string& offsets) {
    return '"' + name + R"(":{"dtype":")" + type + R"(","shape":[)" + shape +
           R"(],"data_offsets":[)" + offsets + "]}";
  }

  static auto load(const std::string& entries, const std::string& data = "") {
    return load_safetensors(file_of('{' + entries + '}', data));
  }
};

TEST_F(Safetensors, HoldEveryDTypeThatTheFormatHas) {
  int refused = 0;
  for_random_tensors([&](const AnyTensor& x) {
    const std::string_view name = dtype_name(x.dtype());
    const bool is_small_integer = dtype_bits(x.dtype()) < 8 && x.dtype() != DType::float4_e2m1;
    if (is_small_integer || x.dtype() == DType::string || x.dtype() == DType::complex128) {
      EXPECT_ERROR(save_safetensors({{"x", x}}), unsupported, "'x'", name);
      ++refused;
    } else if (x.size() * dtype_bits(x.dtype()) % 8 != 0) {
      EXPECT_ERROR(save_safetensors({{"x", x}}), shape, "whole number of bytes");
    } else {
      const auto loaded =
          load_safetensors(save_safetensors({{"x", x}, {"byte", zeros<bool>({1})}}));
      expect_identical(loaded.at("x"), x);
    }
  });
  EXPECT_EQ(refused, 6 * 20);
}

TEST_F(Safetensors, KeepNamesAndMetadataAsTheyAre) {
  const std::map<std::string, Tensor<float>> tensors{{"", zeros<float>({})},
                                                     {"../a\"\\\n\xC3\xA9", zeros<float>({2})},
                                                     {{'\0'}, zeros<float>({0})}};
  save_safetensors(path("x"), tensors, {{"format", "pt"}});
  EXPECT_THAT(listing(), ElementsAre("x"));
  EXPECT_THAT(load_safetensors(path("x")),
              ElementsAre(Key(""), Key(std::string(1, '\0')), Key("../a\"\\\n\xC3\xA9")));
  EXPECT_THAT(load_safetensors_metadata(path("x")), ElementsAre(Pair("format", "pt")));
  const std::map<std::string, std::string> metadata{{"a", "b"}};
  save_safetensors(path("x"), tensors, metadata);
  EXPECT_THAT(load_safetensors_metadata(path("x"), {.memory_map = false}),
              ElementsAre(Pair("a", "b")));
  EXPECT_TRUE(load_safetensors(save_safetensors({})).empty());
  EXPECT_TRUE(load(R"("__metadata__":null)").empty());
}

TEST_F(Safetensors, ViewAlignedDataInPlaceAndCopyTheRest) {
  auto aligned = save_safetensors({{"a", zeros<bool>({3})}, {"b", zeros<double>({2})}});
  const std::byte* const end = aligned.data() + aligned.size();
  const auto tensors = load_safetensors(std::move(aligned));
  EXPECT_EQ(tensors.at("b").data(), end - 19);

  const std::string entries = entry("a", "U8", "", "0,1") + ',' + entry("b", "I16", "2", "1,5");
  for (const char* padding : {"", " "})
    EXPECT_THAT(elements<std::int16_t>(load(entries + padding, "\7\1\2\3\4").at("b")),
                ElementsAre(0x201, 0x403));
}

TEST_F(Safetensors, MayBeSavedOverTheFileThatTheyAreMappedFrom) {
  save_safetensors(path("x"), {{"a", zeros<float>({1 << 19})}});
  const auto tensors = load_safetensors(path("x"));
  tensors.at("a").as<float>()(5) = 1;
  EXPECT_EQ(load_safetensors(path("x"), {.memory_map = false}).at("a").as<float>()(5), 0);
  save_safetensors(path("x"), tensors);
  expect_identical(load_safetensors(path("x")).at("a"), tensors.at("a"));
}

TEST_F(Safetensors, SayWhatIsWrongWithAFile) {
  const std::string a = entry("a", "U8", "2", "0,2");
  EXPECT_ERROR(load(a, "x"), format, "truncated", "take 2 bytes");
  EXPECT_ERROR(load(a, "xyz"), format, "too long");
  EXPECT_ERROR(load(a + ',' + a, "xy"), format, "two tensors are named 'a'");
  EXPECT_ERROR(load(a + ',' + entry("b", "U8", "2", "1,3"), "xyz"), format, "'b'", "overlaps");
  EXPECT_ERROR(load(entry("a", "U8", "1", "1,2"), "xy"), format, "gap");
  EXPECT_ERROR(load(entry("a", "F32", "1000000000", "0,2"), "xy"), format, "needs 4000000000");
  EXPECT_ERROR(load(entry("a", "F32", "4294967296,4294967296", "0,0")), overflow, "'a'");
  EXPECT_ERROR(load(entry("a", "F6_E2M3", "0", "0,0")), unsupported, "'F6_E2M3'");
  EXPECT_ERROR(load(entry("a", "U8", repeated("1,", 12) + "0", "0,0")), unsupported, "13 axes");
  for (const char* shape : {"-1", "1.0", "null", "9223372036854775808"})
    EXPECT_ERROR(load(entry("a", "U8", shape, "0,1"), "x"), format, "shape holds");
  EXPECT_ERROR(load(entry("a", "U8", "", "1,0")), format, "data_offsets");
  EXPECT_ERROR(load(R"("a":{"shape":[]})"), format, "'a'", "dtype is missing");
  EXPECT_ERROR(load(R"("a":{"shape":[],"shape":[]})"), format, "two fields");
  EXPECT_ERROR(load(R"("a":[1])"), format, "not a JSON object");
  EXPECT_ERROR(load(R"("__metadata__":{"n":1})"), format, "'n' is not a string");
  EXPECT_ERROR(load("\"\xFF\":{}"), format, "not valid JSON");
  EXPECT_ERROR(load_safetensors(file_of("[]")), format, "not a JSON object");
  expect_damage_is_handled(to_text(file_of('{' + a + '}', "xy")),
                           [](const auto& bytes) { return load_safetensors(bytes); });
}

TEST_F(Safetensors, AreToldApartFromOtherFormats) {
  EXPECT_ERROR(load_safetensors(save_npy(zeros<float>({}))), unsupported, "load_npy");
  EXPECT_ERROR(load_safetensors(to_bytes("version https://git-lfs.github.com/spec/v1")),
               unsupported, "Git LFS");
  EXPECT_ERROR(load_safetensors(to_bytes("<!DOCTYPE html>")), format, "not a safetensors file");
  EXPECT_ERROR(load_npy(save_safetensors({})), unsupported, "load_safetensors");
  EXPECT_ERROR(load_npy(file_of("{}" + std::string(126, ' '))), unsupported, "load_safetensors");
  EXPECT_ERROR(load_npy(to_bytes("\x1F\x8B\x08")), unsupported, "gzip");
}

TEST_F(Safetensors, HaveLimits) {
  const auto nested = [](std::size_t depth) {
    return R"("a":{"x":)" + repeated("[", depth) + repeated("]", depth) +
           R"(,"dtype":"U8","shape":[0],"data_offsets":[0,0]})";
  };
  EXPECT_EQ(load(nested(31)).size(), 1);
  EXPECT_ERROR(load(nested(32)), overflow, "32 levels");
  EXPECT_ERROR(load(nested(5 * mebibyte)), overflow, "32 levels");
  EXPECT_ERROR(load(entry("a", "U8", repeated("0,", 10 * mebibyte) + "0", "0,0")), overflow,
               "1024");
  EXPECT_ERROR(load_safetensors(to_bytes(std::string("\1\xE1\xF5\5\0\0\0\0{", 9))), overflow,
               "100000000 bytes of header");
  std::map<std::string, AnyView> many;
  for (int i = 0; i <= 200'000; ++i) many.emplace(std::to_string(i), AnyView());
  EXPECT_ERROR(save_safetensors(many), overflow, "200000 tensors");
}

using SlowSafetensors = Safetensors;

TEST_F(SlowSafetensors, LoadAsManyTensorsAsTheLimitAllows) {
  std::string entries = entry("0", "U8", "0", "0,0");
  for (int i = 1; i < 200'000; ++i) entries += ',' + entry(std::to_string(i), "U8", "0", "0,0");
  EXPECT_EQ(load(entries).size(), 200'000);
  EXPECT_ERROR(load(entries + ',' + entry("x", "U8", "0", "0,0")), overflow, "200000 tensors");
}

TEST_F(Safetensors, RefuseBadNamesBeforeTheyWrite) {
  const auto x = zeros<float>({1});
  write("x", "earlier");
  EXPECT_ERROR(save_safetensors(path("x"), {{"a", x}, {"a", x}}), argument, "two tensors");
  EXPECT_ERROR(save_safetensors(path("x"), {{"\xFF", x}}), argument, "UTF-8");
  EXPECT_ERROR(save_safetensors(path("x"), {{"__metadata__", x}}), argument, "reserves");
  EXPECT_ERROR(save_safetensors(path("x"), {{"a", x}}, {{"key", "\xFF"}}), argument, "'key'");
  EXPECT_EQ(read("x"), "earlier");
}

}  // namespace
}  // namespace ndv::test
