// The sampler, against a plain sort in long double and against answers worked out on paper.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "ndview/sampling.hpp"
#include "ops/support.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Floats = std::vector<float>;

struct Kept {
  Int64s tokens;
  std::vector<long double> probabilities;
};

/// The four steps as they are defined. `slack` loosens top-p and min-p by that share.
Kept plainly_kept(const Floats& row, const SamplerOptions& options, double slack = 0) {
  const float* const logits = row.data();
  Int64s tokens(row.size());
  std::iota(tokens.begin(), tokens.end(), 0);
  std::ranges::sort(tokens, {}, [&](index_t token) { return std::pair(-logits[token], token); });
  if (options.top_k > 0 && options.top_k < std::ssize(row))
    tokens.resize(static_cast<std::size_t>(options.top_k));
  const auto weight = [&](index_t token) {
    return std::exp((static_cast<long double>(logits[token]) - logits[tokens[0]]) /
                    options.temperature);
  };
  long double total = 0;
  for (const index_t token : tokens) total += weight(token);

  Kept kept;
  long double mass = 0;
  for (const index_t token : tokens) {
    const bool is_past_nucleus = options.top_p < 1 && mass >= options.top_p * total * (1 + slack);
    const bool is_unlikely = weight(token) <= options.min_p * (1 - slack);
    if (mass > 0 && (is_past_nucleus || is_unlikely)) break;
    kept.tokens.push_back(token);
    mass += kept.probabilities.emplace_back(weight(token));
  }
  for (long double& probability : kept.probabilities) probability /= mass;
  return kept;
}

SamplerOptions random_sampler_options(Random& random) {
  const auto one_of = [&](std::vector<double> choices) {
    return choices[random() % choices.size()];
  };
  return {.temperature = one_of({1, 0.7, 2.5}),
          .top_k = static_cast<std::size_t>(one_of({0, 0, 0, 1, 2, 40, 300})),
          .top_p = one_of({1, 1, 0, 0.31, 0.93}),
          .min_p = one_of({0, 0, 0.003, 0.2}),
          .seed = random()};
}

/// Quarters, so that there are ties and every float type holds them. Some tokens are masked.
Floats random_logits(index_t count, Random& random) {
  Floats row;
  for (index_t i = 0; i < count; ++i) {
    const auto quarters = static_cast<float>(between(random, -20, 20) + between(random, -20, 20));
    row.push_back(i > 0 && between(random, 0, 9) == 0 ? -infinite : quarters / 4);
  }
  return row;
}

Int64s kept_tokens(const Floats& row, const SamplerOptions& options) {
  return to_vector(Sampler(options).candidates(row).indices);
}

Int64s draws_from(Sampler& sampler, const auto& logits, int count) {
  Int64s tokens;
  for (int i = 0; i < count; ++i) tokens.push_back(sampler(logits).value_or(-1));
  return tokens;
}

template <class T>
void check_candidates(index_t count, Arrangement arrangement, Random& random) {
  const Floats row = random_logits(count, random);
  const Placed<T> logits({count}, arrangement, random);
  for (index_t i = 0; i < count; ++i) logits[i] = static_cast<T>(row.data()[i]);
  const SamplerOptions options = random_sampler_options(random);
  Sampler sampler(options);
  const auto [probabilities, tokens] = sampler.candidates(logits.view());

  // The sums are float32, so a token that close to the edge may fall on either side.
  const Kept fewest = plainly_kept(row, options, -1e-6);
  Kept most = plainly_kept(row, options, 1e-6);
  ASSERT_GE(tokens.size(), std::ssize(fewest.tokens)) << count;
  ASSERT_LE(tokens.size(), std::ssize(most.tokens)) << count;
  most.tokens.resize(static_cast<std::size_t>(tokens.size()));
  ASSERT_EQ(to_vector(tokens), most.tokens);
  const Kept wanted =
      plainly_kept(row, {.temperature = options.temperature, .top_k = tokens.size()});
  for (index_t i = 0; i < tokens.size(); ++i) {
    const auto probability = static_cast<double>(wanted.probabilities.data()[i]);
    ASSERT_NEAR(probabilities(i), probability, 2 * FLT_EPSILON * probability);
  }
  ASSERT_THAT(draws_from(sampler, logits.view(), 10),
              testing::Each(testing::AnyOfArray(most.tokens)));
}

