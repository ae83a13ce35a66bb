#include "ndview/interop/openvino.hpp"

#include <openvino/op/convert.hpp>
#include <openvino/op/negative.hpp>
#include <openvino/op/parameter.hpp>
#include <openvino/runtime/core.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Floats = std::vector<float>;

/// A model for the CPU that negates floats of any shape of this rank.
ov::CompiledModel negation(int rank) {
  const auto input =
      std::make_shared<ov::op::v0::Parameter>(ov::element::f32, ov::PartialShape::dynamic(rank));
  const auto model = std::make_shared<ov::Model>(
      ov::OutputVector{std::make_shared<ov::op::v0::Negative>(input)}, ov::ParameterVector{input});
  return ov::Core().compile_model(model, "CPU",
                                  ov::hint::execution_mode(ov::hint::ExecutionMode::ACCURACY));
}

TEST(Openvino, RunsARequestInPlace) {
  ov::InferRequest request = negation(2).create_infer_request();
  const Tensor<float> x = counting({2, 3});
  const Tensor<float> y = zeros<float>({2, 3});
  request.set_input_tensor(to_openvino(x.as_const()));
  request.set_output_tensor(to_openvino(y));
  request.infer();
  EXPECT_EQ(elements(y), (Floats{0, -1, -2, -3, -4, -5}));
  EXPECT_EQ(from_openvino(request.get_input_tensor()).data(), x.data());
  EXPECT_EQ(from_openvino<float>(request.get_output_tensor()).data(), y.data());
}

TEST(Openvino, KeepsAnOutputAfterItsRequest) {
  Tensor<float> row;
  {
    ov::InferRequest request = negation(2).create_infer_request();
    request.set_input_tensor(to_openvino(counting({2, 3})));
    request.infer();
    row = from_openvino<float>(request.get_output_tensor())[1];
  }
  EXPECT_EQ(elements(row), (Floats{-3, -4, -5}));
}

TEST(Openvino, LetsARequestKeepATensorAlive) {
  Tensor<float> x = counting({3});
  const BufferWatch buffer(x);
  ov::InferRequest request = negation(1).create_infer_request();
  request.set_input_tensor(to_openvino(std::exchange(x, {})));
  EXPECT_TRUE(buffer.is_alive());
  request = {};
  EXPECT_FALSE(buffer.is_alive());
}

// The runtime decodes each type, so a wrong name or order of nibbles would show.
TEST(Openvino, AgreesOnWhatTheBitsMean) {
  const auto as_floats = [](const AnyView& x) {
    const ov::Tensor input = to_openvino(x);
    EXPECT_EQ(from_openvino(input).dtype(), x.dtype());
    ov::Tensor output(ov::element::f32, input.get_shape());
    const auto parameter =
        std::make_shared<ov::op::v0::Parameter>(input.get_element_type(), input.get_shape());
    ov::TensorVector outputs{output};
    EXPECT_TRUE(ov::op::v0::Convert(parameter, ov::element::f32).evaluate(outputs, {input}));
    return elements(from_openvino<float>(output));
  };
  const auto expect_numbers = [&]<class... T>() {
    for (const AnyTensor& x : {AnyTensor(counting<T>({3}))...}) {
      EXPECT_EQ(as_floats(x), (Floats{0, 1, 2})) << dtype_name(x.dtype());
    }
  };
  expect_numbers.operator()<float, double, float16, bfloat16, float8_e4m3fn, float8_e5m2,
                            std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                            std::uint16_t, std::uint32_t, std::uint64_t>();
  EXPECT_EQ(as_floats(counting<bool>({2})), (Floats{0, 1}));
  std::uint8_t bytes[] = {0x7F, 0x82};
  EXPECT_EQ(as_floats(AnyView(bytes, DType::int4, {3})), (Floats{-1, 7, 2}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::uint4, {3})), (Floats{15, 7, 2}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::uint2, {5})), (Floats{3, 3, 3, 1, 2}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::float4_e2m1, {3})), (Floats{-6, 6, 1}));
  EXPECT_EQ(as_floats(AnyView(bytes, DType::float8_e8m0, {2})), (Floats{1, 8}));
}

