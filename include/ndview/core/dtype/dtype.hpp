// DType, and the map between it and C++ element types.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>

#include "ndview/core/dtype/narrow_float.hpp"
#include "ndview/core/error.hpp"

namespace ndv {

// GCC takes the enumerator `float16` to shadow the type of that name.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

/// An element type, numbered as in ONNX's `TensorProto.DataType`.
enum class DType : std::int32_t {
  undefined = 0,         ///< no type
  float32 = 1,           ///< `float`
  uint8 = 2,             ///< `std::uint8_t`
  int8 = 3,              ///< `std::int8_t`
  uint16 = 4,            ///< `std::uint16_t`
  int16 = 5,             ///< `std::int16_t`
  int32 = 6,             ///< `std::int32_t`
  int64 = 7,             ///< `std::int64_t`
  string = 8,            ///< `std::string`
  boolean = 9,           ///< `bool`
  float16 = 10,          ///< IEEE half precision
  float64 = 11,          ///< `double`
  uint32 = 12,           ///< `std::uint32_t`
  uint64 = 13,           ///< `std::uint64_t`
  complex64 = 14,        ///< `std::complex<float>`
  complex128 = 15,       ///< `std::complex<double>`
  bfloat16 = 16,         ///< float32's range, in 16 bits
  float8_e4m3fn = 17,    ///< up to 448, with no infinity
  float8_e4m3fnuz = 18,  ///< up to 240, with no infinity or -0
  float8_e5m2 = 19,      ///< up to 57344
  float8_e5m2fnuz = 20,  ///< up to 57344, with no infinity or -0
  // From here on there is no C++ type: an AnyView carries these, and `cast` reads them.
  uint4 = 21,        ///< 0 to 15, two in a byte
  int4 = 22,         ///< -8 to 7, two in a byte
  float4_e2m1 = 23,  ///< up to 6, two in a byte
  float8_e8m0 = 24,  ///< a power of two, for scales
  uint2 = 25,        ///< 0 to 3, four in a byte
  int2 = 26,         ///< -2 to 1, four in a byte
};

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

namespace detail::inline NDVIEW_BUILD {

struct DTypeFacts {
  const char* name;
  int bits;
  int alignment;
};

template <class T>
constexpr DTypeFacts facts_of(const char* name) {
  return {name, 8 * sizeof(T), alignof(T)};
}

/// Indexed by the DType's number.
inline constexpr DTypeFacts dtype_table[] = {
    {"undefined", 0, 1},
    facts_of<float>("float32"),
    facts_of<std::uint8_t>("uint8"),
    facts_of<std::int8_t>("int8"),
    facts_of<std::uint16_t>("uint16"),
    facts_of<std::int16_t>("int16"),
    facts_of<std::int32_t>("int32"),
    facts_of<std::int64_t>("int64"),
    facts_of<std::string>("string"),
    facts_of<bool>("boolean"),
    facts_of<float16>("float16"),
    facts_of<double>("float64"),
    facts_of<std::uint32_t>("uint32"),
    facts_of<std::uint64_t>("uint64"),
    facts_of<std::complex<float>>("complex64"),
    facts_of<std::complex<double>>("complex128"),
    facts_of<bfloat16>("bfloat16"),
    facts_of<float8_e4m3fn>("float8_e4m3fn"),
    facts_of<float8_e4m3fnuz>("float8_e4m3fnuz"),
    facts_of<float8_e5m2>("float8_e5m2"),
    facts_of<float8_e5m2fnuz>("float8_e5m2fnuz"),
    {"uint4", 4, 1},
    {"int4", 4, 1},
    {"float4_e2m1", 4, 1},
    {"float8_e8m0", 8, 1},
    {"uint2", 2, 1},
    {"int2", 2, 1},
};

constexpr const DTypeFacts& facts(DType dtype) {
  const auto number = static_cast<std::size_t>(dtype);
  return dtype_table[number < std::size(dtype_table) ? number : 0];
}

template <class T, class... Candidates>
concept OneOf = (std::same_as<T, Candidates> || ...);

template <class T>
constexpr DType find_dtype() {
  // Integers go by size and sign, so that `long` and `long long` are both int64.
  if constexpr (Integer<T>) {
    constexpr bool is_signed = std::is_signed_v<T>;
    if (sizeof(T) == 1) return is_signed ? DType::int8 : DType::uint8;
    if (sizeof(T) == 2) return is_signed ? DType::int16 : DType::uint16;
    if (sizeof(T) == 4) return is_signed ? DType::int32 : DType::uint32;
    if (sizeof(T) == 8) return is_signed ? DType::int64 : DType::uint64;
  }
  if (std::same_as<T, bool>) return DType::boolean;
  if (std::same_as<T, float>) return DType::float32;
  if (std::same_as<T, double>) return DType::float64;
  if (std::same_as<T, float16>) return DType::float16;
  if (std::same_as<T, bfloat16>) return DType::bfloat16;
  if (std::same_as<T, float8_e4m3fn>) return DType::float8_e4m3fn;
  if (std::same_as<T, float8_e4m3fnuz>) return DType::float8_e4m3fnuz;
  if (std::same_as<T, float8_e5m2>) return DType::float8_e5m2;
  if (std::same_as<T, float8_e5m2fnuz>) return DType::float8_e5m2fnuz;
  if (std::same_as<T, std::complex<float>>) return DType::complex64;
  if (std::same_as<T, std::complex<double>>) return DType::complex128;
  if (std::same_as<T, std::string>) return DType::string;
  return DType::undefined;
}

}  // namespace detail::inline NDVIEW_BUILD

/// A type that a tensor can hold, const or not.
template <class T>
concept Element = detail::find_dtype<std::remove_const_t<T>>() != DType::undefined;

/// The `DType` of a C++ element type.
template <Element T>
inline constexpr DType dtype_of = detail::find_dtype<std::remove_const_t<T>>();

/// The enumerator's name, such as "float32"; "undefined" for a number that is no DType.
NDVIEW_PER_BUILD constexpr std::string_view dtype_name(DType dtype) noexcept {
  return detail::facts(dtype).name;
}

/// The bits that one element takes in memory; 0 for a number that is no DType.
NDVIEW_PER_BUILD constexpr int dtype_bits(DType dtype) noexcept {
  return detail::facts(dtype).bits;
}

/// Prints the name.
NDVIEW_PER_BUILD inline std::ostream& operator<<(std::ostream& stream, DType dtype) {
  return stream << dtype_name(dtype);
}

namespace detail::inline NDVIEW_BUILD {

template <class T>
concept Floating = OneOf<T, float, double> || is_narrow_float<T>;

/// An element type that has an order.
template <class T>
concept Real = Floating<T> || std::integral<T>;

template <class T>
concept ComplexNumber = OneOf<T, std::complex<float>, std::complex<double>>;

/// The type that arithmetic on a `T` is done in: float for the narrow floats.
template <class T>
using compute_t = std::conditional_t<is_narrow_float<T>, float, T>;

/// Whether some C++ type has this dtype.
constexpr bool has_element_type(DType dtype) {
  return dtype > DType::undefined && dtype < DType::uint4;
}

template <class... Ts>
struct TypeList {};

/// One C++ type for each dtype that has any.
using ElementTypes =
    TypeList<float, double, float16, bfloat16, float8_e4m3fn, float8_e4m3fnuz, float8_e5m2,
             float8_e5m2fnuz, bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
             std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::complex<float>,
             std::complex<double>, std::string>;

/// Calls `f(std::type_identity<T>())` for the listed `T` that has `dtype`; an error if none does.
template <class F, class First, class... Rest>
decltype(auto) with_element_type(const char* operation, DType dtype, F&& f,
                                 TypeList<First, Rest...> /*candidates*/) {
  if (dtype == dtype_of<First>) return f(std::type_identity<First>());
  if constexpr (sizeof...(Rest) > 0) {
    return with_element_type(operation, dtype, f, TypeList<Rest...>());
  } else {
    fail(ErrorKind::dtype, operation, {"cannot take elements of type ", dtype_name(dtype)});
  }
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