TEST(Sampler, KeepsWhatASortKeeps) {
  Random random(1);
  for (index_t count = 1; count < 3000; count += 1 + (count / 25)) {
    check_candidates<float>(count, Arrangement::dense, random);
    check_candidates<float>(count, Arrangement::scrambled, random);
    check_candidates<float16>(count, Arrangement::dense, random);
    check_candidates<bfloat16>(count, Arrangement::scrambled, random);
  }
  check_candidates<double>(100, Arrangement::dense, random);
}

TEST(Sampler, AppliesTemperatureThenTopKThenTopPThenMinP) {
  const Floats row{std::log(0.1F), std::log(0.4F), std::log(0.2F), std::log(0.3F)};
  EXPECT_THAT(kept_tokens(row, {}), ElementsAre(1, 3, 2, 0));
  // Two tokens hold 0.7 of the whole, but 7/9 of the best three, and 25/30 once squared.
  EXPECT_THAT(kept_tokens(row, {.top_p = 0.75}), ElementsAre(1, 3, 2));
  EXPECT_THAT(kept_tokens(row, {.top_k = 3, .top_p = 0.75}), ElementsAre(1, 3));
  EXPECT_THAT(kept_tokens(row, {.temperature = 0.5, .top_p = 0.75}), ElementsAre(1, 3));
  // Had min-p come first, two tokens would hold 7/9 of what is left.
  EXPECT_THAT(kept_tokens(row, {.top_p = 0.75, .min_p = 0.4}), ElementsAre(1, 3, 2));
  EXPECT_THAT(kept_tokens(row, {.temperature = 0.5, .min_p = 0.4}), ElementsAre(1, 3));
}

TEST(Sampler, GivesATieAtTheEdgeToTheLowestToken) {
  const Floats row{-infinite, 5, 5, 5, 5};
  EXPECT_THAT(kept_tokens(row, {.temperature = 0}), ElementsAre(1));
  EXPECT_THAT(kept_tokens(row, {.top_k = 2}), ElementsAre(1, 2));
  EXPECT_THAT(kept_tokens(row, {.top_p = 0.5}), ElementsAre(1, 2));
  EXPECT_THAT(kept_tokens(row, {.top_p = 0.51}), ElementsAre(1, 2, 3));
  EXPECT_THAT(kept_tokens(row, {.min_p = 1}), ElementsAre(1, 2, 3, 4));
}

TEST(Sampler, DrawsEachTokenWithItsProbability) {
  constexpr int draws = 20000;
  Random random(2);
  const Floats row = random_logits(600, random);
  for (const SamplerOptions& options :
       {SamplerOptions{}, SamplerOptions{.temperature = 2, .top_k = 30},
        SamplerOptions{.top_p = 0.4}, SamplerOptions{.temperature = 3, .top_p = 0.9, .min_p = 0.2},
        SamplerOptions{.top_k = 300, .top_p = 0.8}, SamplerOptions{.min_p = 0.05}}) {
    Sampler sampler(options);
    std::map<index_t, int> counts;
    for (const index_t token : draws_from(sampler, row, draws)) ++counts[token];

    // Pearson's statistic, with rare tokens pooled until 20 draws are expected of them.
    const Kept kept = plainly_kept(row, options);
    long double statistic = 0;
    long double expected = 0;
    int seen = 0;
    int pools = 0;
    for (std::size_t i = kept.tokens.size(); i-- > 0;) {
      expected += draws * kept.probabilities[i];
      seen += counts[kept.tokens[i]];
      counts.erase(kept.tokens[i]);
      if (expected < 20) continue;
      statistic += (seen - expected) * (seen - expected) / expected;
      expected = seen = 0;
      ++pools;
    }
    EXPECT_THAT(counts, testing::IsEmpty());
    EXPECT_LT(statistic, pools + (5 * std::sqrt(2.0 * pools)));
  }
}

TEST(Sampler, TakesItsRandomNumbersFromTheStandardEngineAlone) {
  // Among 1,024 equal tokens, a draw is the top ten bits of the engine's next number.
  std::mt19937_64 engine(7);
  Int64s wanted(50);
  for (index_t& token : wanted) token = static_cast<index_t>(engine() >> 54);
  const Floats row(1024);
  Sampler sampler({.seed = 7});
  EXPECT_EQ(sampler.candidates(row).indices.size(), 1024);
  EXPECT_EQ(draws_from(sampler, row, 50), wanted);

  Sampler copy = sampler;
  EXPECT_EQ(draws_from(copy, row, 50), draws_from(sampler, row, 50));
}

