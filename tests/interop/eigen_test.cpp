#include "ndview/interop/eigen.hpp"

#include <utility>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Floats = std::vector<float>;

Eigen::MatrixXf two_by_three() { return Eigen::MatrixXf{{0, 1, 2}, {3, 4, 5}}; }

TEST(Eigen, ViewsEitherStorageOrder) {
  Eigen::MatrixXf by_columns = two_by_three();
  const RowMatrix by_rows = by_columns;
  const TensorView<float, 2> first = from_eigen(by_columns);
  const auto second = from_eigen(by_rows);
  static_assert(std::same_as<decltype(second), const TensorView<const float, 2>>);
  EXPECT_EQ(first.data(), by_columns.data());
  EXPECT_EQ(second.data(), by_rows.data());
  EXPECT_EQ(first.shape(), (Shape{2, 3}));
  EXPECT_EQ(elements(first), (Floats{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(elements(second), elements(first));
}

TEST(Eigen, ViewsBlocksRowsAndTransposes) {
  Eigen::MatrixXf m = two_by_three();
  const TensorView<float, 1> row = from_eigen(m.row(1));
  EXPECT_EQ(elements(row), (Floats{3, 4, 5}));
  EXPECT_EQ(elements(from_eigen(m.row(0).tail(2))), (Floats{1, 2}));
  EXPECT_EQ(elements(from_eigen(m.diagonal())), (Floats{0, 4}));
  EXPECT_EQ(elements(from_eigen(m.rightCols(2))), (Floats{1, 2, 4, 5}));
  EXPECT_EQ(elements(from_eigen(m.transpose())), (Floats{0, 3, 1, 4, 2, 5}));
  from_eigen(m.array())(1, 2) = 9;
  EXPECT_EQ(m(1, 2), 9);
}

#if EIGEN_VERSION_AT_LEAST(5, 0, 0)

template <class Slice>
void expect_the_same_elements(Slice&& slice) {
  const auto view = from_eigen(slice).reshape({slice.rows(), slice.cols()});
  for (index_t i = 0; i < slice.rows(); ++i) {
    for (index_t j = 0; j < slice.cols(); ++j) EXPECT_EQ(view(i, j), slice(i, j)) << i << ", " << j;
  }
}

template <class Matrix>
void expect_slices_of(Matrix& m) {
  using Eigen::seq;
  expect_the_same_elements(m(1, seq(0, 4, 2)));
  expect_the_same_elements(m(seq(0, 3, 3), 2));
  expect_the_same_elements(m(seq(3, 0, -1), seq(1, 5, 2)));
  expect_the_same_elements(m(seq(1, 1, 2), seq(1, 5, 2)));
  expect_the_same_elements(m(1, seq(0, 4, 2)).transpose());
  expect_the_same_elements(m(1, seq(0, 4, 2)).array());
  expect_the_same_elements(m.row(2)(seq(1, 5, 2)));
}

TEST(Eigen, ViewsSlicesWithSteps) {
  const Tensor<float> x = counting({4, 6});
  Eigen::MatrixXf columns = to_eigen(x);
  Eigen::Matrix<float, 4, 6, Eigen::RowMajor> rows = columns;
  expect_slices_of(columns);
  expect_the_same_elements(columns(Eigen::seq(0, 3, 2), Eigen::seq(1, 5, 2)).row(1));
  expect_slices_of(rows);
  expect_slices_of(std::as_const(columns));
}

#endif

TEST(Eigen, TakesOverATemporaryMatrix) {
  Eigen::MatrixXf m = two_by_three();
  const float* const data = m.data();
  const Tensor<float, 2> kept = from_eigen(std::move(m));
  m = {};
  EXPECT_EQ(kept.data(), data);
  EXPECT_EQ(kept(1, 0), 3);
  const Tensor<float, 1> fixed = from_eigen(Eigen::Vector4f(1, 2, 3, 4));
  EXPECT_EQ(elements(fixed), (Floats{1, 2, 3, 4}));
}

TEST(Eigen, RoundTripsAnyStrides) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const Tensor<float> x = random_strided(random, 2, true);
    auto map = to_eigen(x);
    ASSERT_EQ(map.data(), x.data());
    const RowMatrix copy = map;
    ASSERT_EQ((Shape{copy.rows(), copy.cols()}), x.shape());
    ASSERT_EQ(Floats(copy.data(), copy.data() + copy.size()), elements(x));
    ASSERT_EQ(elements(from_eigen(map)), elements(x));
  }
}

TEST(Eigen, MakesOneAxisAColumn) {
  const Tensor<float> x = counting({2, 3});
  const TensorView<const float> column = x.view().select(1, 2);
  EXPECT_EQ(to_eigen(column).rows(), 2);
  EXPECT_EQ(to_eigen(column)(1, 0), 5);
  EXPECT_EQ(to_eigen(column.with_rank<1>())[1], 5);
  EXPECT_EQ(to_eigen<Eigen::Vector3f>(x[1]).z(), 5);
  EXPECT_EQ(to_eigen<Eigen::RowVectorXf>(x[1]).cols(), 3);
}

TEST(Eigen, FitsTheTypeThatIsAskedFor) {
  const Tensor<float> x = counting({2, 3});
  const TensorView<float> view = x;
  EXPECT_EQ(&to_eigen<RowMatrix>(x)(1, 0), &x(1, 0));
  EXPECT_EQ(&to_eigen<Eigen::MatrixXf>(view.transpose())(0, 1), &x(1, 0));
  EXPECT_ERROR(to_eigen<Eigen::MatrixXf>(x), layout, "[2, 3]", "column-major");
  EXPECT_ERROR(to_eigen<RowMatrix>(view.narrow(1, 0, 2)), layout, "[2, 2]", "row-major");
  EXPECT_ERROR(to_eigen<Eigen::Vector4f>(x[0]), shape, "[3]", "[4, 1]");
  EXPECT_ERROR(to_eigen<Eigen::VectorXf>(x), shape, "[2, 3]");
}

TEST(Eigen, RefusesWhatAMapCannotExpress) {
  const Tensor<float> x = counting({2, 3, 4});
  EXPECT_ERROR(to_eigen(x), shape, "[2, 3, 4]", "rank 1 or 2");
  EXPECT_ERROR(to_eigen(x[0][0].broadcast_to({2, 4})), layout, "[0, 1]", "clone");
}

TEST(Eigen, SharesTheBitsOfNarrowFloats) {
  const Tensor<float16> halves = counting<float16>({2, 2});
  EXPECT_EQ(static_cast<float>(to_eigen(halves)(1, 1)), 3);
  const Eigen::Vector2<Eigen::bfloat16> pair(Eigen::bfloat16(1.5F), Eigen::bfloat16(-2.F));
  const TensorView<const bfloat16, 1> view = from_eigen(pair);
  EXPECT_EQ(view(1), -2.F);
}

TEST(Eigen, PassesEmptyMatrices) {
  const Eigen::MatrixXf none(0, 3);
  EXPECT_EQ(from_eigen(none).shape(), (Shape{0, 3}));
  EXPECT_EQ(to_eigen(from_eigen(none)).cols(), 3);
}

TEST(Eigen, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(from_eigen(to_eigen(TensorView(&only, {vast_extent, vast_extent}))).data(), &only);
}

}  // namespace
}  // namespace ndv::test
