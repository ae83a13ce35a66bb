#include "ndview/sparse/ops/convert.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <cstdint>
#include <vector>

#include "ndview/sparse/ops/to_dense.hpp"
#include "sparse/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using testing::ElementsAre;

/// Checks a result, and that its arrays would pass as a caller's and are as coalesced as it says.
template <class S>
void expect_converted(const S& s, const TensorView<const float>& dense) {
  EXPECT_TRUE(same(to_dense(s), dense));
  EXPECT_TRUE(s.is_coalesced());
  if constexpr (S::format() == SparseFormat::coo) {
    EXPECT_TRUE(CooView(s.shape(), s.indices(), s.values()).is_coalesced());
  } else if constexpr (S::format() == SparseFormat::csr) {
    EXPECT_TRUE(CsrView(s.shape(), s.row_offsets(), s.columns(), s.values()).is_coalesced());
  } else if constexpr (S::format() == SparseFormat::block) {
    EXPECT_TRUE(BlockView(s.shape(), s.block_coords(), s.blocks()).is_coalesced());
  } else {
    EXPECT_TRUE(BsrView(s.shape(), s.row_offsets(), s.block_columns(), s.blocks()).is_coalesced());
  }
}

/// Converts `x` to every format. `kept` is not zero where the result must store something.
template <class X>
void expect_converts(const X& x, const Tensor<float>& dense, const Tensor<int>& kept) {
  const auto count_kept = [](const auto& part) {
    return std::ranges::count_if(part.flat(), [](int times) { return times != 0; });
  };
  expect_converted(to_coo(x), dense);
  EXPECT_EQ(to_coo(x).indices().shape(), (Shape{count_kept(kept), x.rank()}));
  if (x.rank() != 2) return;
  expect_converted(to_csr(x), dense);
  EXPECT_EQ(to_csr(x).nnz(), count_kept(kept));
  for (const Shape& block : {Shape{1, 1}, Shape{2, 1}, Shape{2, 3}, Shape{3, 2}}) {
    if (x.extent(0) % block[0] != 0 || x.extent(1) % block[1] != 0) continue;
    expect_converted(to_block(x, block), dense);
    const auto bsr = to_bsr(x, block);
    expect_converted(bsr, dense);
    index_t blocks = 0;
    for (index_t top = 0; top < x.extent(0); top += block[0]) {
      for (index_t left = 0; left < x.extent(1); left += block[1]) {
        blocks += count_kept(kept.view().narrow(0, top, block[0]).narrow(1, left, block[1])) > 0;
      }
    }
    EXPECT_EQ(bsr.block_count(), blocks);
  }
}

TEST(SparseConvertProperty, EveryFormatConvertsToEveryOther) {
  for_each_sample<float, std::int32_t>(60, [](const auto& s, const Truth<float>& truth) {
    EXPECT_TRUE(same(to_dense(s), truth.dense));
    const Tensor<float> out = clone(truth.dense.transpose()).transpose();
    fill(out, 7);
    to_dense_into(out, s);
    EXPECT_TRUE(same(out, truth.dense));
    expect_converted(coalesce(s), truth.dense);
    expect_converts(s, truth.dense, truth.times_stored);
  });
}

TEST(SparseConvertProperty, DenseConvertsToEveryFormat) {
  for_each_sample<float, std::int32_t>(15, [](const auto& /*s*/, const Truth<float>& truth) {
    const Tensor<float> dense = truth.dense.flip(0);
    const Tensor<int> kept = zeros<int>(dense.shape());
    std::ranges::transform(dense.flat(), kept.data(), [](float x) { return x != 0 ? 1 : 0; });
    expect_converts(dense, dense, kept);
  });
}

template <class T>
void expect_duplicates_add_to(T first, T second, T sum) {
  const std::int64_t indices[] = {1, 1};
  const T values[] = {first, second};
  const CooView s({2, 2}, indices, values);
  EXPECT_EQ(s.at(0, 1), sum);
  EXPECT_EQ(to_dense(s).data()[1], sum);
  EXPECT_THAT(to_vector(coalesce(s).values()), ElementsAre(sum));
}

