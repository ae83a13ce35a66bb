// Who shares a buffer and who borrows it, and the types whose dtype is known only at run time.
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "core/support.hpp"

namespace ndv::test {
namespace {

TEST(Tensor, StartsAlignedAndZeroed) {
  const auto t = zeros<int>({2, 2});
  EXPECT_TRUE(holds(t, {2, 2}, {0, 0, 0, 0}));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(t.data()) % 64, 0U);
  EXPECT_TRUE(holds(empty<std::string>({2}), {2}, {"", ""}));
  EXPECT_TRUE(holds(Tensor<int>(), {0}, {}));
  EXPECT_ERROR(zeros<int>({-1}), shape, "zeros", "[-1]");
  EXPECT_ERROR(empty<int>({INT64_MAX, 2}), overflow, "empty");
}

TEST(Tensor, TakesOverAVectorOnlyIfItFits) {
  Ints values{1, 2, 3, 4};
  const int* const data = values.data();
  EXPECT_ERROR(Tensor<int>(std::move(values), {3}), shape, "[3]", "4");
  const Tensor t(std::move(values), {2, 2});
  EXPECT_EQ(t.data(), data);
  EXPECT_TRUE(holds(t, {2, 2}, {1, 2, 3, 4}));
  EXPECT_TRUE(holds(Tensor(Ints{5, 6}), {2}, {5, 6}));
}

TEST(Tensor, CopiesShareAndMovesLeaveNothingBehind) {
  Tensor<int> t = counting({2});
  const Tensor<int> copy = t;
  copy(0) = 9;
  const Tensor<int> moved = std::move(t);
  EXPECT_TRUE(holds(moved, {2}, {9, 1}));
  EXPECT_TRUE(holds(t, {0}, {}));  // NOLINT(bugprone-use-after-move)
  Tensor<const int> reader;
  reader = moved.with_rank<1>();
  EXPECT_EQ(reader.data(), copy.data());
  EXPECT_EQ(copy.owner().use_count(), 3);
}

TEST(Tensor, KeepsAnyOwnerUntilItsLastShareGoes) {
  auto buffer = std::make_shared<Ints>(Ints{1, 2, 3, 4});
  const std::weak_ptr<Ints> watcher = buffer;
  Tensor t(TensorView(*buffer, {2, 2}), buffer);
  buffer.reset();
  t = t.reshape({4}).slice("1:");
  EXPECT_FALSE(watcher.expired());
  EXPECT_TRUE(holds(t, {3}, {2, 3, 4}));
  t = {};
  EXPECT_TRUE(watcher.expired());
}

TEST(Tensor, ViewsOfViewsShare) {
  const auto t = counting({2, 2});
  const auto shares = [&](const auto& /*result*/) { return t.owner().use_count() == 2; };
  EXPECT_TRUE(shares(t.transpose()));
  EXPECT_TRUE(shares(t.with_rank<2>()));
  EXPECT_TRUE(shares(t.as_const()));
  EXPECT_TRUE(shares(t.reinterpret<unsigned>()));
  EXPECT_TRUE(shares(t.flat()));
  EXPECT_TRUE(shares(t.lanes(0)));
  EXPECT_TRUE(shares(AnyTensor(t)));
  EXPECT_FALSE(shares(t[0]) || shares(t.at(0)) || shares(t.view()) || shares(*t.begin()));
}

TEST(Tensor, ATemporarySharesWithItsSubview) {
  const auto row = counting({2, 2})[1];
  const auto cell = AnyTensor(counting({2, 2})).at(1, 0);
  EXPECT_EQ(row.owner().use_count(), 1);
  EXPECT_EQ(cell.owner().use_count(), 1);
  EXPECT_TRUE(holds(row, {2}, {2, 3}));
  EXPECT_EQ(cell.as<int>().item(), 2);
  EXPECT_EQ(row.flip(0).at(0).owner(), row.owner());
}

TEST(AnyView, GivesATypedViewOnlyOfItsOwnType) {
  const auto halves = zeros<float16>({2, 3});
  const AnyView any = halves;
  EXPECT_EQ(any.dtype(), DType::float16);
  EXPECT_EQ(any.size_bytes(), 12);
  EXPECT_EQ(any.as<float16>().data(), halves.data());
  EXPECT_EQ(any.mutable_data(), any.data());
  EXPECT_ERROR(any.as<float>(), dtype, "float16", "float32", "[2, 3]");
  EXPECT_EQ(AnyView().size(), 0);
}

TEST(AnyView, RemembersThatItIsReadOnly) {
  const int data[] = {1, 2};
  const AnyView any(data, DType::int32, {2});
  EXPECT_TRUE(holds(any.as<const int>(), {2}, {1, 2}));
  EXPECT_ERROR(any.as<int>(), read_only, "[2]", "const");
  EXPECT_ERROR(any.flip(0)[0].mutable_data(), read_only, "mutable_data");
  EXPECT_ERROR(any.reinterpret<unsigned>(), read_only, "reinterpret");
  const AnyTensor writable = counting({2});
  EXPECT_FALSE(writable.is_read_only());
  EXPECT_TRUE(writable.as_const().is_read_only());
  EXPECT_TRUE(writable.broadcast_to({2, 2}).is_read_only());
}

TEST(AnyView, ChecksItsMemory) {
  alignas(4) char bytes[8] = {};
  EXPECT_ERROR(AnyView(bytes + 2, DType::float32, {1}), layout, "misaligned");
  EXPECT_ERROR(AnyView(static_cast<void*>(nullptr), DType::int8, {1}), argument, "null");
  EXPECT_ERROR(AnyView(bytes, static_cast<DType>(99), {1}), dtype, "99");
  EXPECT_ERROR(AnyView(bytes, DType::int8, {2}, {1, 1}), shape, "rank");
}

TEST(AnyView, IndexesAndWalksAsATypedView) {
  const auto t = counting({2, 3});
  const AnyView any(t.data(), DType::int32, {3, 2}, {1, 3});
  EXPECT_TRUE(holds(any[-1].as<int>(), {2}, {2, 5}));
  EXPECT_TRUE(holds(any.slice("::-2, 1").as<int>(), {2}, {5, 3}));
  EXPECT_EQ(any.at(1, 1).as<int>().item(), 4);
  Ints firsts;
  for (auto row : any) firsts.push_back(row.as<int>()[0]);
  EXPECT_EQ(firsts, (Ints{0, 1, 2}));
  EXPECT_ERROR(any[3], index, "[3, 2]");
  EXPECT_ERROR(any[0][0].begin(), shape, "no axis");
}

TEST(AnyView, VisitsTheListedTypes) {
  const auto bytes_each = [](const auto& view) { return sizeof(*view.data()); };
  const AnyTensor any = counting<double>({3});
  EXPECT_EQ((any.view().visit<float, const double>(bytes_each)), 8U);
  EXPECT_EQ(any.visit<double>([](const Tensor<double>& t) { return t.owner(); }), any.owner());
  EXPECT_ERROR((any.visit<float, int>(bytes_each)), dtype, "visit", "[3]",
               "float64, not float32 or int32");
}

TEST(AnyView, ReinterpretsWholeBytes) {
  const AnyTensor raw = counting({2}).reinterpret<std::uint8_t>();
  EXPECT_TRUE(holds(raw.reinterpret<int>(), {2}, {0, 1}));
  EXPECT_ERROR(AnyView(raw.data(), DType::int4, {8}).reinterpret<const int>(), dtype, "int4");
  EXPECT_ERROR(AnyTensor(zeros<std::string>({1})).reinterpret<char>(), dtype, "string");
}

TEST(AnyTensor, SharesAsATensorDoes) {
  AnyTensor any = counting({2, 2});
  any = any.transpose();
  const Tensor<int> typed = any.as<int>();
  const AnyTensor moved = std::move(any);
  EXPECT_TRUE(any.empty());  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(holds(typed, {2, 2}, {0, 2, 1, 3}));
  EXPECT_EQ(typed.owner().use_count(), 2);
  static_assert(std::is_same_v<decltype(moved[0]), AnyView>);
  static_assert(std::is_same_v<decltype(moved.at(0)), AnyView>);
  EXPECT_EQ(moved.flip(0)[0].owner(), typed.owner());
}

static_assert(TensorLike<Tensor<float>> && TensorLike<const TensorView<int, 2>&> &&
              TensorLike<AnyView>);
static_assert(!TensorLike<std::vector<float>> && !TensorLike<Shape> && !TensorLike<float>);

TEST(Extents, CheckTheRank) {
  const auto [rows, columns] = zeros<float>({2, 3}).extents<2>();
  EXPECT_EQ(rows, 2);
  EXPECT_EQ(columns, 3);
  EXPECT_ERROR(zeros({2, 3}, DType::int4).extents<3>(), shape, "extents", "[2, 3]", "rank 3");
}

TEST(AnyTensor, IsMadeOfATypeThatIsChosenAtRunTime) {
  EXPECT_EQ(zeros({2}, DType::float16).as<float16>()(1), 0);
  EXPECT_EQ(zeros({2}, DType::string).as<std::string>()(1), "");
  EXPECT_EQ(empty({3}, DType::uint4).size_bytes(), 2);
  EXPECT_ERROR(zeros({2}, DType::float8_e8m0), dtype, "has no 0");
  EXPECT_ERROR(empty({-1}, DType::int8), shape, "empty", "[-1]");
}

TEST(Visit, ForgetsTheTypesOfResultsThatDiffer) {
  const AnyTensor x = zeros({2, 3}, DType::int32);
  const auto copy = x.visit<float, int>([](const auto& typed) { return clone(typed); });
  const auto row = x.visit<float, int>([](const auto& typed) { return typed[1]; });
  static_assert(std::same_as<decltype(copy), const AnyTensor> &&
                std::same_as<decltype(row), const AnyView>);
  EXPECT_EQ(copy.as<int>()(1, 2), 0);
  EXPECT_NE(copy.data(), x.data());
  EXPECT_EQ(row.data(), x[1].data());
}

}  // namespace
}  // namespace ndv::test
