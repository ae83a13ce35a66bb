// argmax, argmin and top-k.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <functional>

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/ranking/topk.hpp"
#include "support/errors.hpp"
#include "support/lanes.hpp"

namespace ndv::test {
namespace {

using testing::Each;
using testing::ElementsAre;

/// Elements of one of several characters: any bits, few distinct values, extremes, or sorted.
template <class T>
std::function<T(index_t)> rankable_elements(Random& random) {
  using Limits = std::numeric_limits<T>;
  const auto any_bits = [&random](index_t /*i*/) {
    if constexpr (std::is_same_v<T, bool>) {
      return random() % 9 == 0;
    } else {
      return std::bit_cast<T>(static_cast<detail::BitsOf<T>>(random()));
    }
  };
  const auto from = [&random](std::vector<T> pool) {
    return [&random, pool = std::move(pool)](index_t /*i*/) -> T {
      return pool[random() % pool.size()];
    };
  };
  const T zero{};
  switch (random() % 7) {
    case 0:
      return any_bits;
    case 1:
      return from({zero, static_cast<T>(1), static_cast<T>(detail::Floating<T> ? -0.0 : 1)});
    case 2:
      return from({Limits::lowest(), (Limits::max)(), Limits::infinity(), Limits::denorm_min(),
                   zero, static_cast<T>(-exact(Limits::infinity()))});
    case 3:
      return [](index_t i) { return detail::convert<T>(static_cast<double>(i) / 8); };
    case 4:
      return [](index_t i) { return detail::convert<T>(100 - static_cast<double>(i) / 8); };
    default:
      return [=](index_t i) {
        const T value = any_bits(i);
        return std::isnan(exact(value)) ? zero : value;
      };
  }
}

template <class T>
void fill_rankable(const Placed<T>& x, Random& random) {
  const auto element = rankable_elements<T>(random);
  for (index_t i = 0, size = x.view().size(); i < size; ++i) x[i] = element(i);
}

/// Whether `values` are the elements of `lane` at `positions`, sign of zero included.
bool are_picked(const Lane& values, const Lane& lane, const Lane& positions) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Exact wanted = lane[static_cast<std::size_t>(positions[i])];
    const bool same = values[i] == wanted && std::signbit(values[i]) == std::signbit(wanted);
    if (!same && !(std::isnan(values[i]) && std::isnan(wanted))) return false;
  }
  return true;
}

template <class T>
void check_extremes(const Problem& problem, const Placed<T>& x, Random& random) {
  const Problem reduced = problem.with_length(1);
  const ArgmaxOptions options{.keepdims = true, .select_last = random() % 2 == 0};
  const bool largest = random() % 3 != 0;
  Placed<std::int64_t> alone(reduced.shape, problem.arrangement, random);
  Placed<std::int32_t> indices(reduced.shape, problem.arrangement, random);
  Placed<T> values(reduced.shape, problem.arrangement, random);
  if (largest) {
    argmax_into(alone.view(), x.view(), problem.axis, options);
    max_with_index_into(values.view(), indices.view(), x.view(), problem.axis, options);
  } else {
    argmin_into(alone.view(), x.view(), problem.axis, options);
    min_with_index_into(values.view(), indices.view(), x.view(), problem.axis, options);
  }
  for (index_t i = 0, lanes = problem.lanes(); i < lanes; ++i) {
    const Lane lane = problem.lane(x, i);
    const index_t wanted = best_of(lane, largest, options.select_last);
    ASSERT_TRUE(alone[i] == wanted && indices[i] == wanted &&
                are_picked({exact(values[i])}, lane, {exact(wanted)}))
        << problem << ", lane " << i << ", largest " << largest << ", last " << options.select_last
        << ": " << alone[i] << " and " << indices[i] << " for " << wanted;
  }
  EXPECT_TRUE(alone.gaps_survived() && indices.gaps_survived() && values.gaps_survived())
      << problem;
}

