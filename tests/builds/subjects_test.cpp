// Holds every build that is linked in to the same reference.
#include <gtest/gtest.h>

#include <string_view>

#include "builds/subject.hpp"
#include "support/lanes.hpp"
#include "support/target.hpp"

namespace ndv::test {

std::vector<Subject>& subjects() {
  static std::vector<Subject> all;
  return all;
}

bool enlist(const Subject& subject) {
  subjects().push_back(subject);
  return true;
}

namespace {

void check_subject(const Subject& subject, Subject::Extents extents, const std::vector<float>& x) {
  const Problem problem{extents, 1};
  std::vector<float> probabilities(x.size());
  std::vector<float> logs(x.size());
  std::vector<std::int64_t> labels(static_cast<std::size_t>(problem.lanes()));
  subject.softmax(probabilities.data(), x.data(), extents, true);
  subject.log_softmax(logs.data(), x.data(), extents);
  subject.argmax(labels.data(), x.data(), extents);

  for (index_t i = 0; i < problem.lanes(); ++i) {
    const Lane lane = problem.lane(x.data(), i);
    const SoftmaxReference reference(lane);
    const Lane got = problem.lane(probabilities.data(), i);
    const Lane got_logs = problem.lane(logs.data(), i);
    ASSERT_EQ(labels[static_cast<std::size_t>(i)], best_of(lane, true, false))
        << subject.name << ' ' << problem;
    for (std::size_t j = 0; j < lane.size(); ++j) {
      ASSERT_TRUE(reference.is_masked ? got[j] == 0
                                      : Bounds<float>::probability(got[j], reference, j))
          << subject.name << ' ' << problem << ": " << got[j];
      ASSERT_TRUE(Bounds<float>::log_probability(got_logs[j], reference, j))
          << subject.name << ' ' << problem << ": " << got_logs[j];
    }
  }
}

TEST(Builds, AllMeetTheBoundsOnFiniteAndMaskedInput) {
  ASSERT_FALSE(subjects().empty());
  constexpr std::int64_t shapes[][3] = {{70, 2, 1}, {40, 9, 1},  {3, 101, 1}, {1, 40000, 1},
                                        {9, 5, 3},  {1, 21, 75}, {1, 9001, 3}};
  Random random(1);
  for (const auto& extents : shapes) {
    for (const auto& [mean, deviation] : {std::pair{0.0F, 4.0F}, {0.0F, 1e-3F}, {1e8F, 30.0F}}) {
      std::normal_distribution<float> normal(mean, deviation);
      std::vector<float> x(static_cast<std::size_t>(extents[0] * extents[1] * extents[2]));
      for (float& logit : x) logit = random() % 3 == 0 ? static_cast<float>(-inf) : normal(random);
      for (const Subject& subject : subjects()) check_subject(subject, extents, x);
    }
  }
}

TEST(Builds, AllTellSubnormalsApart) {
  const std::vector<float> x{0, 1e-42F, 2e-42F, -1e-42F};
  for (const Subject& subject : subjects()) {
    std::int64_t label = -1;
    subject.argmax(&label, x.data(), {1, 4, 1});
    EXPECT_EQ(label, 2) << subject.name;
  }
}

TEST(Builds, AllPickTheExpectedTarget) {
  for (const Subject& subject : subjects()) {
    const bool is_scalar = subject.name == std::string_view("scalar");
    EXPECT_EQ(subject.target(), is_scalar ? "scalar" : expected_target()) << subject.name;
  }
}

}  // namespace
}  // namespace ndv::test