TEST(SparseConvert, DuplicatesAddUpAsInSciPy) {
  expect_duplicates_add_to<float>(2, 3, 5);
  expect_duplicates_add_to<bool>(true, true, true);
  expect_duplicates_add_to<std::int32_t>(INT32_MAX, 1, INT32_MIN);
  expect_duplicates_add_to<std::complex<float>>({1, 2}, {3, 4}, {4, 6});
}

TEST(SparseConvert, DuplicatesAddUpInStorageOrder) {
  std::vector<std::int32_t> indices(100);
  std::vector<float> values(100, 1);
  for (std::size_t i = 0; i < 100; ++i) indices[i] = i % 2 == 0 ? 900 : 3;
  values[0] = values[99] = 0x1p25F;  // which absorbs each later 1
  EXPECT_THAT(to_vector(coalesce(CooView({1000}, indices, values)).values()),
              ElementsAre(0x1p25F + 48, 0x1p25F));
}

TEST(SparseConvert, RankZeroIsOneElement) {
  const float value = 4;
  const auto s = to_coo(TensorView(&value, {}));
  EXPECT_EQ(s.indices().shape(), (Shape{1, 0}));
  EXPECT_EQ(to_dense(coalesce(s)).item(), 4);
}

TEST(SparseConvert, CostsNothingForTheDenseSize) {
  constexpr std::int64_t far = 3'000'000'000;
  const std::int64_t coordinates[] = {far - 1, 5, 7, far - 1, far - 1, 5};
  const float values[] = {1, 2, 3};
  const CooView s({far, far}, TensorView(coordinates, {3, 2}), values);
  EXPECT_THAT(to_vector(coalesce(s).indices()), ElementsAre(7, far - 1, far - 1, 5));
  EXPECT_THAT(to_vector(to_coo(to_block(s, {2, 1})).values()), ElementsAre(0, 2, 0, 4));
  EXPECT_ERROR(to_coo<std::int32_t>(s), overflow, "to_coo", "2999999999", "int32");
  EXPECT_ERROR(to_dense(s), overflow, "to_dense", "[3000000000, 3000000000]");
}

TEST(SparseConvert, LargeDenseResultsAreZeroElsewhere) {
  const std::int32_t indices[] = {0, 1100 * 1000 - 1};
  const float values[] = {1, 2};
  const Tensor<float> dense = to_dense(CooView({1100, 1000}, indices, values));
  EXPECT_EQ(std::count(dense.data(), dense.data() + dense.size(), 0), dense.size() - 2);
  EXPECT_EQ(dense(1099, 999), 2);
}

TEST(SparseConvert, TheOutputMayOverlapTheValues) {
  const std::int32_t indices[] = {3, 2};
  float values[] = {1, 2, 9, 9};
  to_dense_into(TensorView(values), CooView({4}, indices, TensorView(values).narrow(0, 0, 2)));
  EXPECT_THAT(values, ElementsAre(0, 0, 2, 1));
}

TEST(SparseConvert, RefusesWhatDoesNotFit) {
  const Tensor<float> x = zeros<float>({4, 6});
  EXPECT_ERROR(to_csr(x.flatten()), shape, "to_csr", "[24]", "rank 2");
  EXPECT_ERROR(to_bsr(x, {3, 3}), shape, "to_bsr", "[3, 3] do not tile", "[4, 6]");
  EXPECT_ERROR(to_block(x, {0, 2}), shape, "to_block", "do not tile");
  EXPECT_ERROR(to_block(x, {2}), shape, "[2] is not {height, width}");
  EXPECT_ERROR(to_dense_into(x.transpose(), to_csr(x)), shape, "[6, 4]", "[4, 6]");
  EXPECT_ERROR(to_dense_into(TensorView(x.data(), {4, 6}, {0, 1}), to_csr(x)), layout, "several");
}

}  // namespace
}  // namespace ndv::test
