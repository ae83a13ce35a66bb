#include "ndview/interop/onnx.hpp"

#include <onnx/common/tensor.h>
#include <onnx/onnx_pb.h>

#include <complex>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

using Proto = onnx::TensorProto;
using Strings = std::vector<std::string>;

/// The accessors of onnx-light's Tensor that the adapter reads, in a namespace that is not ONNX's.
/// Unlike ONNX 1.12's, it can be moved and can refer to a file.
class LightTensor {
 public:
  enum DataLocation { DEFAULT, EXTERNAL };

  LightTensor() = default;
  explicit LightTensor(const onnx::Tensor& fields, DataLocation location = DEFAULT)
      : fields_(std::make_unique<onnx::Tensor>(fields)), location_(location) {}

  const auto& name() const { return fields_->name(); }
  const auto& sizes() const { return fields_->sizes(); }
  auto elem_type() const { return fields_->elem_type(); }
  auto is_segment() const { return fields_->is_segment(); }
  auto segment_begin() const { return fields_->segment_begin(); }
  auto segment_end() const { return fields_->segment_end(); }
  const auto& raw() const { return fields_->raw(); }
  const auto& floats() const { return fields_->floats(); }
  const auto& doubles() const { return fields_->doubles(); }
  const auto& int32s() const { return fields_->int32s(); }
  const auto& int64s() const { return fields_->int64s(); }
  const auto& uint64s() const { return fields_->uint64s(); }
  const auto& strings() const { return fields_->strings(); }
  const DataLocation& data_location() const { return location_; }

 private:
  std::unique_ptr<onnx::Tensor> fields_;
  DataLocation location_ = DEFAULT;
};

/// Where onnx-light's TensorProto differs from protobuf's.
struct LightProto {
  /// A field of bytes or text, which is not a range.
  template <class Byte>
  struct Buffer {
    const Byte* data() const { return reinterpret_cast<const Byte*>(bytes.data()); }
    std::size_t size() const { return bytes.size(); }
    std::string bytes;
  };
  struct Text : std::string {};

  Buffer<char> name() const { return {fields.name()}; }
  auto data_type() const { return static_cast<Proto::DataType>(fields.data_type()); }
  auto data_location() const { return fields.data_location(); }
  bool has_segment() const { return fields.has_segment(); }
  const auto& segment() const {
    if (!has_segment()) throw std::runtime_error("the segment is not set");
    return fields.segment();
  }
  const auto& dims() const { return extents; }
  const auto& raw_data() const { return raw; }
  const auto& float_data() const { return fields.float_data(); }
  const auto& double_data() const { return fields.double_data(); }
  const auto& int32_data() const { return fields.int32_data(); }
  const auto& int64_data() const { return fields.int64_data(); }
  const auto& uint64_data() const { return fields.uint64_data(); }
  const auto& string_data() const { return strings; }

  Proto fields;
  std::vector<std::uint64_t> extents;
  Buffer<std::uint8_t> raw;
  std::vector<Text> strings;
};

Proto proto(int type, const Shape& shape) {
  Proto tensor;
  tensor.set_name("w");
  tensor.set_data_type(type);
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  return tensor;
}

Proto with_int32s(int type, const Shape& shape, const std::vector<int>& entries) {
  Proto tensor = proto(type, shape);
  tensor.mutable_int32_data()->Add(entries.begin(), entries.end());
  return tensor;
}

/// The same tensor as another of the four types.
template <class Source>
Source as_source(const Proto& from) {
  if constexpr (std::same_as<Source, Proto>) {
    return from;
  } else if constexpr (std::same_as<Source, LightProto>) {
    LightProto light{from, {from.dims().begin(), from.dims().end()}, {from.raw_data()}, {}};
    for (const std::string& text : from.string_data()) light.strings.push_back({text});
    return light;
  } else {
    onnx::Tensor tensor;
    tensor.setName(from.name());
    tensor.elem_type() = from.data_type();
    tensor.sizes().assign(from.dims().begin(), from.dims().end());
    tensor.floats().assign(from.float_data().begin(), from.float_data().end());
    tensor.doubles().assign(from.double_data().begin(), from.double_data().end());
    tensor.int32s().assign(from.int32_data().begin(), from.int32_data().end());
    tensor.int64s().assign(from.int64_data().begin(), from.int64_data().end());
    tensor.uint64s().assign(from.uint64_data().begin(), from.uint64_data().end());
    tensor.strings().assign(from.string_data().begin(), from.string_data().end());
    if (from.has_raw_data()) tensor.set_raw_data(from.raw_data());
    if (from.has_segment()) {
      tensor.set_segment_begin_and_end(from.segment().begin(), from.segment().end());
    }
    return Source(tensor);
  }
}

