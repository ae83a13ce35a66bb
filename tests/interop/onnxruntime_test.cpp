// Built once for each release of ONNX Runtime.
#include "ndview/interop/onnxruntime.hpp"

#include <complex>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "interop/one_node_session.hpp"
#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Floats = std::vector<float>;
using Indices = std::vector<index_t>;
using Strings = std::vector<std::string>;

constexpr Port floats{DType::float32};

OneNodeSession cast_session(DType from, DType to, int opset = 19) {
  return OneNodeSession({"Cast", {{from}}, {to}, opset});
}

/// A value that the runtime is told is in the memory of this allocator.
Ort::Value value_in(const char* allocator, OrtMemType type, float& element) {
  const Ort::MemoryInfo memory(allocator, OrtDeviceAllocator, 0, type);
  return Ort::Value::CreateTensor(memory, &element, 1, nullptr, 0);
}

TEST(Ort, ViewsAnOutputInPlace) {
  const Tensor<float> x = counting({2, 3});
  Ort::Value y = OneNodeSession({"Neg", {floats}, floats}).run(to_ort(x));
  const TensorView<float> view = from_ort<float>(y);
  EXPECT_EQ(view.data(), y.GetTensorData<float>());
  EXPECT_EQ(view.shape(), (Shape{2, 3}));
  EXPECT_EQ(elements(view), (Floats{0, -1, -2, -3, -4, -5}));
  EXPECT_NE(copy_from_ort(y).data(), view.data());
  EXPECT_ERROR(from_ort<float16>(y), dtype, "float32", "float16");
}

TEST(Ort, IsAsWritableAsTheValue) {
  const Tensor<float> x = counting({2});
  Ort::Value value = to_ort(x);
  EXPECT_EQ(from_ort(value).mutable_data(), x.data());
  EXPECT_FALSE(from_ort(value.GetUnowned()).is_read_only());
  EXPECT_FALSE(from_ort(static_cast<OrtValue*>(value)).is_read_only());
  EXPECT_TRUE(from_ort(std::as_const(value)).is_read_only());
  EXPECT_TRUE(from_ort(value.GetConst()).is_read_only());
  static_assert(std::same_as<decltype(from_ort<float>(value.GetConst())), TensorView<const float>>);
}

TEST(Ort, KeepsAMovedOutputAfterItsSession) {
  const Tensor<float> x = counting({2, 3});
  Ort::Value y = OneNodeSession({"Neg", {floats}, floats}).run(to_ort(x));
  const auto* const data = y.GetTensorData<float>();
  const Tensor<float> row = from_ort<float>(std::move(y))[1];
  y = Ort::Value(nullptr);
  EXPECT_EQ(row.data(), data + 3);
  EXPECT_EQ(elements(row), (Floats{-3, -4, -5}));
}

TEST(Ort, WritesToAPreBoundOutput) {
  const Tensor<const float> x = counting({3});
  const Tensor<float> out = zeros<float>({2, 3});
  OneNodeSession negate({"Neg", {floats}, floats});
  negate.run_into(to_ort(out[1]), to_ort(x));
  EXPECT_EQ(elements(out), (Floats{0, 0, 0, 0, -1, -2}));

  Ort::IoBinding binding(negate.session());
  binding.BindInput("a", to_ort(out[1]));
  binding.BindOutput("y", to_ort(out[0]));
  negate.session().Run({}, binding);
  EXPECT_EQ(elements(out[0]), (Floats{0, 1, 2}));
}

// The runtime's Cast is the judge of what each type number means, in both directions.
TEST(Ort, PassesEveryTypeThroughASession) {
  std::vector<std::pair<DType, int>> types;
  for (int number = 1; number <= static_cast<int>(DType::float8_e5m2fnuz); ++number) {
    const auto dtype = static_cast<DType>(number);
    if (dtype != DType::complex64 && dtype != DType::complex128) types.emplace_back(dtype, 19);
  }
#if ORT_API_VERSION >= 24
  types.insert(types.end(),
               {{DType::uint4, 21}, {DType::int4, 21}, {DType::uint2, 25}, {DType::int2, 25}});
#endif
  for (const auto& [dtype, opset] : types) {
    SCOPED_TRACE(dtype_name(dtype));
    const Floats expected{1, 0, 0, 1, 1};
    const AnyTensor there =
        from_ort(cast_session(DType::float32, dtype, opset).run(to_ort(TensorView(expected))));
    ASSERT_EQ(there.dtype(), dtype);
    Ort::Value input = to_ort(there);
    if (dtype != DType::string) {
      EXPECT_EQ(input.GetTensorRawData(), there.data());
    }
    const Ort::Value back = cast_session(dtype, DType::float32, opset).run(std::move(input));
    EXPECT_EQ(elements(from_ort<float>(back)), expected);
  }
}