template <class T>
void check_topk(const Problem& problem, const Placed<T>& x, index_t k, Random& random) {
  const Problem picked = problem.with_length(k);
  const bool largest = random() % 3 != 0;
  Placed<T> values(picked.shape, problem.arrangement, random);
  Placed<std::int64_t> indices(picked.shape, problem.arrangement, random);
  topk_into(values.view(), indices.view(), x.view(), k, problem.axis, {.largest = largest});
  for (index_t i = 0, lanes = problem.lanes(); i < lanes; ++i) {
    const Lane lane = problem.lane(x, i);
    Lane wanted = ranking_of(lane, largest);
    wanted.resize(static_cast<std::size_t>(k));
    ASSERT_EQ(picked.lane(indices, i), wanted)
        << problem << ", lane " << i << ", largest " << largest;
    ASSERT_TRUE(are_picked(picked.lane(values, i), lane, wanted)) << problem << ", lane " << i;
  }
  EXPECT_TRUE(values.gaps_survived() && indices.gaps_survived()) << problem;
}

template <class T>
class Ranking : public testing::Test {
 protected:
  Random random_{11};
  // The other types share the kernels of these.
  int thinning_ = detail::OneOf<T, float, double, float16, std::int8_t, std::int32_t> ? 1 : 4;
};
using RankingTypes =
    testing::Types<float, double, float16, bfloat16, float8_e4m3fnuz, std::int8_t, std::uint8_t,
                   std::uint16_t, std::int32_t, long long, std::uint64_t, bool>;
TYPED_TEST_SUITE(Ranking, RankingTypes);

TYPED_TEST(Ranking, ArgmaxIsExactOnEveryLayout) {
  Random& random = this->random_;
  for (const Problem& problem : problems(random, this->thinning_)) {
    const Placed<TypeParam> x(problem.shape, problem.arrangement, random);
    fill_rankable(x, random);
    ASSERT_NO_FATAL_FAILURE(check_extremes(problem, x, random));
    const Lane all = Problem{{problem.size()}, 0}.lane(x, 0);
    ASSERT_EQ(argmax(x.view()), best_of(all, true, false)) << problem;
  }
}

TYPED_TEST(Ranking, TopkIsExactOnEveryLayout) {
  Random& random = this->random_;
  for (const Problem& problem : problems(random, 3 * this->thinning_)) {
    const Placed<TypeParam> x(problem.shape, problem.arrangement, random);
    fill_rankable(x, random);
    const index_t most =
        random() % 2 == 0 ? problem.length() : std::min<index_t>(problem.length(), 6);
    ASSERT_NO_FATAL_FAILURE(check_topk(problem, x, between(random, 1, most), random));
  }
}

TYPED_TEST(Ranking, TopkOfManyLanesAtOnce) {
  Random& random = this->random_;
  for (const index_t width : {1, 3, 7, 11, 37}) {
    for (const auto& [length, k] : {std::pair{7, 7}, {90, 5}, {300, 3}, {70, 64}}) {
      const Problem problem{{width > 7 ? 2 : 19, length, width}, 1};
      const Placed<TypeParam> x(problem.shape, problem.arrangement, random);
      fill_rankable(x, random);
      ASSERT_NO_FATAL_FAILURE(check_topk(problem, x, k, random));
    }
  }
}

TYPED_TEST(Ranking, TopkOfLongLanes) {
  Random& random = this->random_;
  for (const index_t k : {2, 50, 300, 1024, 1025}) {
    const Problem problem{
        {between(random, 5000, 7000)}, 0, k == 50 ? Arrangement::scrambled : Arrangement::dense};
    const Placed<TypeParam> x(problem.shape, problem.arrangement, random);
    fill_rankable(x, random);
    ASSERT_NO_FATAL_FAILURE(check_topk(problem, x, k, random));
  }
}

TEST(RankingEdges, WinnerAtEveryPosition) {
  for (const index_t length : {2, 3, 7, 16, 19, 21, 64, 65, 300}) {
    for (const double special : {1.0, nan, -nan, inf}) {
      const auto square = zeros<float>({length, length});
      fill(square.diagonal(), special);
      std::vector<index_t> positions(static_cast<std::size_t>(length));
      std::iota(positions.begin(), positions.end(), 0);
      for (const int axis : {0, 1}) {
        EXPECT_THAT(argmax(square, axis).flat(), testing::ElementsAreArray(positions)) << special;
        EXPECT_THAT(topk(square, 2, axis).indices.select(axis, 0).flat(),
                    testing::ElementsAreArray(positions));
      }
    }
  }
}