template <class Source>
struct Onnx : testing::Test {
  /// The elements that `from_onnx` views, which a copy must have too.
  template <class T>
  static std::vector<T> viewed(const Proto& from) {
    const auto source = as_source<Source>(from);
    std::vector<T> seen = elements(from_onnx(source).template as<const T>());
    EXPECT_EQ(elements(copy_from_onnx(source).template as<T>()), seen);
    return seen;
  }

  /// The elements of a tensor that cannot be viewed, copied or taken over.
  template <class T>
  static std::vector<T> copied(const Proto& from) {
    auto source = as_source<Source>(from);
    EXPECT_ERROR(from_onnx(source), layout, "from_onnx", "copy_from_onnx");
    std::vector<T> seen = elements(copy_from_onnx(source).template as<T>());
    EXPECT_EQ(elements(from_onnx(std::move(source)).template as<T>()), seen);
    return seen;
  }

  static const void* floats_of(const Source& source) {
    if constexpr (requires { source.float_data(); }) {
      return source.float_data().data();
    } else {
      return source.floats().data();
    }
  }
};

using Sources = testing::Types<Proto, onnx::Tensor, LightProto, LightTensor>;
TYPED_TEST_SUITE(Onnx, Sources);

TYPED_TEST(Onnx, ViewsAndTakesOverTypedStorageInPlace) {
  Proto floats = proto(Proto::FLOAT, {2, 3});
  floats.mutable_float_data()->Resize(6, 1.5F);
  auto source = as_source<TypeParam>(floats);
  const void* const data = this->floats_of(source);
  EXPECT_EQ(from_onnx(source).mutable_data(), data);
  EXPECT_EQ(from_onnx(source).shape(), (Shape{2, 3}));
  EXPECT_TRUE(from_onnx(std::as_const(source)).is_read_only());
  EXPECT_NE(copy_from_onnx(source).data(), data);

  const AnyTensor kept = from_onnx(std::move(source));
  source = TypeParam();
  EXPECT_EQ(kept.data(), data);
  EXPECT_EQ(elements(kept.as<float>()), std::vector(6, 1.5F));
}

TYPED_TEST(Onnx, ViewsEveryFieldThatHoldsItsOwnType) {
  Proto longs = proto(Proto::INT64, {});
  longs.add_int64_data(INT64_MIN);
  EXPECT_EQ(this->template viewed<std::int64_t>(longs), std::vector{INT64_MIN});

  Proto naturals = proto(Proto::UINT64, {1});
  naturals.add_uint64_data(UINT64_MAX);
  EXPECT_EQ(this->template viewed<std::uint64_t>(naturals), std::vector{UINT64_MAX});

  Proto complex = proto(Proto::COMPLEX128, {1});
  complex.add_double_data(1);
  complex.add_double_data(-2);
  EXPECT_EQ(this->template viewed<std::complex<double>>(complex).at(0), std::complex(1., -2.));

  EXPECT_EQ(this->template viewed<int>(with_int32s(Proto::INT32, {2}, {-7, 7})),
            (std::vector{-7, 7}));
  EXPECT_TRUE(this->template viewed<std::uint8_t>(proto(Proto::UINT8, {2, 0})).empty());
}

TYPED_TEST(Onnx, PrefersRawData) {
  Proto shorts = with_int32s(Proto::INT16, {2}, {5, 6});
  shorts.set_raw_data("\x01\x02\xFF\xFF");
  EXPECT_EQ(this->template viewed<std::int16_t>(shorts), (std::vector<std::int16_t>{0x0201, -1}));
  // So short a string lies inside the tensor object, and moves with it.
  const AnyTensor kept = from_onnx(as_source<TypeParam>(shorts));
  EXPECT_EQ(kept.as<std::int16_t>()(0), 0x0201);
}

