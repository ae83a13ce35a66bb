// Each primitive of the vector layer, on the active target, against plain C++.
#include "ndview/simd/vector.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace ndv::test {

template <class T>
struct Results {
  std::map<std::string, std::vector<T>> vectors;
  std::map<std::string, std::uint64_t> masks;
  /// `swap_neighbours` of 1, 2, 4 ... elements.
  std::vector<std::vector<T>> swaps;
  std::vector<std::int8_t> flags;
  /// What `lookup` gives for the indices 0, 5, 10 ... in a table of 0, 1, 2 ..., if there is one.
  std::vector<T> looked_up;
  std::size_t table_size = 0;
};

struct PixelResults {
  Results<std::int32_t> words;
  std::vector<std::uint8_t> saturated;
};

}  // namespace ndv::test

#define NDVIEW_PER_TARGET "simd/primitives.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::test {
namespace {

/// What element `i` of each vector must be. Integers are computed without a sign, so that they
/// wrap.
template <class T>
std::map<std::string, T> wanted_elements(const std::vector<T>& a, const std::vector<T>& b,
                                         std::uint8_t byte, std::size_t i) {
  using Wide = std::conditional_t<std::integral<T>, std::uint64_t, T>;
  const auto x = static_cast<Wide>(+a[i]);
  const auto y = static_cast<Wide>(+b[i]);
  const T part = i + 1 < a.size() ? a[i] : b[i];
  std::map<std::string, T> wanted{{"splat", a[0]},
                                  {"+", x + y},
                                  {"-", x - y},
                                  {"*", x * y},
                                  {"negate", 0 - x},
                                  {"absolute", a[i] > 0 ? x : 0 - x},
                                  {"maximum", std::max(a[i], b[i])},
                                  {"minimum", std::min(a[i], b[i])},
                                  {"select", std::min(a[i], b[i])},
                                  {"maximum_across", *std::max_element(a.begin(), a.end())},
                                  {"load part", part},
                                  {"store part", part}};
  if constexpr (std::floating_point<T>) {
    constexpr std::size_t segment = 16 / sizeof(T);
    const std::size_t zipped = i / segment * segment + i % segment / 2;
    wanted.insert({{"/", x / y},
                   {"square_root", std::sqrt(std::abs(x))},
                   {"multiply_add", 2 * x + y},
                   {"with_sign_of", std::copysign(x, y)},
                   {"zip_low", (i % 2 == 0 ? a : b)[zipped]},
                   {"zip_high", (i % 2 == 0 ? a : b)[zipped + segment / 2]}});
  } else {
    wanted.insert({{"&", x & y},
                   {"^", x ^ y},
                   {"load_widened", byte},
                   {"load_widened signed", static_cast<std::int8_t>(byte)},
                   {"shift_left", x << 3},
                   {"shift_right", static_cast<std::make_unsigned_t<T>>(x) >> 3}});
  }
  return wanted;
}

template <class T>
class Primitives : public testing::Test {};
using VectorElements =
    testing::Types<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                   std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;
TYPED_TEST_SUITE(Primitives, VectorElements);

TYPED_TEST(Primitives, DoWhatTheirScalarFormsDo) {
  using T = TypeParam;
  using namespace detail;
  std::mt19937_64 random(1);
  const auto draw = [&] {
    if constexpr (std::integral<T>) return static_cast<T>(random());
    return static_cast<T>(std::normal_distribution(0.0, 100.0)(random));
  };
  for (int round = 0; round < 50; ++round) {
    std::vector<T> a(64);
    std::vector<T> b(64);
    std::vector<std::uint8_t> bytes(64);
    for (std::size_t i = 0; i < 64; ++i) {
      a[i] = draw();
      b[i] = random() % 4 == 0 ? a[i] : draw();
      bytes[i] = static_cast<std::uint8_t>(random());
    }
    Results<T> got;
    NDVIEW_DISPATCH(run_primitives<T>)(got, a.data(), b.data(), bytes.data());
    a.resize(got.vectors.at("splat").size());

    std::map<std::string, std::uint64_t> masks;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const auto wanted = wanted_elements(a, b, bytes[i], i);
      for (const auto& [name, vector] : got.vectors)
        ASSERT_EQ(vector[i], wanted.at(name)) << name << ' ' << i;
      for (std::size_t level = 0; level < got.swaps.size(); ++level)
        ASSERT_EQ(got.swaps[level][i], a[i ^ std::size_t{1} << level]);
      if (got.table_size > 0) {
        ASSERT_EQ(got.looked_up[i], static_cast<T>(5 * i % got.table_size));
      }
      const bool above = a[i] > b[i];
      ASSERT_EQ(got.flags[i], above);
      const std::map<std::string, bool> truths{
          {">", above},      {">=", a[i] >= b[i]},      {"equal", a[i] == b[i]},
          {"!", !above},     {"&&", above && b[i] > 0}, {"||", above || b[i] > 0},
          {"is_nan", above}, {"is_finite", above},      {"both_numbers", above}};
      for (const auto& [name, holds] : truths) masks[name] |= std::uint64_t{holds} << i;
    }
    for (const auto& [name, bits] : got.masks) ASSERT_EQ(bits, masks.at(name)) << name;
  }
}

TEST(PixelPrimitives, DoWhatTheirScalarFormsDo) {
  using namespace detail;
  std::mt19937_64 random(1);
  std::vector<std::uint8_t> bytes(256);
  std::vector<std::int32_t> numbers(64);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  for (std::int32_t& number : numbers) number = static_cast<std::int32_t>(random() % 500) - 100;
  numbers[1] = 100000;
  numbers[2] = -100000;
  PixelResults got;
  NDVIEW_DISPATCH(run_pixel_primitives)(got, bytes.data(), numbers.data());

  const auto& words = got.words.vectors;
  for (std::size_t i = 0; i < words.at("dot_pairs").size(); ++i) {
    const std::uint8_t* const segment = &bytes[i / 4 * 20 + 2];
    EXPECT_EQ(words.at("widen 1")[i], segment[5 + i % 4]);
    EXPECT_EQ(words.at("widen 3")[i], segment[2 + 3 * (i % 4)]);
    const auto weights = std::bit_cast<std::array<std::int16_t, 2>>(numbers[i]);
    EXPECT_EQ(words.at("dot_pairs")[i],
              segment[6 + i % 4] * weights[0] + segment[9 + i % 4] * weights[1]);
    if (i % 4 < 3) {
      EXPECT_EQ(words.at("pack_triples")[i - i / 4], numbers[i]);
    }
  }
  for (std::size_t i = 0; i < got.saturated.size(); ++i)
    EXPECT_EQ(got.saturated[i], std::clamp(numbers[i], 0, 255));
}

}  // namespace
}  // namespace ndv::test