TEST(Ort, PacksSubByteTypesOrSaysThatItHasNone) {
  std::uint8_t bytes[] = {0x2F, 0x03};
  const AnyView nibbles(bytes, DType::int4, {3});
#if ORT_API_VERSION >= 24
  const auto as_floats = [](const AnyView& x) {
    return elements(from_ort<float>(cast_session(x.dtype(), DType::float32, 25).run(to_ort(x))));
  };
  EXPECT_EQ(as_floats(nibbles), (Floats{-1, 2, 3}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::int2, {3})), (Floats{-1, -1, -2}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::uint2, {3})), (Floats{3, 3, 2}));
  for (const DType dtype : {DType::float4_e2m1, DType::int2, DType::uint2}) {
    EXPECT_EQ(from_ort(to_ort(AnyView(bytes, dtype, {3}))).dtype(), dtype);
  }
  EXPECT_ERROR(to_ort(nibbles.narrow(0, 1, 2)), layout, "inside a byte", "clone");
#elif ORT_API_VERSION < 19
  EXPECT_ERROR(to_ort(nibbles), unsupported, "this release", "int4");
#else
  GTEST_SKIP() << "this release has only some of the packed types, such as " << nibbles.dtype();
#endif
}

// 24 is ONNX's number for this type, and the runtime's for uint2.
TEST(Ort, PassesE8m0FromTheReleaseThatHasIt) {
  std::uint8_t bytes[] = {127, 130};
  const AnyView scales(bytes, DType::float8_e8m0, {2});
  const int minor_version = std::stoi(Ort::GetVersionString().substr(2));
  if (minor_version < 27) {
    EXPECT_ERROR(to_ort(scales), unsupported, "this release", "float8_e8m0");
    return;
  }
  EXPECT_EQ(from_ort(to_ort(scales)).dtype(), DType::float8_e8m0);
  const Ort::Value wide = cast_session(scales.dtype(), DType::float32, 25).run(to_ort(scales));
  EXPECT_EQ(elements(from_ort<float>(wide)), (Floats{1, 8}));
}

TEST(Ort, CopiesStrings) {
  const Strings texts{"cat", "", std::string("a\0b", 3), "long enough to be on the heap"};
  const Port strings{DType::string};
  const Ort::Value y = OneNodeSession({"Transpose", {strings}, strings})
                           .run(to_ort(TensorView(texts, {2, 2}).transpose()));
  EXPECT_ERROR(from_ort(y), layout, "[2, 2]", "copy_from_ort");
  EXPECT_EQ(elements(copy_from_ort(y).as<std::string>()), texts);
}

TEST(Ort, PassesScalarsAndEmptyTensors) {
  OneNodeSession negate({"Neg", {floats}, floats});
  const float two = 2;
  EXPECT_EQ(from_ort<float>(negate.run(to_ort(TensorView(&two, {})))).item(), -2);
  const Tensor<float> none = zeros<float>({2, 0, 4});
  EXPECT_EQ(from_ort(negate.run(to_ort(none))).shape(), none.shape());
  EXPECT_EQ(from_ort(to_ort(AnyView())).shape(), Shape{0});
}

#if ORT_API_VERSION >= 22
TEST(Ort, SharesATensorsBuffer) {
  Tensor<float> x = counting({2, 3});
  const BufferWatch buffer(x);
  Ort::Value input = to_ort(x.reshape({6}));
  x = Tensor<float>();
  EXPECT_TRUE(buffer.is_alive());
  const Ort::Value y = OneNodeSession({"Neg", {floats}, floats}).run(std::move(input));
  EXPECT_EQ(from_ort<float>(y)(5), -5);
  EXPECT_FALSE(buffer.is_alive());
}
#endif

TEST(Ort, SaysWhatToDoWithOtherValues) {
  float element = 0;
  const TensorView one(&element, {1});
  EXPECT_ERROR(from_ort(value_in("Cuda", OrtMemTypeDefault, element)), unsupported, "Cuda",
               "CPU memory");
  EXPECT_EQ(from_ort(value_in("CudaPinned", OrtMemTypeCPUOutput, element)).data(), &element);
  EXPECT_ERROR(from_ort(Ort::Value(nullptr)), argument, "null");

  std::vector<Ort::Value> items;
  items.push_back(to_ort(one));
  EXPECT_ERROR(from_ort(Ort::Value::CreateSequence(items)), argument, "sequence", "GetValue");
  const Indices key{1};
  Ort::Value keys = to_ort(TensorView(key));
  EXPECT_ERROR(from_ort(Ort::Value::CreateMap(keys, items[0])), argument, "map", "GetValue");
  EXPECT_ERROR(from_ort(to_ort_sparse(CooView({3}, key, one))), argument, "from_ort_sparse");
  EXPECT_ERROR(from_ort_sparse<float>(keys), argument, "dense", "use from_ort");
}

