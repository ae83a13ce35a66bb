// The functions that change logits in place: penalize and apply_bitmask.
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include "ndview/sampling.hpp"
#include "ops/support.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

TEST(Penalize, ScalesOnceAndThenSubtracts) {
  std::vector<float> logits{4, -4, 4, 4, -infinite};
  penalize(logits, {0, 1, 2, 2, 2, 4}, {.repetition = 2, .frequency = 0.5, .presence = 0.25});
  EXPECT_THAT(logits, ElementsAre(1.25, -8.75, 0.25, 4, -infinite));
  penalize(logits, Int64s(), {.repetition = 2});
  penalize(logits, {0, 1});
  EXPECT_THAT(logits, ElementsAre(1.25, -8.75, 0.25, 4, -infinite));
}

TEST(Penalize, CountsAHistoryOfAnyLength) {
  Random random(1);
  for (const auto& [vocabulary, length] :
       {std::pair{1, 3}, {50, 1}, {1536, 9000}, {4000, 2000}, {20000, 30000}}) {
    Placed<double> logits({vocabulary}, Arrangement::scrambled, random);
    const Placed<std::int32_t> history({length}, Arrangement::scrambled, random);
    fill(logits.view(), 8);
    std::map<index_t, int> counts;
    for (index_t i = 0; i < length; ++i)
      ++counts[history[i] = static_cast<std::int32_t>(between(random, 0, vocabulary - 1))];
    penalize(logits.view(), history.view(), {.repetition = 4, .frequency = 1});
    for (index_t token = 0; token < vocabulary; ++token)
      ASSERT_EQ(logits[token], counts[token] == 0 ? 8 : 2 - counts[token]) << token;
    EXPECT_TRUE(logits.gaps_survived());
  }
}

TEST(Penalize, RefusesBadArgumentsBeforeItWrites) {
  const auto logits = row_of<float>({1, 2, 3});
  EXPECT_ERROR(penalize(logits, {0, 3}, {.presence = 1}), index, "token 3", "position 1", "[3]");
  EXPECT_ERROR(penalize(logits, {0, -1}, {.presence = 1}), index, "token -1");
  EXPECT_ERROR(penalize(logits, std::vector{UINT64_MAX}), index, "18446744073709551615");
  EXPECT_ERROR(penalize(logits, {0}, {.repetition = 0}), argument, "repetition = 0");
  EXPECT_ERROR(penalize(logits, {0}, {.frequency = NAN}), argument, "frequency = nan");
  EXPECT_ERROR(penalize(logits.unsqueeze(0), {0}), shape, "the logits", "[1, 3]");
  EXPECT_ERROR(penalize(logits, zeros<int>({1, 2})), shape, "the history", "[1, 2]");
  EXPECT_THAT(to_vector(logits), ElementsAre(1, 2, 3));
}

template <class T, class Word>
void check_bitmask(index_t count, Arrangement arrangement, Random& random) {
  Placed<T> logits({count}, arrangement, random);
  const Placed<Word> words({(count + 31) / 32}, arrangement, random);
  fill(logits.view(), 3);
  for (index_t i = 0; i < words.view().size(); ++i) {
    const std::uint64_t choices[] = {0, UINT64_MAX, random(), random()};
    words[i] = static_cast<Word>(choices[random() % 4]);
  }
  apply_bitmask(logits.view(), words.view());
  for (index_t i = 0; i < count; ++i) {
    const bool is_allowed = (words[i / 32] >> (i % 32) & 1) != 0;
    ASSERT_EQ(static_cast<float>(logits[i]), is_allowed ? 3 : -infinite) << i << " of " << count;
  }
  EXPECT_TRUE(logits.gaps_survived());
}

TEST(ApplyBitmask, MasksEachTokenWhoseBitIsClear) {
  Random random(1);
  for (index_t count = 0; count <= 131; ++count) {
    check_bitmask<float, std::int32_t>(count, Arrangement::dense, random);
    check_bitmask<float, std::uint32_t>(count, Arrangement::scrambled, random);
    check_bitmask<double, std::uint32_t>(count, Arrangement::dense, random);
    check_bitmask<float16, std::int32_t>(count, Arrangement::dense, random);
    check_bitmask<bfloat16, std::int32_t>(count, Arrangement::dense, random);
  }
}

TEST(ApplyBitmask, RefusesTooFewWordsBeforeItWrites) {
  std::vector<float> logits(33, 1);
  EXPECT_ERROR(apply_bitmask(logits, {0}), shape, "1 words", "[33]", "need 2");
  EXPECT_ERROR(apply_bitmask(logits, zeros<int>({1, 2})), shape, "the bitmask", "[1, 2]");
  EXPECT_THAT(logits, testing::Each(1));
  apply_bitmask(logits, {0, 1, 7});
  EXPECT_EQ(Sampler()(logits), 32);
}

}  // namespace
}  // namespace ndv::test
