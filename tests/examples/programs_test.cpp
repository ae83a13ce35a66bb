// Runs the pipelines' programs as a user would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "examples/running.hpp"
#include "ndview/io/npy.hpp"

namespace examples {
namespace {

class Programs : public ndv::test::RunningPrograms {
 protected:
  /// What `program` prints for a file of these values.
  std::string output_for(const std::string& program, const std::vector<double>& values,
                         const ndv::Shape& shape) {
    ndv::save_npy(path("x.npy"), ndv::TensorView(values, shape));
    return output_of(program, {"x.npy"});
  }
};

TEST_F(Programs, ReadAUsersFile) {
  EXPECT_EQ(output_for(YOLO_PROGRAM, {10, 160, 4, 6, 0.1, 0.5}, {1, 6, 1}),
            "objects in a frame of 1280 x 720: 1\nclass 1, score 0.5, box [16. 34. 24. 46.]\n");
  EXPECT_EQ(output_for(SEGMENTATION_PROGRAM, {1, 0, 0, 1}, {1, 2, 1, 2}),
            "a label image of [4, 8], in outline:\n[[0 0 0 0 1 1 1 1]\n [0 0 0 0 1 1 1 1]\n"
            " [0 0 0 0 1 1 1 1]\n [0 0 0 0 1 1 1 1]]\n");
  EXPECT_EQ(output_for(CTC_PROGRAM, {0, 1, 0, 1, 1, 0, 1, 0}, {2, 2, 2}),
            "2 frames hold [1]\n2 frames hold []\n");
  EXPECT_EQ(output_for(SAMPLING_PROGRAM, {9, 0, 0, 0, 0, 9}, {1, 2, 3}),
            "tokens [2]\nhave probabilities [1.]\nten draws: 2 2 2 2 2 2 2 2 2 2\n");
}

TEST_F(Programs, ReachTheLibraryFromCpp17AndGetStatusCodes) {
  const std::string output = output_of(CPP17_PROGRAM, {});
  EXPECT_TRUE(succeeded);
#if !defined(_MSC_VER)  // which gives every standard the number of C++98
  EXPECT_THAT(output, testing::StartsWith("__cplusplus is 201703\n"));
#endif
  EXPECT_THAT(output, testing::HasSubstr("label 0, probability 0.665241\n"
                                         "label 1, probability 0.964663\n"
                                         "status 1: "));
  EXPECT_THAT(output, testing::HasSubstr("status 2: softmax_topk: "));
}

TEST_F(Programs, SayWhenTheirDataIsSynthetic) {
  for (const char* program : {YOLO_PROGRAM, SEGMENTATION_PROGRAM, CTC_PROGRAM, SAMPLING_PROGRAM}) {
    EXPECT_NE(output_of(program, {}), "") << program;
    EXPECT_TRUE(succeeded) << program;
    EXPECT_THAT(read("err"), testing::HasSubstr("synthetic")) << program;
  }
}

TEST_F(Programs, ExplainBadInput) {
  const auto expect_complaint = [&](const std::string& output, const std::string& complaint) {
    EXPECT_EQ(output, "");
    EXPECT_FALSE(succeeded);
    EXPECT_THAT(read("err"), testing::HasSubstr(complaint));
  };
  expect_complaint(output_of(CTC_PROGRAM, {"missing.npy"}), "missing.npy: cannot open");
  expect_complaint(output_of(CTC_PROGRAM, {"a.npy", "b.npy"}), "usage");
  expect_complaint(output_for(CTC_PROGRAM, {1, 2}, {2}), "[2], not [batch, frames, tokens]");
  expect_complaint(output_for(SAMPLING_PROGRAM, {}, {1, 0, 3}), "out of range");
}

}  // namespace
}  // namespace examples
