#include "ndview/interop/onnx_mlir.hpp"

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Strings = std::vector<std::string>;

OmTensorPtr omtensor(void* data, const Shape& shape, OM_DATA_TYPE type) {
  return OmTensorPtr(omTensorCreate(data, shape.data(), shape.rank(), type));
}

class OnnxMlir : public testing::Test {
  void TearDown() override { EXPECT_EQ(stand_in::live_tensors, 0); }
};

#ifdef STAND_IN_HIDES_STRIDES

TEST_F(OnnxMlir, IsRowMajorWithoutTheAccessorsOfStrides) {
  const Tensor<float> x = counting({2, 3});
  const Tensor<float> seen = from_omtensor(omtensor(x.data(), {2, 3}, ONNX_TYPE_FLOAT)).as<float>();
  EXPECT_EQ(seen.strides(), (Shape{3, 1}));
  EXPECT_EQ(omTensorGetDataPtr(to_omtensor(x).get()), x.data());
  EXPECT_ERROR(to_omtensor(x.transpose()), layout, "to_omtensor", "[1, 3]", "clone");
}

#else

Shape strides_of(const OmTensorPtr& tensor) {
  return std::span(omTensorGetStrides(tensor.get()),
                   static_cast<std::size_t>(omTensorGetRank(tensor.get())));
}

TEST_F(OnnxMlir, ViewsATensorWithItsStrides) {
  float data[] = {0, 1, 2, 3, 4, 5};
  const OmTensorPtr tensor = omtensor(data, {2, 3}, ONNX_TYPE_FLOAT);
  EXPECT_EQ(from_omtensor(tensor.get()).mutable_data(), data);
  EXPECT_TRUE(from_omtensor(&std::as_const(*tensor)).is_read_only());

  omTensorSetStrides(tensor.get(), Shape{1, 2}.data());
  const std::vector<float> expected{0, 2, 4, 1, 3, 5};
  EXPECT_EQ(elements(from_omtensor(tensor.get()).as<float>()), expected);
  const AnyTensor copy = copy_from_omtensor(tensor.get());
  EXPECT_NE(copy.data(), data);
  EXPECT_EQ(elements(copy.as<float>()), expected);
}

TEST_F(OnnxMlir, MapsEveryTypeByName) {
  alignas(16) char data[16] = {};
  // Up to 19 the numbers are ONNX's, as DType's are.
  for (int number = 1; number <= 19; ++number) {
    if (number == ONNX_TYPE_STRING) continue;
    const OmTensorPtr tensor = to_omtensor(AnyView(data, static_cast<DType>(number), {}));
    EXPECT_EQ(omTensorGetDataType(tensor.get()), number);
    EXPECT_EQ(from_omtensor(tensor.get()).dtype(), static_cast<DType>(number));
  }
  // ONNX's 20 is float8_e5m2fnuz, and its 21 is uint4.
  EXPECT_ERROR(from_omtensor(omtensor(data, {2}, ONNX_TYPE_UINT4)), unsupported, "type 20");
  EXPECT_ERROR(from_omtensor(omtensor(data, {2}, ONNX_TYPE_INT4)), unsupported, "type 21");
  EXPECT_ERROR(to_omtensor(AnyView(data, DType::float8_e5m2fnuz, {2})), unsupported, "e5m2fnuz");
  EXPECT_ERROR(to_omtensor(AnyView(data, DType::uint4, {2})), unsupported, "uint4", "cast");
}

TEST_F(OnnxMlir, TakesOverATensor) {
  auto* const data = static_cast<int*>(std::calloc(4, sizeof(int)));
  // The pointer type of onnx-mlir's own ExecutionSession.
  std::unique_ptr<OMTensor, decltype(&omTensorDestroy)> tensor(
      omtensor(data, {2, 2}, ONNX_TYPE_INT32).release(), omTensorDestroy);
  omTensorSetOwning(tensor.get(), 1);
  const Tensor<int> row = from_omtensor(std::move(tensor)).as<int>()[1];
  EXPECT_EQ(stand_in::live_tensors, 1);
  EXPECT_EQ(row.data(), data + 2);
  EXPECT_EQ(elements(row), (std::vector{0, 0}));
}

TEST_F(OnnxMlir, CopiesAnOutputThatDoesNotOwnItsElements) {
  std::vector<float> input{1, 2, 3};
  const AnyTensor output = from_omtensor(omtensor(input.data(), {3}, ONNX_TYPE_FLOAT));
  OmTensorPtr reused = to_omtensor(counting({3}));
  reused.reset(omtensor(input.data(), {3}, ONNX_TYPE_FLOAT).release());
  const AnyTensor second = from_omtensor(std::move(reused));
  EXPECT_EQ(stand_in::live_tensors, 0);
  input.assign(3, 0);
  EXPECT_EQ(elements(output.as<float>()), (std::vector<float>{1, 2, 3}));
  EXPECT_EQ(elements(second.as<float>()), (std::vector<float>{1, 2, 3}));
}

