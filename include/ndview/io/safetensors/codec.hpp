// Between the bytes of a safetensors file and its tensors.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "ndview/io/file/file_image.hpp"
#include "ndview/io/file/opened_file.hpp"
#include "ndview/io/safetensors/header.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class Pairs>
concept TextPairs =
    std::convertible_to<typename Pairs::value_type, ByName<std::string>::value_type>;

/// Sorts the entries by their place, and checks that they cover the data exactly once.
inline void check_tiling(const char* context, SafetensorsHeader& header) {
  std::ranges::sort(header.entries, {}, [](const SafetensorsEntry& entry) {
    return std::pair(entry.begin, entry.end);
  });
  index_t end = 0;
  for (const SafetensorsEntry& entry : header.entries) {
    if (entry.begin != end) {
      fail(ErrorKind::format, context,
           {in_quotes(entry.name), " starts at ", entry.begin, ", and so ",
            entry.begin < end ? "overlaps" : "leaves a gap after", " the data up to ", end});
    }
    end = entry.end;
  }
  if (end != std::ssize(header.data)) {
    fail(ErrorKind::format, context,
         {end > std::ssize(header.data) ? "the file is truncated" : "the file is too long",
          ": its tensors take ", end, " bytes, but ", header.data.size(), " follow the header"});
  }
}

inline ByName<AnyTensor> decode_safetensors(const OpenedFile& file) {
  SafetensorsHeader header = parse_safetensors_header(file.context, file.contents.bytes);
  check_tiling(file.context, header);
  ByName<AnyTensor> tensors;
  for (const SafetensorsEntry& entry : header.entries) {
    const Context context = file.context.within(in_quotes(entry.name));
    const DType dtype = safetensors_dtype(context, entry.type);
    const Shape shape = shape_of_dims(context, entry.shape);
    const index_t needed = safetensors_bytes(context, dtype, shape);
    if (needed != entry.end - entry.begin) {
      fail(ErrorKind::format, context,
           {dtype_name(dtype), " of shape ", shape, " needs ", needed,
            " bytes, but data_offsets gives ", entry.end - entry.begin});
    }
    const ByteSpan data = header.data.subspan(static_cast<std::size_t>(entry.begin),
                                              static_cast<std::size_t>(needed));
    const RawElements elements{dtype, shape, data, std::endian::little};
    tensors.emplace(entry.name, elements.adopt(context, file.contents.part(data).owner));
  }
  return tensors;
}

inline FileImage encode_safetensors(const Context& operation, const NamedViews& tensors,
                                    const ByName<std::string>& metadata) {
  const ByName<AnyView> views = tensors.checked(operation);
  if (views.contains(safetensors_metadata_key)) {
    fail(ErrorKind::argument, operation,
         {"the format reserves the name ", in_quotes(safetensors_metadata_key)});
  }
  // Wider types go first, so that every tensor is aligned.
  std::vector<const ByName<AnyView>::value_type*> order;
  order.reserve(views.size());
  for (const auto& pair : views) order.push_back(&pair);
  std::ranges::sort(order, {}, [](const auto* pair) {
    return std::pair(-dtype_bits(pair->second.dtype()), std::string_view(pair->first));
  });

  std::vector<SafetensorsEntry> entries;
  index_t end = 0;
  for (const auto* pair : order) {
    const auto& [name, x] = *pair;
    const Context context = operation.within(in_quotes(name));
    const std::string type(safetensors_name(context, x.dtype()));
    const index_t bytes = safetensors_bytes(context, x.dtype(), x.shape());
    if (bytes > PTRDIFF_MAX - end)
      fail(ErrorKind::overflow, operation, {"the size of the file overflows"});
    entries.push_back({name, type, {x.shape().begin(), x.shape().end()}, end, end + bytes});
    end += bytes;
  }
  FileImage image;
  image.append_bytes(format_safetensors_header(operation, entries, metadata));
  for (const auto* pair : order) image.append_elements(pair->second);
  return image;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
