// The elements that .npy stores otherwise than ndview does: fixed-width strings, long doubles, and
// the 4-bit and 2-bit types, which take a byte each.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "ndview/core/text/utf8.hpp"
#include "ndview/io/file/raw_elements.hpp"
#include "ndview/io/npy/type.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The `T` whose bytes start at `at`.
template <class T>
T load_unaligned(const std::byte* at, std::endian order) {
  std::byte bytes[sizeof(T)];
  for (std::size_t i = 0; i < sizeof(T); ++i) {
    bytes[i] = at[order == std::endian::native ? i : sizeof(T) - 1 - i];
  }
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// 'S' strings keep their bytes and 'U' ones become UTF-8. Both lose the NULs that pad them.
inline AnyTensor decode_npy_strings(const char* context, const NpyType& type, const Shape& shape,
                                    const std::byte* next) {
  AnyTensor result = allocate(context, DType::string, shape);
  auto* const strings = static_cast<std::string*>(result.mutable_data());
  for (index_t i = 0, size = result.size(); i < size; ++i, next += type.bytes) {
    std::string& text = strings[i];
    if (type.kind == 'S') text = as_text({next, static_cast<std::size_t>(type.bytes)});
    for (index_t at = 0; type.kind == 'U' && at < type.bytes; at += bytes_of<char32_t>) {
      const auto code = load_unaligned<std::uint32_t>(next + at, type.order);
      if (!is_unicode_scalar(code)) {
        fail(ErrorKind::format, context,
             {"string ", i, " holds ", code, ", which is no character"});
      }
      append_utf8(text, code);
    }
    text.resize(text.find_last_not_of('\0') + 1);
  }
  return result;
}

/// The code points of `strings`, as one row each, padded with NULs to the longest.
inline AnyTensor encode_npy_strings(const char* context, const AnyView& strings) {
  const auto for_each_code_point = [&](const auto& visit) {
    index_t row = 0;
    for (std::string_view rest : strings.as<const std::string>().flat()) {
      if (rest.ends_with('\0')) {
        fail(ErrorKind::argument, context, {"string ", row, " ends in a NUL, which .npy drops"});
      }
      for (index_t column = 0; !rest.empty(); ++column) visit(row, column, take_code_point(rest));
      ++row;
    }
  };
  index_t width = 1;
  for_each_code_point([&](index_t row, index_t column, std::uint32_t code) {
    if (code == no_code_point) {
      fail(ErrorKind::argument, context, {"string ", row, " is not valid UTF-8"});
    }
    width = larger(width, column + 1);
  });
  AnyTensor result = allocate_zeroed(context, DType::uint32, {strings.size(), width});
  auto* const codes = static_cast<std::uint32_t*>(result.mutable_data());
  for_each_code_point(
      [&](index_t row, index_t column, std::uint32_t code) { codes[row * width + column] = code; });
  return result;
}

/// float64 or complex128, rounded from this machine's `long double`, as NumPy would read it here.
inline AnyTensor decode_long_doubles(const char* context, DType dtype, const Shape& shape,
                                     const std::byte* next, std::endian order) {
  AnyTensor result = allocate(context, dtype, shape);
  auto* const parts = static_cast<double*>(result.mutable_data());
  for (index_t i = 0, count = result.size_bytes() / bytes_of<double>; i < count; ++i) {
    parts[i] =
        static_cast<double>(load_unaligned<long double>(next + i * bytes_of<long double>, order));
  }
  return result;
}

/// Packs the low bits of one byte for each element.
inline AnyTensor pack_codes(const char* context, DType dtype, const Shape& shape,
                            const std::byte* codes) {
  AnyTensor result = allocate_zeroed(context, dtype, shape);
  const AnyPointer first = pointer_of(result);
  const unsigned low_bits = (1U << dtype_bits(dtype)) - 1;
  for (index_t i = 0, size = result.size(); i < size; ++i) {
    store_code(first + i, std::to_integer<unsigned>(codes[i]) & low_bits);
  }
  return result;
}

/// One byte for each packed element.
inline AnyTensor unpack_codes(const char* context, const AnyView& packed) {
  AnyTensor result = allocate(context, DType::uint8, packed.shape());
  auto* const codes = static_cast<std::uint8_t*>(result.mutable_data());
  const AnyPointer first = pointer_of(packed);
  for_each_pair(layout_of(result), layout_of(packed), [&](index_t to, index_t from) {
    codes[to] = static_cast<std::uint8_t>(load_code(first + from));
  });
  return result;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