TEST(Ort, RefusesWhatAValueCannotHold) {
  const Tensor<float> x = counting({2, 3});
  EXPECT_ERROR(to_ort(x.view().transpose()), layout, "to_ort", "[3, 2]", "clone");
  const Tensor<std::complex<float>> z = zeros<std::complex<float>>({2});
  EXPECT_ERROR(to_ort(z), unsupported, "complex64");
}

TEST(Ort, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(from_ort(to_ort(TensorView(&only, {vast_extent, vast_extent}))).data(), &only);
}

/// The dense elements of a sparse tensor, in row-major order.
template <class S>
Floats dense(const S& s) {
  Floats all;
  for (index_t flat = 0; flat < s.size(); ++flat) {
    all.push_back(s.at(detail::coordinates_of(flat, s.shape())));
  }
  return all;
}

/// The dense form of a sparse matrix with 3 columns, as the runtime reads it.
Floats times_identity(Ort::Value matrix) {
  const Floats identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
  OneNodeSession product({"SparseToDenseMatMul", {{DType::float32, true}, floats}, floats});
  return elements(
      from_ort<float>(product.run(std::move(matrix), to_ort(TensorView(identity, {3, 3})))));
}

class OrtSparse : public testing::Test {
 protected:
  const Floats matrix{0, 1, 0, 2, 0, 3};
  const Floats values{1, 2, 3};
  const Indices pairs{0, 1, 1, 0, 1, 2};
  const Indices offsets{0, 1, 3};
  const Indices columns{1, 0, 2};
};

TEST_F(OrtSparse, LendsCoo) {
  const CooView s({2, 3}, TensorView(pairs, {3, 2}), values);
  EXPECT_EQ(times_identity(to_ort_sparse(s)), matrix);
  const Ort::Value value = to_ort_sparse(s);
  const CooView<const float> back = from_ort_sparse<float, SparseFormat::coo>(value);
  EXPECT_EQ(back.values().data(), values.data());
  EXPECT_EQ(back.indices().data(), pairs.data());
  EXPECT_EQ(dense(back), matrix);

  const Indices linear{1, 3, 5};
  const Ort::Value cube = to_ort_sparse(CooView({1, 2, 3}, linear, values));
  EXPECT_EQ(std::get<0>(from_ort_sparse<float>(cube)).indices().data(), linear.data());
}

TEST_F(OrtSparse, LendsCsr) {
  const CsrView s({2, 3}, offsets, columns, values);
  EXPECT_EQ(times_identity(to_ort_sparse(s)), matrix);
  const Ort::Value value = to_ort_sparse(s);
  const auto back = std::get<CsrView<const float>>(from_ort_sparse<float>(value));
  EXPECT_EQ(back.values().data(), values.data());
  EXPECT_EQ(back.row_offsets().data(), offsets.data());
  EXPECT_EQ(back.columns().data(), columns.data());
}

TEST_F(OrtSparse, CopiesArraysOfAnotherForm) {
  const std::vector<int> by_axis{0, 1, 1, 1, 0, 2};
  const CooView narrow({2, 3}, TensorView(by_axis, {2, 3}).transpose(), values);
  EXPECT_EQ(times_identity(to_ort_sparse(narrow)), matrix);
  const Floats reversed{3, 2, 1};
  const CsrView strided({2, 3}, offsets, columns, TensorView(reversed).flip(0));
  EXPECT_EQ(times_identity(to_ort_sparse(strided)), matrix);

  // The runtime would take any three pairs for these three triples.
  const Indices triples{0, 0, 1, 1, 0, 0, 1, 0, 2};
  const Coo<const float> cube = from_ort_sparse<float, SparseFormat::coo>(
      to_ort_sparse(CooView({2, 1, 3}, TensorView(triples, {3, 3}), values)));
  EXPECT_EQ(elements(cube.indices()), (Indices{1, 3, 5}));
  EXPECT_EQ(dense(cube), matrix);
}

TEST_F(OrtSparse, CopiesATemporaryTensor) {
  const Tensor<float> owned{Floats(values)};
  const Ort::Value value = to_ort_sparse(Coo({6}, Tensor(Indices{1, 3, 5}), owned));
  EXPECT_NE(value.GetSparseTensorValues<float>(), owned.data());
  EXPECT_EQ(dense(std::get<0>(from_ort_sparse<float>(value))), matrix);
}

