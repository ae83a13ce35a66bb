#include "ndview/interop/dlpack.hpp"

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "interop/samples.hpp"
#include "support/errors.hpp"

namespace ndv::test {
namespace {

/// What another library would hand over: the floats 0 to 11, and a deleter that counts its calls.
template <class Managed>
struct Producer {
  explicit Producer(const Shape& extents, const Shape& steps = {})
      : shape(extents), strides(steps) {
    tensor = {data.data(),
              {kDLCPU, 0},
              shape.rank(),
              {kDLFloat, 32, 1},
              shape.data(),
              strides.empty() ? nullptr : strides.data(),
              0};
    managed.manager_ctx = this;
    managed.deleter = [](Managed* self) { ++static_cast<Producer*>(self->manager_ctx)->deletions; };
    if constexpr (requires { managed.version; }) managed.version = {1, 0};
  }

  Tensor<float> data = counting({12});
  Shape shape;
  Shape strides;
  Managed managed{};
  DLTensor& tensor = managed.dl_tensor;
  int deletions = 0;
};

using Plain = Producer<DLManagedTensor>;

Shape strides_of(const DLTensor& tensor) {
  return std::span(tensor.strides, static_cast<std::size_t>(tensor.ndim));
}

TEST(Dlpack, TakesNullStridesAsRowMajor) {
  const Plain source({3, 4});
  const AnyView view = from_dlpack(source.tensor);
  EXPECT_EQ(view.mutable_data(), source.data.data());
  EXPECT_EQ(view.strides(), (Shape{4, 1}));
}

TEST(Dlpack, FollowsByteOffsetAndAReversedAxis) {
  const Plain source({2, 3}, {4, -1});
  source.tensor.byte_offset = 3 * sizeof(float);
  EXPECT_EQ(elements(from_dlpack(source.tensor).as<float>()),
            (std::vector<float>{3, 2, 1, 7, 6, 5}));
}

TEST(Dlpack, TakesEmptyScalarAndOddlyStridedTensors) {
  const Plain empty({2, 0, 4}, {7, 7, 7});
  empty.tensor.data = nullptr;
  empty.tensor.byte_offset = 8;
  EXPECT_EQ(from_dlpack(empty.tensor).shape(), (Shape{2, 0, 4}));
  EXPECT_TRUE(from_dlpack(empty.tensor).is_contiguous());
  EXPECT_TRUE(from_dlpack(Plain({1, 5}, {1, 1}).tensor).is_contiguous());

  const Plain scalar({});
  scalar.tensor.shape = nullptr;
  EXPECT_EQ(&from_dlpack(scalar.tensor).as<float>().item(), scalar.data.data());
}

TEST(Dlpack, MakesLanesALastAxis) {
  const Plain source({2}, {2});
  source.tensor.dtype.lanes = 3;
  const TensorView<float> view = from_dlpack(source.tensor).as<float>();
  EXPECT_EQ(view.shape(), (Shape{2, 3}));
  EXPECT_EQ(elements(view), (std::vector<float>{0, 1, 2, 6, 7, 8}));
}

TEST(Dlpack, TakesOnlyMemoryThatTheHostCanRead) {
  const Plain source({2});
  for (const DLDeviceType device : {kDLCUDAHost, kDLROCMHost, kDLCUDAManaged}) {
    source.tensor.device.device_type = device;
    EXPECT_EQ(from_dlpack(source.tensor).data(), source.data.data());
  }
  source.tensor.device.device_type = kDLCUDA;
  EXPECT_ERROR(from_dlpack(source.tensor), unsupported, "device type 2", "copy it to the CPU");
  const std::int32_t future_device = 99;
  std::memcpy(&source.tensor.device.device_type, &future_device, sizeof future_device);
  EXPECT_ERROR(from_dlpack(source.tensor), unsupported, "device type 99");
}

TEST(Dlpack, MapsTypesAsItsHeaderNamesThem) {
  const struct {
    DType dtype;
    int code;
  } types[] = {
      {DType::int4, kDLInt},
      {DType::int8, kDLInt},
      {DType::int64, kDLInt},
      {DType::uint2, kDLUInt},
      {DType::uint16, kDLUInt},
      {DType::float16, kDLFloat},
      {DType::float64, kDLFloat},
      {DType::bfloat16, kDLBfloat},
      {DType::complex64, kDLComplex},
      {DType::complex128, kDLComplex},
#if defined(DLPACK_MAJOR_VERSION) && DLPACK_MINOR_VERSION >= 1
      {DType::boolean, kDLBool},
      {DType::float8_e4m3fn, kDLFloat8_e4m3fn},
      {DType::float8_e4m3fnuz, kDLFloat8_e4m3fnuz},
      {DType::float8_e5m2, kDLFloat8_e5m2},
      {DType::float8_e5m2fnuz, kDLFloat8_e5m2fnuz},
      {DType::float8_e8m0, kDLFloat8_e8m0fnu},
      {DType::float4_e2m1, kDLFloat4_e2m1fn},
#endif
  };
  alignas(16) char data[16] = {};
  for (const auto& [dtype, code] : types) {
    DLManagedTensor* const managed = to_dlpack(AnyView(data, dtype, {1}));
    EXPECT_EQ(managed->dl_tensor.dtype.code, code);
    EXPECT_EQ(managed->dl_tensor.dtype.bits, dtype_bits(dtype));
    EXPECT_EQ(from_dlpack(managed).dtype(), dtype);
  }
}

TEST(Dlpack, ExportsRowMajorStridesWhereAnyWouldDo) {
  float data[5] = {};
  DLManagedTensor* managed = to_dlpack(TensorView(data, {1, 5, 1}, {1, 1, 9}));
  EXPECT_EQ(strides_of(managed->dl_tensor), (Shape{5, 1, 1}));
  managed->deleter(managed);
  managed = to_dlpack(zeros<float>({2, 0, 4}));
  EXPECT_EQ(strides_of(managed->dl_tensor), (Shape{4, 4, 1}));
  EXPECT_EQ(managed->dl_tensor.data, nullptr);
  managed->deleter(managed);
}

TEST(Dlpack, RefusesWhatItCannotExport) {
  char data[2] = {};
  EXPECT_ERROR(to_dlpack(zeros<std::string>({2})), unsupported, "string");
  EXPECT_ERROR(to_dlpack(counting({2}).as_const()), read_only, "[2]", "to_dlpack_versioned");
  EXPECT_ERROR(to_dlpack(AnyView(data, DType::int4, {4}).narrow(0, 1, 2)), layout, "clone");
}

TEST(Dlpack, WrapsWithoutReading) {
  float only = 0;
  EXPECT_EQ(from_dlpack(to_dlpack(TensorView(&only, {vast_extent, vast_extent}))).data(), &only);
}

template <class Managed>
struct ManagedDlpack : testing::Test {
  static Managed* exported(const AnyTensor& x) {
#ifdef DLPACK_MAJOR_VERSION
    if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
      return to_dlpack_versioned(x);
    } else
#endif
      return to_dlpack(x);
  }
};

#ifdef DLPACK_MAJOR_VERSION
using ManagedTypes = testing::Types<DLManagedTensor, DLManagedTensorVersioned>;
#else
using ManagedTypes = testing::Types<DLManagedTensor>;
#endif
TYPED_TEST_SUITE(ManagedDlpack, ManagedTypes);

TYPED_TEST(ManagedDlpack, CallsTheDeleterOnceAfterTheLastShare) {
  Producer<TypeParam> source({3, 4});
  AnyTensor row = from_dlpack(&source.managed)[1];
  EXPECT_EQ(row.data(), source.data.data() + 4);
  EXPECT_EQ(source.deletions, 0);
  row = AnyTensor();
  EXPECT_EQ(source.deletions, 1);

  source.managed.deleter = nullptr;
  EXPECT_EQ(from_dlpack(&source.managed).size(), 12);
}

TYPED_TEST(ManagedDlpack, CallsTheDeleterOnceOnEveryFailure) {
  const struct {
    void (*spoil)(DLTensor&);
    ErrorKind kind;
    const char* message;
  } faults[] = {
      {[](DLTensor& t) { t.device.device_type = kDLCUDA; }, ErrorKind::unsupported, "device"},
      {[](DLTensor& t) { t.dtype.code = kDLOpaqueHandle; }, ErrorKind::unsupported, "code 3"},
      {[](DLTensor& t) { t.dtype.bits = 24; }, ErrorKind::unsupported, "24 bits"},
      {[](DLTensor& t) { t.dtype.lanes = 0; }, ErrorKind::unsupported, "0 lanes"},
      {[](DLTensor& t) { t.ndim = -1; }, ErrorKind::shape, "rank -1"},
      {[](DLTensor& t) { t.ndim = 13; }, ErrorKind::shape, "rank 13"},
      {[](DLTensor& t) { t.shape = nullptr; }, ErrorKind::argument, "shape is null"},
      {[](DLTensor& t) { t.shape[0] = -3; }, ErrorKind::shape, "[-3, 4]"},
      {[](DLTensor& t) { t.shape[0] = INT64_MAX; }, ErrorKind::overflow, "overflows"},
      {[](DLTensor& t) { t.strides[0] = INT64_MIN; }, ErrorKind::overflow, "strides"},
      {[](DLTensor& t) { t.data = nullptr; }, ErrorKind::argument, "null"},
      {[](DLTensor& t) { t.byte_offset = 1; }, ErrorKind::layout, "misaligned"},
      {[](DLTensor& t) { t.byte_offset = UINT64_MAX; }, ErrorKind::overflow, "byte_offset"},
  };
  for (const auto& fault : faults) {
    Producer<TypeParam> source({3, 4}, {4, 1});
    fault.spoil(source.tensor);
    EXPECT_TRUE(fails([&] { static_cast<void>(from_dlpack(&source.managed)); }, fault.kind,
                      {"from_dlpack", fault.message}));
    EXPECT_EQ(source.deletions, 1) << fault.message;
  }
  EXPECT_ERROR(from_dlpack(static_cast<TypeParam*>(nullptr)), argument, "null");
}

TYPED_TEST(ManagedDlpack, KeepsATensorAliveUntilItsDeleterRuns) {
  Tensor<float> x = counting({2, 3});
  const BufferWatch buffer(x);
  TypeParam* const managed = this->exported(x.flip(1));
  EXPECT_EQ(managed->dl_tensor.data, &x(0, 2));
  EXPECT_EQ(strides_of(managed->dl_tensor), (Shape{3, -1}));
  x = Tensor<float>();
  EXPECT_TRUE(buffer.is_alive());
  managed->deleter(managed);
  EXPECT_FALSE(buffer.is_alive());
}

TYPED_TEST(ManagedDlpack, RoundTripsAnyStrides) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Tensor<float> x = random_strided(random, trial % 5, true);
    const AnyTensor back = from_dlpack(this->exported(x));
    ASSERT_EQ(back.data(), x.data());
    ASSERT_EQ(back.shape(), x.shape());
    ASSERT_EQ(elements(back.as<float>()), elements(x));
  }
}