TEST_F(OnnxMlir, SharesATensorsBuffer) {
  Tensor<float> x = counting({2, 3});
  const BufferWatch buffer(x);
  OmTensorPtr tensor = to_omtensor(x);
  EXPECT_EQ(omTensorGetDataPtr(tensor.get()), x.data());
  EXPECT_EQ(strides_of(tensor), (Shape{3, 1}));
  EXPECT_EQ(omTensorGetOwning(tensor.get()), 0);
  x = Tensor<float>();
  EXPECT_TRUE(buffer.is_alive());
  tensor.reset();
  EXPECT_FALSE(buffer.is_alive());
}

// omTensorGetNumElems asserts exactly these strides.
TEST_F(OnnxMlir, GivesAContiguousViewRowMajorStrides) {
  float data[5] = {};
  EXPECT_EQ(strides_of(to_omtensor(TensorView(data, {1, 5}, {1, 1}))), (Shape{5, 1}));
  EXPECT_EQ(strides_of(to_omtensor(zeros<float>({2, 0, 4}))), (Shape{0, 4, 1}));
}

TEST_F(OnnxMlir, RoundTripsWhatIsContiguousAndRefusesTheRest) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Tensor<float> x = random_strided(random, trial % 5, true);
    if (!x.is_contiguous()) {
      EXPECT_ERROR(to_omtensor(x), layout, "to_omtensor", "clone");
      continue;
    }
    const Tensor<float> back = from_omtensor(to_omtensor(x)).as<float>();
    ASSERT_EQ(back.data(), x.data());
    ASSERT_EQ(back.shape(), x.shape());
    ASSERT_EQ(elements(back), elements(x));
  }
}

TEST_F(OnnxMlir, CopiesStringsIn) {
  const char* texts[] = {"a", "", "long enough to be on the heap", "d"};
  OmTensorPtr tensor = omtensor(static_cast<void*>(texts), {2, 2}, ONNX_TYPE_STRING);
  omTensorSetStrides(tensor.get(), Shape{1, 2}.data());
  const Strings expected{"a", texts[2], "", "d"};
  EXPECT_ERROR(from_omtensor(tensor.get()), layout, "[2, 2]", "copy_from_omtensor");
  EXPECT_EQ(elements(copy_from_omtensor(tensor.get()).as<std::string>()), expected);
  EXPECT_EQ(elements(from_omtensor(std::move(tensor)).as<std::string>()), expected);

  texts[1] = nullptr;
  EXPECT_ERROR(from_omtensor(omtensor(static_cast<void*>(texts), {4}, ONNX_TYPE_STRING)), argument,
               "string 1", "null");
}

TEST_F(OnnxMlir, CopiesStringsOutIntoOneOwnedBlock) {
  const OmTensorPtr tensor = to_omtensor(Tensor(Strings{"a", "bc", "", "d"}, {2, 2}).transpose());
  const auto* const texts = static_cast<const char* const*>(omTensorGetDataPtr(tensor.get()));
  EXPECT_EQ(Strings(texts, texts + 4), (Strings{"a", "", "bc", "d"}));
  EXPECT_EQ(omTensorGetOwning(tensor.get()), 1);
  EXPECT_TRUE(from_omtensor(to_omtensor(zeros<std::string>({0}))).empty());
  EXPECT_ERROR(to_omtensor(Tensor(Strings{std::string("a\0b", 3)})), argument, "NUL");
}

TEST_F(OnnxMlir, RefusesBadTensors) {
  float data[2] = {};
  EXPECT_ERROR(from_omtensor(OmTensorPtr()), argument, "from_omtensor", "null");
  EXPECT_ERROR(from_omtensor(omtensor(nullptr, {2}, ONNX_TYPE_FLOAT)), argument, "null", "[2]");
  EXPECT_ERROR(from_omtensor(omtensor(data, {-2}, ONNX_TYPE_FLOAT)), shape, "[-2]");
  EXPECT_ERROR(from_omtensor(omtensor(data, {2}, ONNX_TYPE_UNDEFINED)), unsupported, "type 0");
}

TEST_F(OnnxMlir, WrapsWithoutReading) {
  float only = 0;
  const TensorView vast(&only, {vast_extent, vast_extent});
  EXPECT_EQ(from_omtensor(to_omtensor(vast)).data(), &only);
}

#endif

}  // namespace
}  // namespace ndv::test
