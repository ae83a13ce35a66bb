// Between the bytes of a .npy file and a tensor.
#pragma once

#include <string>
#include <string_view>

#include "ndview/io/file/file_contents.hpp"
#include "ndview/io/file/file_image.hpp"
#include "ndview/io/npy/elements.hpp"
#include "ndview/io/npy/header.hpp"
#include "ndview/io/npy/type.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The dtype to load as, given the one that the caller has `named`, if any.
inline DType npy_dtype(const char* context, std::string_view descr, const NpyType& type,
                       DType named) {
  const DType exact = exact_dtype(type);
  if (exact != DType::undefined) {
    if (named == DType::undefined || named == exact) return exact;
    fail(ErrorKind::dtype, context,
         {"the elements are ", dtype_name(exact), ", not ", dtype_name(named),
          "; to convert them, use cast"});
  }
  if (type.kind == 'V') {
    if (named == DType::undefined) {
      fail(ErrorKind::dtype, context,
           {"the elements are raw bytes, ", in_quotes(descr), "; name their type, as in {.dtype = ",
            type.bytes == 1 ? "DType::float8_e4m3fn}" : "DType::bfloat16}"});
    }
    if (named != DType::string && storage_bytes(context, named) == type.bytes) return named;
    fail(ErrorKind::dtype, context,
         {"raw elements of type ", in_quotes(descr), " cannot be ", dtype_name(named)});
  }
  const bool is_complex = type.kind == 'c';
  if ((type.kind != 'f' && !is_complex) ||
      type.bytes != (is_complex ? 2 : 1) * bytes_of<long double>) {
    fail(ErrorKind::unsupported, context, {"there is no dtype for ", in_quotes(descr)});
  }
  const DType rounded = is_complex ? DType::complex128 : DType::float64;
  if (named == rounded) return rounded;
  fail(ErrorKind::dtype, context,
       {"the elements are long doubles, ", in_quotes(descr),
        "; to round them, pass {.dtype = DType::", dtype_name(rounded), "}"});
}

inline AnyTensor decode_npy(const char* context, const FileContents& contents, DType named) {
  const NpyHeader header = parse_npy_header(context, contents.bytes);
  const NpyType type = parse_npy_type(context, header.descr);
  const DType dtype = npy_dtype(context, header.descr, type, named);
  const index_t needed = checked_size(context, header.shape, type.bytes) * type.bytes;
  if (needed > std::ssize(header.data)) {
    fail(ErrorKind::format, context,
         {"the file is truncated: ", dtype_name(dtype), " of shape ", header.shape, " needs ",
          needed, " bytes, but ", header.data.size(), " follow the header"});
  }
  const ByteSpan data = header.data.first(static_cast<std::size_t>(needed));

  const auto row_major_elements = [&](const Shape& shape) {
    if (dtype == DType::string) return decode_npy_strings(context, type, shape, data.data());
    if (dtype_bits(dtype) < 8) return pack_codes(context, dtype, shape, data.data());
    if (dtype_bits(dtype) < 8 * type.bytes) {
      return decode_long_doubles(context, dtype, shape, data.data(), type.order);
    }
    return RawElements{dtype, shape, data, type.order}.adopt(context, contents.part(data).owner);
  };
  if (!header.fortran_order) return row_major_elements(header.shape);
  Shape reversed;
  for (int axis = header.shape.rank(); axis-- > 0;) reversed.push_back(header.shape[axis]);
  return row_major_elements(reversed).transpose();
}

inline FileImage encode_npy(const char* operation, const AnyView& x) {
  const bool is_text = x.dtype() == DType::string;
  AnyTensor stored(x, nullptr);
  if (is_text) stored = encode_npy_strings(operation, x);
  if (dtype_bits(x.dtype()) < 8) stored = unpack_codes(operation, x);
  const std::string descr =
      is_text ? std::string("<U").append(std::to_string(stored.extent(1))) : npy_descr(x.dtype());
  FileImage image;
  image.append_bytes(format_npy_header(descr, x.shape()));
  image.append_elements(stored, stored.owner());
  return image;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