TEST_F(OrtSparse, OrdersBlocksAsTheCallerSays) {
  // Three blocks of 1 by 2, at (0, 1), (1, 0) and (2, 0).
  const Floats expected{0, 0, 1, 2, 3, 4, 0, 0, 5, 6, 0, 0};
  const std::pair<OrtBlockValues, Floats> value_orders[] = {
      {OrtBlockValues::block_by_block, {1, 2, 3, 4, 5, 6}},
      {OrtBlockValues::block_index_fastest, {1, 3, 5, 2, 4, 6}}};
  const std::pair<OrtBlockIndices, std::vector<int>> index_orders[] = {
      {OrtBlockIndices::pairs, {0, 1, 1, 0, 2, 0}},
      {OrtBlockIndices::rows_then_columns, {0, 1, 2, 1, 0, 0}}};
  const Indices wide{0, 1, 1, 0, 2, 0};
  const BlockView s({3, 4}, TensorView(wide, {3, 2}),
                    TensorView(value_orders[0].second, {3, 1, 2}));

  for (const auto& [value_order, stored_values] : value_orders) {
    for (const auto& [index_order, stored_indices] : index_orders) {
      const Ort::Value value = to_ort_sparse(s, value_order, index_order);
      std::size_t count = 0;
      const auto* const data = value.GetSparseTensorValues<float>();
      const auto* const coords =
          value.GetSparseTensorIndicesData<int>(ORT_SPARSE_BLOCK_SPARSE_INDICES, count);
      EXPECT_EQ(Floats(data, data + 6), stored_values);
      EXPECT_EQ(std::vector(coords, coords + count), stored_indices);

      const auto back = from_ort_sparse<float>(value, value_order, index_order);
      EXPECT_EQ(dense(back), expected);
      EXPECT_EQ(back.block_coords().data(), coords);
      const Ort::Value lent = to_ort_sparse(back, value_order, index_order);
      EXPECT_EQ(lent.GetSparseTensorValues<float>(), data);
      EXPECT_ERROR(from_ort_sparse<float>(value), layout, "OrtBlockValues", "OrtBlockIndices");
    }
  }
}

TEST_F(OrtSparse, PassesFullySparseTensors) {
  const Floats all_zero(6);
  const TensorView<const float> no_values;
  const TensorView<const index_t> no_indices;
  const std::vector<int> zero_offsets(3);
  const auto read = [](Ort::Value value) {
    return std::visit([](const auto& s) { return dense(s); },
                      from_ort_sparse<float>(std::move(value)));
  };
  EXPECT_EQ(read(to_ort_sparse(CooView({2, 3}, no_indices, no_values))), all_zero);
  EXPECT_EQ(read(to_ort_sparse(CsrView({2, 3}, zero_offsets, TensorView<int>(), no_values))),
            all_zero);

  constexpr auto value_order = OrtBlockValues::block_by_block;
  constexpr auto index_order = OrtBlockIndices::pairs;
  const BlockView blocks({2, 3}, no_indices.reshape({0, 2}), no_values.reshape({0, 2, 3}));
  EXPECT_EQ(dense(from_ort_sparse<float>(to_ort_sparse(blocks, value_order, index_order),
                                         value_order, index_order)),
            all_zero);
}

TEST_F(OrtSparse, ChecksWhatTheRuntimeDoesNot) {
  const Shape shape{2, 3};
  const Shape count{1};
  float one = 1;
  index_t position = 5;
  Ort::Value value = Ort::Value::CreateSparseTensor(
      detail::ort_host_memory(), &one, {shape.data(), shape.size()}, {count.data(), count.size()});
  EXPECT_ERROR(from_ort_sparse<float>(value), argument, "no indices");
  value.UseCooIndices(&position, 1);
  position = 6;  // Only now, since from 1.26 the runtime checks it too.
  EXPECT_ERROR(from_ort_sparse<float>(value), index, "6", "[2, 3]");
  EXPECT_ERROR(from_ort_sparse<int>(value), dtype, "float32", "int32");
  EXPECT_ERROR((from_ort_sparse<float, SparseFormat::csr>(value)), layout, "SparseFormat::coo");

  const Indices far{0, index_t{1} << 31};
  const BlockView wide({1, index_t{1} << 32}, TensorView(far, {1, 2}), TensorView(&one, {1, 1, 1}));
  EXPECT_ERROR(to_ort_sparse(wide, OrtBlockValues::block_by_block, OrtBlockIndices::pairs),
               overflow, "2147483648", "int32");
}

}  // namespace
}  // namespace ndv::test
