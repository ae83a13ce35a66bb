// NumPy's descriptions of element types, such as '<f4', and the dtypes they stand for.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/text/scanner.hpp"
#include "ndview/io/file/context.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// How one element is stored.
struct NpyType {
  /// NumPy's letter: b, i, u, f and c are numbers, S and U are strings, and V is raw bytes.
  char kind = 'V';
  index_t bytes = 0;
  std::endian order = std::endian::native;
};

struct NpyNumber {
  DType dtype;
  char kind;
  /// NumPy's other spellings, which only hand-written headers use.
  std::string_view letter;
  std::string_view nickname;
};

inline constexpr NpyNumber npy_numbers[] = {
    {DType::boolean, 'b', "?", "bool"},       {DType::int8, 'i', "b", "byte"},
    {DType::int16, 'i', "h", "short"},        {DType::int32, 'i', "i", "intc"},
    {DType::int64, 'i', "q", "int"},          {DType::uint8, 'u', "B", "ubyte"},
    {DType::uint16, 'u', "H", "ushort"},      {DType::uint32, 'u', "I", "uintc"},
    {DType::uint64, 'u', "Q", "uint"},        {DType::float16, 'f', "e", "half"},
    {DType::float32, 'f', "f", "single"},     {DType::float64, 'f', "d", "float"},
    {DType::float64, 'f', "d", "double"},     {DType::complex64, 'c', "F", "csingle"},
    {DType::complex128, 'c', "D", "complex"},
};

/// The dtype that holds `type` exactly, or `undefined`.
constexpr DType exact_dtype(const NpyType& type) {
  if (type.kind == 'S' || type.kind == 'U') return DType::string;
  // What ml_dtypes writes for this one type.
  if (type.kind == 'f' && type.bytes == 1) return DType::float8_e5m2;
  for (const NpyNumber& number : npy_numbers) {
    if (number.kind == type.kind && dtype_bits(number.dtype) == 8 * type.bytes) return number.dtype;
  }
  return DType::undefined;
}

/// The descr of a dtype other than string: raw bytes where NumPy has no such type.
inline std::string npy_descr(DType dtype) {
  const index_t bytes = divide_up(dtype_bits(dtype), 8);
  std::string descr = {bytes == 1 ? '|' : '<', 'V'};
  for (const NpyNumber& number : npy_numbers) {
    if (number.dtype == dtype) descr[1] = number.kind;
  }
  return descr.append(std::to_string(bytes));
}

inline NpyType parse_npy_type(const char* context, std::string_view descr) {
  NpyType type;
  std::string_view rest = descr;
  if (rest.starts_with('<')) type.order = std::endian::little;
  if (rest.starts_with('>')) type.order = std::endian::big;
  if (rest.find_first_of("<>=|") == 0) rest.remove_prefix(1);

  if (rest == "l" || rest == "L") return {rest == "l" ? 'i' : 'u', bytes_of<long>, type.order};
  for (const NpyNumber& number : npy_numbers) {
    if (rest == number.letter || rest == number.nickname || rest == dtype_name(number.dtype)) {
      return {number.kind, dtype_bits(number.dtype) / 8, type.order};
    }
  }
  if (rest.starts_with('O') || rest == "object") {
    fail(ErrorKind::unsupported, context,
         {"the elements are pickled Python objects; save an array of numbers or strings"});
  }
  constexpr std::size_t most_digits = 9;
  if (rest.find_first_of("biufcSUV") == 0 && rest.size() <= 1 + most_digits &&
      rest.find_first_not_of("0123456789", 1) == std::string_view::npos) {
    type.kind = rest[0];
    type.bytes = static_cast<index_t>(value_of_digits(rest.substr(1)));
    if (type.kind == 'U') type.bytes *= bytes_of<char32_t>;
  }
  if (type.bytes == 0) {
    fail(ErrorKind::unsupported, context, {"there is no dtype for ", in_quotes(descr)});
  }
  return type;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
