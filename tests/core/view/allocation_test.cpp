// What must not allocate.
#include "core/support.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "support/allocations.hpp"

namespace ndv::test {
namespace {

template <class Dense>
void take_every_view(const Dense& t) {
  static_cast<void>(t.slice(0, range(1, -1), newaxis, ellipsis).squeeze().unsqueeze(0).squeeze(0));
  static_cast<void>(t.slice("0, :, None, ..., ::-1").select(0, 1).slice_axis(0, range()));
  static_cast<void>(t.reshape({4, -1}).flatten().narrow(0, 1, 5).as_strided({2}, {2}));
  static_cast<void>(t.transpose().permute({1, 0, 2}).swap_axes(0, 1).flip(0).diagonal());
  static_cast<void>(t.template reinterpret<unsigned>().broadcast_to({2, 2, 3, 4}).at(1, 1));
  for (auto plane : t) static_cast<void>(plane[1]);
}

TEST(Allocation, NoViewOperationAllocates) {
  const auto t = counting({2, 3, 4});
  const auto operations = [&] {
    take_every_view(t);
    take_every_view(TensorView(t.span(), {2, 3, 4}));
    take_every_view(AnyView(t));
    take_every_view(AnyTensor(t));
    t[0][0][0] = t.with_rank<3>()(1, 1, 1);
    for (int& element : AnyTensor(t).as<int>().transpose().flat()) ++element;
    for (auto lane : t.lanes(1)) ++lane[0];
  };
  EXPECT_EQ(allocations_in(operations), 0);
}

TEST(Allocation, OnlyARealOverlapNeedsABuffer) {
  const auto t = counting({4, 4});
  const auto floats = zeros<float>({4, 4});
  const auto apart = [&] {
    fill(t[0], 1);
    copy_into(t, t);
    cast_into(t, t);
    copy_into(t[0], t[1]);
    copy_into(t.slice(":, :2"), t.slice(":, 2:"));
    copy_into(t.slice(":, ::2"), t.slice(":, 1::2"));
    cast_into(floats, t.transpose());
  };
  EXPECT_EQ(allocations_in(apart), 0);
  EXPECT_GT(allocations_in([&] { copy_into(t, t.transpose()); }), 0);
}

}  // namespace
}  // namespace ndv::test