TEST(RankingEdges, RowNumbersOutgrowNarrowKeys) {
  const auto x = zeros<std::int16_t>({66000, 32});
  x[65534][0] = x[65535][1] = x[65999][2] = x[3][3] = x[65536][3] = 1;
  EXPECT_THAT(argmax(x, 0).slice(":5").flat(), ElementsAre(65534, 65535, 65999, 3, 0));
  EXPECT_THAT(argmax(x, 0, {.select_last = true}).slice(":5").flat(),
              ElementsAre(65534, 65535, 65999, 65536, 65999));
}

TEST(RankingEdges, PeriodicInputOverflowsTheShortlist) {
  // Every large element falls into one of the groups that the first threshold comes from.
  Random random(5);
  const Problem problem{{30000}, 0};
  const Placed<float> x(problem.shape, problem.arrangement, random);
  for (index_t i = 0; i < problem.size(); ++i) {
    x[i] = i % 16 == 3 ? static_cast<float>(i) : -static_cast<float>(i % 16);
  }
  for (const index_t k : {2, 8, 8, 64}) check_topk(problem, x, k, random);
}

TEST(RankingEdges, TiesAndNans) {
  const std::vector<double> with_nan{3, nan, 9};
  EXPECT_EQ(argmax(TensorView(with_nan)), 1);
  EXPECT_EQ(argmin(TensorView(with_nan)), 1);
  EXPECT_EQ(argmax(TensorView(with_nan, {1, 3}), 1)[0].item(), 1);
  EXPECT_EQ(argmax(TensorView(with_nan, {3, 1}), 0)[0].item(), 1);
  EXPECT_THAT(topk(TensorView(with_nan), 3, {.largest = false}).indices.flat(),
              ElementsAre(0, 2, 1));

  const std::vector<double> negative_nan{1, -nan, 2};
  EXPECT_THAT(topk(TensorView(negative_nan), 1).indices.flat(), ElementsAre(1));

  const std::vector<float> tied{4, 7, 7, 7};
  EXPECT_EQ(argmax(TensorView(tied), 0).item(), 1);
  EXPECT_EQ(argmax(TensorView(tied), 0, {.select_last = true}).item(), 3);
  EXPECT_THAT(topk(TensorView(tied), 2).indices.flat(), ElementsAre(1, 2));

  const std::vector<std::uint8_t> bytes{0, 200, 3};
  EXPECT_THAT(topk(TensorView(bytes), 1).indices.flat(), ElementsAre(1));
  EXPECT_THAT(topk(TensorView(bytes), 1, {.largest = false}).indices.flat(), ElementsAre(0));
}

TEST(RankingEdges, Shapes) {
  const auto x = zeros<float>({50, 1000, 1});
  const auto indices = argmax(x, -1);
  EXPECT_EQ(indices.shape(), Shape({50, 1000}));
  EXPECT_EQ(std::ranges::count(indices.span(), 0), 50000);
  EXPECT_EQ(min_with_index(x, 0, {.keepdims = true}).values.shape(), Shape({1, 1000, 1}));
  EXPECT_EQ(topk(zeros<float>({0, 4}), 2, 1).values.shape(), Shape({0, 2}));
  EXPECT_EQ(topk(x, 0, 1).indices.shape(), Shape({50, 0, 1}));
  EXPECT_EQ(argmax(zeros<float>({0, 4}), 1).shape(), Shape({0}));
  EXPECT_EQ(argmax(x[0][0][0]), 0);
}

TEST(RankingEdges, FlatIndexCountsInRowMajorOrder) {
  const auto x = zeros<float>({3, 700, 4});
  x[2][600][1] = x[2][650][0] = 1;
  EXPECT_EQ(argmax(x.slice(":, ::2, :2")), (2 * 350 + 300) * 2 + 1);
  EXPECT_EQ(argmax(x.transpose()), 650 * 3 + 2);
}

