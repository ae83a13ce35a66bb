// Runs the ner program as a user would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "examples/running.hpp"
#include "ndview/io/npy.hpp"

namespace {

using testing::HasSubstr;

struct Row {
  std::string token;
  std::string label;
  double confidence = 0;
};

/// The lines that end in a number, which leaves out headings.
std::vector<Row> rows_of(const std::string& table) {
  std::vector<Row> rows;
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    Row row;
    if (std::istringstream(line) >> row.token >> row.label >> row.confidence) rows.push_back(row);
  }
  return rows;
}

class Ner : public ndv::test::RunningPrograms {
 protected:
  std::vector<Row> run(const std::vector<std::string>& files) {
    return rows_of(output_of(NER_PROGRAM, files));
  }
};

TEST_F(Ner, AgreesWithPyTorch) {
  const std::vector<Row> expected = rows_of(read(NER_DATA "/pytorch.txt"));
  const std::vector<Row> rows = run({});
  EXPECT_TRUE(succeeded);
  ASSERT_EQ(std::ssize(rows), ndv::load_npy(NER_DATA "/logits.npy").extent(1));
  ASSERT_EQ(rows.size(), expected.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(rows[i].token, expected[i].token);
    EXPECT_EQ(rows[i].label, expected[i].label);
    // Six printed decimals, and float32 rounding on both sides.
    EXPECT_NEAR(rows[i].confidence, expected[i].confidence, 2e-6) << rows[i].token;
  }
}

TEST_F(Ner, TakesAUsersLogits) {
  const double ln3 = 1.0986122886681098;
  const double logits[] = {0, ln3, 2 * ln3, 0};
  write("tokens.txt", "in\r\nOslo\r\n");
  write("labels.txt", "LOC\nO");
  using testing::ElementsAre;
  using testing::FieldsAre;
  for (const ndv::Shape& shape : {ndv::Shape{2, 2}, ndv::Shape{1, 2, 2}, ndv::Shape{2, 1, 2}}) {
    ndv::save_npy(path("x.npy"), ndv::TensorView(logits, shape));
    EXPECT_THAT(run({"x.npy"}), ElementsAre(FieldsAre("0", "1", 0.75), FieldsAre("1", "0", 0.9)));
  }
  EXPECT_THAT(run({"x.npy", "tokens.txt", "labels.txt"}),
              ElementsAre(FieldsAre("in", "O", 0.75), FieldsAre("Oslo", "LOC", 0.9)));
}

TEST_F(Ner, ExplainsBadInput) {
  const auto complaint = [&](const std::vector<std::string>& files) {
    EXPECT_TRUE(run(files).empty());
    EXPECT_FALSE(succeeded);
    return read("err");
  };
  ndv::save_npy(path("flat.npy"), ndv::zeros<float>({4}));
  ndv::save_npy(path("empty.npy"), ndv::zeros<float>({4, 0}));
  ndv::save_npy(path("x.npy"), ndv::zeros<float>({4, 2}));
  write("tokens.txt", "one\n");
  EXPECT_THAT(complaint({"missing.npy"}), HasSubstr("missing.npy: cannot open"));
  EXPECT_THAT(complaint({"flat.npy"}), HasSubstr("[tokens, labels]"));
  EXPECT_THAT(complaint({"empty.npy"}), HasSubstr("no logits"));
  EXPECT_THAT(complaint({"x.npy", "tokens.txt"}), HasSubstr("the logits need 4"));
}

}  // namespace