TEST(Openvino, ViewsARegionWithItsStrides) {
  const ov::Tensor whole = to_openvino(counting({3, 4}));
  const Tensor<float> region = from_openvino<float>(ov::Tensor(whole, {1, 1}, {3, 3}));
  EXPECT_EQ(region.strides(), (Shape{4, 1}));
  EXPECT_EQ(elements(region), (Floats{5, 6, 9, 10}));
}

TEST(Openvino, EitherInfersFromTheRightElementsOrRefuses) {
  std::mt19937 random(5);
  int with_gaps = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Tensor<float> x = random_strided(random, 3, true);
    if (fails([&] { static_cast<void>(to_openvino(x)); }, ErrorKind::layout, {"clone"})) {
      ASSERT_FALSE(x.is_contiguous());
      continue;
    }
    ASSERT_EQ(from_openvino(to_openvino(x)).data(), x.data());
    ASSERT_EQ(elements(from_openvino<float>(to_openvino(x))), elements(x));
    // OpenVINO's CPU refuses a step along the last axis.
    if (to_openvino(x).get_strides().back() != sizeof(float)) continue;
    with_gaps += x.is_contiguous() ? 0 : 1;
    // A model that has seen this shape would keep the earlier strides.
    ov::InferRequest request = negation(3).create_infer_request();
    request.set_input_tensor(to_openvino(x));
    request.infer();
    Floats expected = elements(x);
    for (float& value : expected) value = -value;
    ASSERT_EQ(elements(from_openvino<float>(request.get_output_tensor())), expected) << x.strides();
  }
  EXPECT_GT(with_gaps, 20);
}

TEST(Openvino, KeepsReadOnlyElementsSo) {
  const ov::Tensor input = to_openvino(counting({2}).as_const());
  EXPECT_TRUE(from_openvino(input).is_read_only());
  EXPECT_EQ(from_openvino<const float>(input)(1), 1);
  EXPECT_ERROR(from_openvino<float>(input), read_only, "[2]");
}

TEST(Openvino, PassesStringsScalarsAndEmptyTensors) {
  const Tensor<std::string> texts(std::vector<std::string>{"cat", "long enough to be on the heap"});
  EXPECT_EQ(to_openvino(texts).data<std::string>(), texts.data());
  ov::Tensor theirs(ov::element::string, {2});
  to_openvino(texts).copy_to(theirs);
  EXPECT_EQ(elements(from_openvino<std::string>(theirs)), elements(texts));
  EXPECT_EQ(from_openvino<float>(to_openvino(counting({3}).at(2))).item(), 2);
  EXPECT_EQ(from_openvino(to_openvino(zeros<float>({2, 0, 4}))).shape(), (Shape{2, 0, 4}));
}

TEST(Openvino, RefusesWhatTheOtherSideCannotExpress) {
  std::uint8_t bytes[2] = {};
  const AnyView nibbles(bytes, DType::int4, {2, 2});
  EXPECT_ERROR(to_openvino(counting({2, 3}).transpose()), layout, "[1, 3]", "clone");
  EXPECT_ERROR(to_openvino(counting({3}).broadcast_to({2, 3})), layout, "[0, 1]");
  EXPECT_ERROR(to_openvino(nibbles.narrow(1, 0, 1)), layout, "packed");
  EXPECT_ERROR(to_openvino(AnyView(bytes, DType::int2, {2})), unsupported, "int2", "cast");
  EXPECT_ERROR(from_openvino(ov::Tensor(ov::element::nf4, {2})), unsupported, "nf4");
  EXPECT_ERROR(from_openvino(ov::Tensor(ov::element::u8, ov::Shape(13, 1))), shape, "rank 13");
  EXPECT_ERROR(from_openvino(ov::Tensor()), argument, "not initialised");
}

TEST(Openvino, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(from_openvino(to_openvino(TensorView(&only, {vast_extent, vast_extent}))).data(),
            &only);
}

}  // namespace
}  // namespace ndv::test
