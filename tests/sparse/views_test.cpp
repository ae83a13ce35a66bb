#include "ndview/sparse/views.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <sstream>
#include <vector>

#include "ndview/sparse/formats/print.hpp"
#include "sparse/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;
using Ints = std::vector<std::int32_t>;

static_assert(std::is_trivially_copy_constructible_v<CsrView<float>>);
static_assert(std::is_convertible_v<Csr<float>, CsrView<const float>>);
static_assert(std::is_convertible_v<Bsr<float>, Bsr<const float>>);
static_assert(!std::is_constructible_v<CsrView<float>, CsrView<const float>>);
static_assert(!std::is_constructible_v<CsrView<float>, BsrView<float>>);
static_assert(std::ranges::forward_range<decltype(std::declval<Coo<float>>().entries())>);

//  . 1 . 2
//  . . . .
//  3 . . .
class SparseViews : public testing::Test {
 protected:
  [[nodiscard]] CsrView<float, std::int32_t> csr() { return {{3, 4}, offsets, columns, values}; }
  [[nodiscard]] CooView<float, std::int32_t> coo() {
    return {{3, 4}, TensorView(coordinates, {3, 2}), values};
  }

  Ints offsets{0, 2, 2, 3};
  Ints columns{1, 3, 0};
  Ints coordinates{0, 1, 0, 3, 2, 0};
  std::vector<float> values{1, 2, 3};
};

TEST_F(SparseViews, ReportWhatTheyWereGivenWithoutCopying) {
  const CsrView s({3, 4}, offsets, columns, values);
  static_assert(std::is_same_v<decltype(s), const CsrView<float, std::int32_t>>);
  EXPECT_EQ(s.format(), SparseFormat::csr);
  EXPECT_EQ(s.dtype(), DType::float32);
  EXPECT_EQ(s.shape(), (Shape{3, 4}));
  EXPECT_EQ(s.extent(-1), 4);
  EXPECT_EQ(s.size(), 12);
  EXPECT_EQ(s.nnz(), 3);
  EXPECT_EQ(s.row_offsets().data(), offsets.data());
  EXPECT_EQ(s.columns().data(), columns.data());
  EXPECT_EQ(s.values().data(), values.data());
  EXPECT_EQ(to_vector(s.row_offsets()), offsets);
  EXPECT_EQ(to_vector(coo().indices()), coordinates);
  EXPECT_EQ(s[2].values().data(), &values[2]);

  const Tensor<float> blocks = zeros<float>({3, 2, 5});
  const BsrView bsr({6, 20}, offsets, columns, blocks);
  EXPECT_EQ(bsr.block_shape(), (Shape{2, 5}));
  EXPECT_EQ(bsr.block_count(), 3);
  EXPECT_EQ(bsr.nnz(), 30);
  EXPECT_EQ(bsr.blocks().data(), blocks.data());
  EXPECT_EQ(to_vector(bsr.block_columns()), columns);
}

TEST_F(SparseViews, IndexLikeDenseOnes) {
  EXPECT_EQ(csr().at(0, -1), 2);
  EXPECT_EQ(coo().at({-1, 0}), 3);
  const float value = csr()[0][3];
  EXPECT_EQ(value, 2);
  EXPECT_EQ(coo()[1][1].item(), 0);
  EXPECT_ERROR(csr().at(3, 0), index, "at: index 3", "[3, 4]");
  EXPECT_ERROR(csr().at(1), index, "[1]", "[3, 4]");
  EXPECT_ERROR(csr()[-4], index, "-4", "[3, 4]");
  EXPECT_ERROR(coo()[0][0][0], index, "too many");
  EXPECT_ERROR(coo()[0].item(), shape, "[4]");
}

TEST_F(SparseViews, EntriesWriteThroughToTheValues) {
  for (auto [index, value] : csr().entries()) value = static_cast<float>(10 * index[0] + index[1]);
  EXPECT_THAT(values, ElementsAre(1, 3, 20));
}

TEST_F(SparseViews, PartsOfATemporaryKeepItsArraysAlive) {
  const auto make = [&] {
    return Csr({3, 4}, Tensor(Ints(offsets)), Tensor(Ints(columns)), Tensor(std::vector(values)));
  };
  const Tensor<float, 1> kept_values = make().values();
  const Tensor<const std::int32_t, 1> kept_columns = make().columns();
  const Coo<float, std::int32_t> row = make()[0];
  const auto entries = make().entries();
  EXPECT_EQ(to_vector(kept_values), values);
  EXPECT_EQ(to_vector(kept_columns), columns);
  EXPECT_EQ(row.at(3), 2);
  EXPECT_EQ((*entries.begin()).value, 1);
}

TEST_F(SparseViews, RefuseIndicesOutOfRange) {
  columns[1] = 4;
  EXPECT_ERROR(csr(), index, "CsrView: column 4 of entry 1", "[3, 4]");
  columns[1] = -1;
  EXPECT_ERROR(csr(), index, "column -1 of entry 1");
  coordinates[4] = 3;
  EXPECT_ERROR(coo(), index, "CooView: index [3, 0] of entry 2", "[3, 4]");
  const Ints linear{0, 12, 1};
  EXPECT_ERROR(CooView({3, 4}, linear, values), index, "linear index 12 of entry 1");
  const Tensor<float> blocks = zeros<float>({3, 2, 2});
  EXPECT_ERROR(BlockView({6, 8}, TensorView(coordinates, {3, 2}), blocks), index,
               "[3, 0] of block 2", "[3, 4] blocks of shape [6, 8]");
  EXPECT_ERROR(BsrView({6, 8}, offsets, columns, blocks), index, "column -1 of block 1");
}

