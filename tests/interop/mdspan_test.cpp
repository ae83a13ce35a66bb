// Built twice: with Kokkos' mdspan and with the standard's.
#include "ndview/interop/mdspan.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

#ifdef __cpp_lib_mdspan
namespace md = std;
#elif defined(MDSPAN_IMPL_STANDARD_NAMESPACE)
namespace md = ::MDSPAN_IMPL_STANDARD_NAMESPACE;
#else
namespace md = std::experimental;
#endif

template <class Layout = md::layout_right, class Integer = int>
using Matrix = md::mdspan<float, md::dextents<Integer, 2>, Layout>;

/// `m[i, j]`, which C++20 cannot write.
template <class M, class... Indices>
auto& element(const M& m, Indices... indices) {
  return m[std::array{static_cast<typename M::index_type>(indices)...}];
}

/// Row-major from element 2 on: strided only if it is told so.
struct Shifted {
  template <class Extents>
  struct mapping : md::layout_right::mapping<Extents> {
    using Base = md::layout_right::mapping<Extents>;
    using layout_type = Shifted;

    mapping(const Extents& extents, bool strided) : Base(extents), claims_strides(strided) {}
    int operator()(int row, int column) const { return 2 + Base::operator()(row, column); }
    [[nodiscard]] bool is_strided() const { return claims_strides; }

    bool claims_strides;
  };
};

TEST(Mdspan, ViewsEachStandardLayout) {
  const Tensor<float> x = counting({6});
  const TensorView<float, 2> rows = from_mdspan(Matrix<>(x.data(), 2, 3));
  EXPECT_EQ(rows.data(), x.data());
  EXPECT_EQ(rows.shape(), (Shape{2, 3}));
  EXPECT_TRUE(rows.is_contiguous());
  EXPECT_EQ(elements(from_mdspan(Matrix<md::layout_left>(x.data(), 2, 3))),
            (std::vector<float>{0, 2, 4, 1, 3, 5}));
  const md::layout_stride::mapping corners(md::dextents<int, 2>(2, 2), std::array{4, 1});
  EXPECT_EQ(elements(from_mdspan(Matrix<md::layout_stride>(x.data(), corners))),
            (std::vector<float>{0, 1, 4, 5}));
}

TEST(Mdspan, KeepsConstAndRank) {
  const int data[] = {7, 8};
  const auto pair = from_mdspan(md::mdspan<const int, md::extents<std::size_t, 2>>(data));
  static_assert(std::same_as<decltype(pair), const TensorView<const int, 1>>);
  const auto scalar = from_mdspan(md::mdspan<const int, md::extents<int>>(data));
  EXPECT_EQ(&scalar.item(), data);
  EXPECT_EQ(to_mdspan(scalar).data_handle(), data);
  EXPECT_EQ(element(to_mdspan(pair), 1), 8);
}

TEST(Mdspan, FollowsACustomLayoutOnlyIfItIsStrided) {
  const Tensor<float> x = counting({6});
  using Mapping = Matrix<Shifted>::mapping_type;
  const md::dextents<int, 2> square(2, 2);
  EXPECT_EQ(elements(from_mdspan(Matrix<Shifted>(x.data(), Mapping(square, true)))),
            (std::vector<float>{2, 3, 4, 5}));
  EXPECT_ERROR(from_mdspan(Matrix<Shifted>(x.data(), Mapping(square, false))), layout, "[2, 2]",
               "not strided");
}

TEST(Mdspan, RefusesAnAccessorThatIndexesInItsOwnWay) {
  struct EveryOther : md::default_accessor<float> {
    static float& access(float* data, std::size_t i) { return data[2 * i]; }
  };
  using Odd = md::mdspan<float, md::extents<int, 3>, md::layout_right, EveryOther>;
  const Tensor<float> x = counting({6});
  EXPECT_ERROR(from_mdspan(Odd(x.data())), layout, "accessor");
  EXPECT_ERROR(to_mdspan<Odd>(x.view().narrow(0, 0, 3)), layout, "accessor");
}

TEST(Mdspan, RoundTripsAnyForwardStrides) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Tensor<float, 3> x = random_strided(random, 3, false).with_rank<3>();
    const auto m = to_mdspan(x);
    for (index_t n = 0; n < x.size(); ++n) {
      const index_t i = n / x.size_from(1);
      const index_t j = n / x.extent(2) % x.extent(1);
      const index_t k = n % x.extent(2);
      ASSERT_EQ(&element(m, i, j, k), &x(i, j, k));
    }
    ASSERT_EQ(from_mdspan(m).shape(), x.shape());
    ASSERT_EQ(elements(from_mdspan(m)), elements(x));
  }
}

TEST(Mdspan, FitsTheTypeThatIsAskedFor) {
  const Tensor<float> x = counting({2, 3});
  const TensorView<float> view = x;
  EXPECT_EQ(&element(to_mdspan<Matrix<>>(x), 1, 2), &x(1, 2));
  EXPECT_EQ(&element(to_mdspan<Matrix<md::layout_left>>(view.transpose()), 2, 0), &x(0, 2));
  EXPECT_EQ(&element(to_mdspan<Matrix<md::layout_left>>(view.narrow(0, 1, 1)), 0, 2), &x(1, 2));
  using Fixed = md::mdspan<const float, md::extents<int, 2, 3>>;
  EXPECT_EQ(to_mdspan<Fixed>(x).data_handle(), x.data());

  EXPECT_ERROR(to_mdspan<Fixed>(view.reshape({3, 2})), shape, "[3, 2]", "fixed 2");
  EXPECT_ERROR(to_mdspan<Matrix<>>(view[0]), shape, "[3]", "rank 2");
  EXPECT_ERROR(to_mdspan<Matrix<>>(view.transpose()), layout, "[1, 3]", "layout_stride", "clone");
  EXPECT_ERROR(to_mdspan<Matrix<md::layout_left>>(x), layout, "[3, 1]");
  using Tiny = Matrix<md::layout_right, std::int16_t>;
  EXPECT_ERROR(to_mdspan<Tiny>(TensorView(x.data(), {256, 128})), overflow, "[256, 128]",
               "index type");
}

TEST(Mdspan, RefusesStridesThatRunBackwardsOrRepeat) {
  const Tensor<float, 2> x = counting({2, 3}).with_rank<2>();
  const TensorView<float, 2> view = x;
  EXPECT_ERROR(to_mdspan(view.flip(1)), layout, "[3, -1]", "clone");
  EXPECT_ERROR(to_mdspan(view[0].broadcast_to({2, 3}).with_rank<2>()), layout, "[0, 1]");
  EXPECT_ERROR(to_mdspan(view.as_strided({2, 3}, {2, 1}).with_rank<2>()), layout, "repeats");
  EXPECT_EQ(element(to_mdspan(view.narrow(0, 1, 1).flip(0)), 0, 1), 4);
}

TEST(Mdspan, PassesEmptyTensors) {
  const Tensor<float, 3> none = zeros<float>({2, 0, 4}).with_rank<3>();
  EXPECT_EQ(from_mdspan(to_mdspan(none)).shape(), none.shape());
  EXPECT_EQ(to_mdspan<Matrix<md::layout_left>>(none[0]).extent(1), 4);
  EXPECT_TRUE(from_mdspan(Matrix<>()).empty());
}

TEST(Mdspan, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(to_mdspan(from_mdspan(Matrix<>(&only, vast_extent, vast_extent))).data_handle(), &only);
}

}  // namespace
}  // namespace ndv::test