TEST(Sampler, HasNoTokenForARowWithNoDistribution) {
  for (const SamplerOptions& options :
       {SamplerOptions{}, SamplerOptions{.temperature = 0}, SamplerOptions{.top_k = 5},
        SamplerOptions{.top_p = 0.5}, SamplerOptions{.min_p = 0.1}}) {
    Sampler sampler(options);
    std::vector<Floats> rows{{}, {-infinite}, Floats(300, -infinite)};
    for (const std::size_t place : {0U, 17U, 299U}) {
      for (const float special : {NAN, -NAN, infinite})
        rows.emplace_back(300, 1.F)[place] = special;
    }
    for (const Floats& row : rows) {
      EXPECT_EQ(sampler(row), std::nullopt);
      const auto [probabilities, tokens] = sampler.candidates(row);
      EXPECT_EQ(probabilities.shape(), Shape{0});
      EXPECT_EQ(tokens.shape(), Shape{0});
    }
    EXPECT_EQ(sampler(Floats{-infinite, -80, -infinite}), 1);
  }
}

TEST(Sampler, DrawsAKeptTokenFromAnyFiniteValues) {
  Random random(3);
  const Floats extremes{FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, -FLT_MIN, 0, -0.F, 1, 1e30F, -infinite};
  for (const double temperature : {DBL_TRUE_MIN, 1e-45, 1e-6, 1.0, 1e30, 1e39, DBL_MAX}) {
    for (int turn = 0; turn < 100; ++turn) {
      Floats row{extremes[random() % (extremes.size() - 1)]};
      for (index_t i = between(random, 0, 5); i > 0; --i)
        row.push_back(extremes[random() % extremes.size()]);
      SamplerOptions options = random_sampler_options(random);
      options.temperature = temperature;
      Sampler sampler(options);
      const auto [probabilities, tokens] = sampler.candidates(row);
      ASSERT_NEAR(sum(probabilities), 1, 1e-6) << temperature << TensorView(row);
      ASSERT_EQ(tokens(0), std::ranges::max_element(row) - row.begin());
      ASSERT_THAT(draws_from(sampler, row, 5),
                  testing::Each(testing::AnyOfArray(to_vector(tokens))))
          << temperature << TensorView(row);
    }
  }
}

TEST(Sampler, AllocatesForTheFirstTokenAlone) {
  Random random(4);
  for (int turn = 0; turn < 30; ++turn) {
    Sampler sampler(random_sampler_options(random));
    EXPECT_EQ(sampler(Floats(5000, NAN)), std::nullopt);
    const Tensor<float> logits(random_logits(5000, random));
    const auto halves = cast<float16>(logits);
    const auto rising = arange(5000.F);
    const Int64s history{1, 2, 1};
    const std::vector<std::uint32_t> words(157, 0x55555555);
    const auto next_tokens = [&] {
      penalize(logits, history, {.repetition = 1.1});
      apply_bitmask(logits, words);
      EXPECT_TRUE(sampler(logits) && sampler(halves) && sampler(rising) && sampler(logits.flip(0)));
    };
    EXPECT_EQ(allocations_in(next_tokens), 0);
  }
}

TEST(Sampler, RefusesBadOptionsAndShapes) {
  EXPECT_ERROR(Sampler({.temperature = -1}), argument, "temperature = -1");
  EXPECT_ERROR(Sampler({.temperature = infinite}), argument, "temperature = inf");
  EXPECT_ERROR(Sampler({.top_k = -1}), argument, "top_k = -1", "0 switches it off");
  EXPECT_ERROR(Sampler({.top_p = 95}), argument, "top_p = 95");
  EXPECT_ERROR(Sampler({.top_p = NAN}), argument, "top_p = nan");
  EXPECT_ERROR(Sampler({.min_p = -0.5}), argument, "min_p = -0.5");
  EXPECT_ERROR(Sampler()(zeros<float>({1, 3, 5})), shape, "[1, 3, 5]", "x[0][-1]");
  EXPECT_ERROR(Sampler().candidates(zeros<float>({})), shape, "one axis");
}

}  // namespace
}  // namespace ndv::test