TYPED_TEST(Onnx, CopiesWidenedElements) {
  EXPECT_EQ(this->template copied<std::uint8_t>(with_int32s(Proto::UINT8, {3}, {0, 200, 3})),
            (std::vector<std::uint8_t>{0, 200, 3}));
  EXPECT_EQ(this->template copied<float16>(with_int32s(Proto::FLOAT16, {1}, {0xC000})).at(0), -2.F);

  Proto naturals = proto(Proto::UINT32, {1});
  naturals.add_uint64_data(UINT32_MAX);
  EXPECT_EQ(this->template copied<std::uint32_t>(naturals), std::vector{UINT32_MAX});
}

TYPED_TEST(Onnx, ReadsASegmentAsAFlatRun) {
  Proto part = with_int32s(Proto::INT32, {2, 3}, {7, 8});
  part.mutable_segment()->set_begin(3);
  part.mutable_segment()->set_end(5);
  EXPECT_EQ(from_onnx(as_source<TypeParam>(part)).shape(), Shape{2});
  part.mutable_segment()->set_end(7);
  EXPECT_ERROR(from_onnx(as_source<TypeParam>(part)), format, "segment", "7", "[2, 3]");
}

TYPED_TEST(Onnx, RefusesMalformedTensors) {
  const auto read = [](const Proto& from) { return from_onnx(as_source<TypeParam>(from)); };
  EXPECT_ERROR(read(with_int32s(Proto::INT32, {3}, {1, 2})), format, "2 entries", "[3]");
  EXPECT_ERROR(read(with_int32s(Proto::INT8, {1}, {300})), format, "300");
  EXPECT_ERROR(read(proto(Proto::STRING, {1})), format, "string_data");
  EXPECT_ERROR(read(proto(Proto::UNDEFINED, {})), format, "no data type");
  EXPECT_ERROR(read(proto(99, {})), unsupported, "99");
  EXPECT_ERROR(read(proto(Proto::FLOAT, {-1})), shape, "[-1]");
  EXPECT_ERROR(read(proto(Proto::FLOAT, {INT64_MAX, 2})), overflow, "overflows");
  Proto short_raw = proto(Proto::FLOAT, {2});
  short_raw.set_raw_data("1234567");
  EXPECT_ERROR(read(short_raw), format, "7 bytes");
}

TEST(OnnxTypes, ViewRawDataInPlace) {
  Proto message = proto(Proto::DOUBLE, {8});
  message.set_raw_data(std::string(64, '\0'));
  EXPECT_EQ(from_onnx(message).data(), message.raw_data().data());
  const auto tensor = as_source<onnx::Tensor>(message);
  EXPECT_EQ(from_onnx(tensor).data(), tensor.raw().data());
}

TEST(OnnxTypes, ViewStringsOnlyWhereTheyFormAnArray) {
  Proto message = proto(Proto::STRING, {2});
  message.add_string_data("cat");
  message.add_string_data("dog");
  EXPECT_EQ(Onnx<Proto>::copied<std::string>(message), (Strings{"cat", "dog"}));
  EXPECT_EQ(Onnx<LightProto>::copied<std::string>(message), (Strings{"cat", "dog"}));
  const auto tensor = as_source<onnx::Tensor>(message);
  EXPECT_EQ(from_onnx(tensor).data(), tensor.strings().data());
  EXPECT_EQ(elements(copy_from_onnx(tensor).as<std::string>()), (Strings{"cat", "dog"}));
}

TEST(OnnxTypes, SendExternalDataToTheFileReader) {
  Proto message = proto(Proto::FLOAT, {2});
  const LightTensor light(as_source<onnx::Tensor>(message), LightTensor::EXTERNAL);
  EXPECT_ERROR(from_onnx(light), unsupported, "'w'", "load_initializers");
  message.set_data_location(Proto::EXTERNAL);
  EXPECT_ERROR(copy_from_onnx(as_source<LightProto>(message)), unsupported, "'w'");
  EXPECT_ERROR(copy_from_onnx(message), unsupported, "'w'", "load_initializers");
}

}  // namespace
}  // namespace ndv::test