TEST_F(SparseViews, RefuseBadOffsets) {
  offsets = {1, 2, 2, 3};
  EXPECT_ERROR(csr(), index, "row_offsets[0] is 1, but must be 0");
  offsets = {0, 9, 2, 3};
  EXPECT_ERROR(csr(), index, "row_offsets[2] is 2", "fall from 9");
  offsets = {0, 2, 2, 2};
  EXPECT_ERROR(csr(), index, "row_offsets[3] is 2", "nnz, 3");
  offsets = {0, 2, 3};
  EXPECT_ERROR(csr(), shape, "row_offsets has shape [3]", "3 rows");
}

TEST_F(SparseViews, RefuseShapesThatDoNotFit) {
  const TensorView pairs(coordinates, {3, 2});
  const Tensor<float> blocks = zeros<float>({3, 2, 2});
  EXPECT_ERROR(CooView({3, 4, 5}, pairs, values), shape, "[3, 2]", "must have [3, 3]");
  EXPECT_ERROR(CooView({3, -4}, pairs, values), shape, "negative");
  EXPECT_ERROR(CooView({INT64_MAX, 4}, pairs, values), overflow, "overflows");
  EXPECT_ERROR(CooView({3, 4}, pairs, blocks), shape, "values has shape [3, 2, 2]");
  EXPECT_ERROR(CsrView({3, 4, 1}, offsets, columns, values), shape, "rank 2");
  EXPECT_ERROR(BlockView({6, 9}, pairs, blocks), shape, "blocks of [2, 2] do not tile", "[6, 9]");
  EXPECT_ERROR(BlockView({6, 8}, pairs, blocks.view().narrow(1, 0, 0)), shape, "do not tile");
  EXPECT_ERROR(BsrView({6, 8}, offsets, columns, values), shape, "[count, height, width]");
  values.pop_back();
  EXPECT_ERROR(csr(), shape, "columns has shape [3]", "2 values");
  EXPECT_ERROR(coo(), shape, "indices has shape [3, 2]", "2 values");
}

TEST_F(SparseViews, PrintTheirEntries) {
  const auto printed = [](const auto& s) { return (std::ostringstream() << s).str(); };
  values = {1.5, -20, 3};
  EXPECT_EQ(printed(csr()),
            "csr float32 [3, 4], 3 stored\n  [0, 1]    1.5\n  [0, 3]  -20.\n  [2, 0]    3.");
  EXPECT_EQ(printed(csr()[1]), "coo float32 [4], 0 stored");
  EXPECT_EQ(printed(csr()[0][1]), "1.5");
  values.resize(21);
  const std::string text = printed(
      BlockView({3, 14}, TensorView(coordinates.data(), {1, 2}), TensorView(values, {1, 3, 7})));
  EXPECT_THAT(text, testing::StartsWith("block float32 [3, 14], 21 stored in blocks of [3, 7]\n"));
  EXPECT_THAT(text, testing::HasSubstr("\n  [1, 9]    0.\n  ...\n  [1, 11]    0.\n"));
}

/// Holds `at`, `entries` and the order flags against the truth.
template <class S>
void expect_stands_for(const S& s, const TensorView<const float>& dense,
                       const TensorView<const int>& times_stored) {
  ASSERT_EQ(s.shape(), dense.shape());
  const Tensor<float> sums = zeros<float>(s.shape());
  const Tensor<int> counts = zeros<int>(s.shape());
  const Tensor<float> looked_up = zeros<float>(s.shape());
  const index_t unit_size = S::format() >= SparseFormat::block ? s.values().size_from(1) : 1;
  std::vector<index_t> unit_starts;
  index_t seen = 0;
  for (const auto& [index, value] : s.entries()) {
    const index_t flat =
        std::inner_product(index.begin(), index.end(), sums.strides().begin(), index_t{0});
    sums.data()[flat] += value;
    ++counts.data()[flat];
    if (seen++ % unit_size == 0) unit_starts.push_back(flat);
  }
  EXPECT_EQ(seen, s.nnz());
  EXPECT_TRUE(same(sums, dense));
  EXPECT_TRUE(same(counts, times_stored));
  for (index_t flat = 0; flat < s.size(); flat += 1 + s.size() / 40) {
    looked_up.data()[flat] = s.at(detail::coordinates_of(flat, s.shape()));
    EXPECT_TRUE(same(looked_up.flatten()[flat], sums.flatten()[flat]));
  }
  const bool repeats = std::ranges::any_of(counts.flat(), [](int count) { return count > 1; });
  EXPECT_EQ(s.has_duplicates(), repeats);
  EXPECT_EQ(s.is_sorted(), std::ranges::is_sorted(unit_starts));
  EXPECT_EQ(s.is_coalesced(), s.is_sorted() && !repeats);
}

TEST(SparseViewsProperty, EntriesRowsAndTransposesStandForTheDenseOnes) {
  for_each_sample<float, std::int32_t>(60, []<class S>(const S& s, const Truth<float>& truth) {
    expect_stands_for(s, truth.dense, truth.times_stored);
    for (index_t row = -s.extent(0); row < s.extent(0); row += 1 + s.extent(0) / 2) {
      expect_stands_for(s[row], truth.dense[row], truth.times_stored[row]);
    }
    if constexpr (S::format() == SparseFormat::coo) {
      if (s.has_linear_indices() && s.rank() > 1) {
        EXPECT_ERROR(s.transpose(), layout, "to_coo");
        return;
      }
    }
    if constexpr (S::format() == SparseFormat::coo || S::format() == SparseFormat::block) {
      expect_stands_for(s.transpose(), truth.dense.transpose(), truth.times_stored.transpose());
      EXPECT_EQ(s.transpose().values().data(), s.values().data());
    }
  });
}

}  // namespace
}  // namespace ndv::test
