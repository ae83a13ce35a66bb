// The names that safetensors has for element types.
#pragma once

#include <string_view>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/layout/layout.hpp"
#include "ndview/io/file/context.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct SafetensorsType {
  std::string_view name;
  DType dtype;
};

inline constexpr SafetensorsType safetensors_types[] = {{"BOOL", DType::boolean},
                                                        {"U8", DType::uint8},
                                                        {"U16", DType::uint16},
                                                        {"U32", DType::uint32},
                                                        {"U64", DType::uint64},
                                                        {"I8", DType::int8},
                                                        {"I16", DType::int16},
                                                        {"I32", DType::int32},
                                                        {"I64", DType::int64},
                                                        {"F16", DType::float16},
                                                        {"BF16", DType::bfloat16},
                                                        {"F32", DType::float32},
                                                        {"F64", DType::float64},
                                                        {"C64", DType::complex64},
                                                        {"F8_E4M3", DType::float8_e4m3fn},
                                                        {"F8_E4M3FNUZ", DType::float8_e4m3fnuz},
                                                        {"F8_E5M2", DType::float8_e5m2},
                                                        {"F8_E5M2FNUZ", DType::float8_e5m2fnuz},
                                                        {"F8_E8M0", DType::float8_e8m0},
                                                        {"F4", DType::float4_e2m1}};

inline DType safetensors_dtype(const char* context, std::string_view name) {
  for (const SafetensorsType& type : safetensors_types) {
    if (type.name == name) return type.dtype;
  }
  fail(ErrorKind::unsupported, context, {"there is no dtype for ", in_quotes(name)});
}

inline std::string_view safetensors_name(const char* context, DType dtype) {
  for (const SafetensorsType& type : safetensors_types) {
    if (type.dtype == dtype) return type.name;
  }
  fail(ErrorKind::unsupported, context,
       {"the format has no type for ", dtype_name(dtype), "; cast it, or use save_npz"});
}

/// How many bytes the elements take. The format has no room for half of one.
inline index_t safetensors_bytes(const char* context, DType dtype, const Shape& shape) {
  const index_t bits = dtype_bits(dtype);
  const index_t size = checked_size(context, shape, divide_up(bits, 8));
  if (bits >= 8) return size * (bits / 8);
  if (size % 2 != 0) {
    fail(ErrorKind::shape, context,
         {dtype_name(dtype), " of shape ", shape, " does not fill a whole number of bytes"});
  }
  return size / 2;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