#ifdef DLPACK_MAJOR_VERSION

using Versioned = Producer<DLManagedTensorVersioned>;

TEST(VersionedDlpack, CarriesTheReadOnlyFlagBothWays) {
  Versioned source({2});
  source.managed.flags = DLPACK_FLAG_BITMASK_IS_COPIED;
  EXPECT_FALSE(from_dlpack(&source.managed).is_read_only());
  source.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  EXPECT_ERROR(from_dlpack(&source.managed).as<float>(), read_only, "[2]");

  DLManagedTensorVersioned* const managed = to_dlpack_versioned(source.data.as_const());
  EXPECT_EQ(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  EXPECT_EQ(managed->version.major, 1U);
  managed->deleter(managed);
}

TEST(VersionedDlpack, TakesAnyMinorVersionButNoOtherMajor) {
  Versioned source({2});
  source.managed.version = {1, 99};
  EXPECT_EQ(from_dlpack(&source.managed).size(), 2);
  source.managed.version = {2, 0};
  source.tensor.ndim = -1;  // not to be read
  EXPECT_ERROR(from_dlpack(&source.managed), unsupported, "DLPack 2.0");
  EXPECT_EQ(source.deletions, 2);
}

#if DLPACK_MINOR_VERSION >= 1
TEST(VersionedDlpack, RefusesPaddedSubByteElements) {
  Versioned source({2});
  source.managed.flags = DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
  source.tensor.dtype = {kDLInt, 4, 1};
  EXPECT_ERROR(from_dlpack(&source.managed), unsupported, "int4", "padded");
  EXPECT_EQ(source.deletions, 1);
}
#endif

#endif

}  // namespace
}  // namespace ndv::test