TEST(RankingEdges, NarrowIndices) {
  const auto x = zeros<float>({2, 257});
  x[0][255] = x[1][7] = 1;
  const auto labels = zeros<std::uint8_t>({2});
  EXPECT_ERROR(argmax_into(labels, x, 1), overflow, "uint8", "257");
  EXPECT_ERROR(argmin<std::uint8_t>(x, 1), overflow, "argmin", "uint8", "257");
  EXPECT_THAT(labels.flat(), Each(0));
  argmax_into(labels, x.slice(":, :256"), 1);
  EXPECT_THAT(labels.flat(), ElementsAre(255, 7));
  const Tensor<std::uint8_t> made = argmax<std::uint8_t>(x.slice(":, :256"), 1);
  EXPECT_THAT(made.flat(), ElementsAre(255, 7));
  const auto shorts = zeros<std::int16_t>({2, 2});
  topk_into(zeros<float>({2, 2}), shorts, x, 2);
  EXPECT_THAT(shorts.flat(), ElementsAre(255, 0, 7, 0));
}

TEST(RankingEdges, OutputsThatOverlapTheInput) {
  const Tensor<std::int64_t> x({3, 9, 5, 8, 1, 2}, {2, 3});
  const auto order = zeros<std::int64_t>({2, 3});
  topk_into(x, order, x, 3);
  EXPECT_THAT(x.flat(), ElementsAre(9, 5, 3, 8, 2, 1));
  argmin_into(x[0], x, 0);
  EXPECT_THAT(x.flat(), ElementsAre(1, 1, 1, 8, 2, 1));
  EXPECT_ERROR(topk_into(order, order, x, 3), argument, "same memory");
}

TEST(RankingEdges, BadArguments) {
  const auto x = zeros<float>({2, 3});
  EXPECT_ERROR(argmax(zeros<float>({2, 0}), 1), shape, "argmax: axis 1 of shape [2, 0] is empty");
  EXPECT_ERROR(argmin(zeros<float>({0})), shape, "argmin", "[0]");
  EXPECT_ERROR(max_with_index(x, 2), axis, "max_with_index: axis 2", "[2, 3]");
  EXPECT_ERROR(argmax_into(zeros<int>({3}), x, 1), shape, "[3]", "[2]");
  EXPECT_ERROR(topk(x, 4), argument, "topk: k = 4", "[2, 3]");
  EXPECT_ERROR(softmax_topk(x, -1), argument, "softmax_topk: k = -1");
  EXPECT_ERROR(topk_into(zeros<float>({2, 2}), zeros<int>({2, 1}), x, 2), shape, "indices",
               "[2, 1]");
}

TEST(SoftmaxTopk, GivesTheSoftmaxOfTheBest) {
  Random random(13);
  std::normal_distribution<float> normal(0, 4);
  for (const Problem& problem : problems(random, 6)) {
    const Placed<float> x(problem.shape, problem.arrangement, random);
    for (index_t i = 0, size = problem.size(); i < size; ++i) x[i] = normal(random);
    const Problem picked =
        problem.with_length(between(random, 1, std::min<index_t>(problem.length(), 9)));
    const auto [values, indices] =
        softmax_topk(x.view(), picked.length(), problem.axis, {.temperature = 2});
    for (index_t i = 0; i < problem.lanes(); ++i) {
      const Lane lane = problem.lane(x, i);
      const Lane order = ranking_of(lane, true);
      const SoftmaxReference reference(lane, 2);
      const Lane got = picked.lane(values.data(), i);
      ASSERT_TRUE(std::equal(order.begin(), order.begin() + std::ssize(got),
                             picked.lane(indices.data(), i).begin()))
          << problem;
      for (std::size_t rank = 0; rank < got.size(); ++rank) {
        ASSERT_TRUE(
            Bounds<float>::probability(got[rank], reference, static_cast<std::size_t>(order[rank])))
            << problem;
      }
    }
  }
}

TEST(SoftmaxTopk, MaskedAndUndefinedLanes) {
  const Tensor<double> x({-inf, -inf, nan, 1, -inf, 2}, {3, 2});
  const auto is_nan = testing::IsNan();
  EXPECT_THAT(softmax_topk(x, 2).values.flat(), ElementsAre(is_nan, is_nan, is_nan, is_nan, 1, 0));
  softmax_topk_into(x, zeros<int>({3, 2}), x, 2, {.masked_rows_to_zero = true});
  EXPECT_THAT(x.flat(), ElementsAre(0, 0, is_nan, is_nan, 1, 0));
}

}  // namespace
}  // namespace ndv::test
