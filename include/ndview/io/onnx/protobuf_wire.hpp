// Protocol Buffers' wire format, through protozero, with its exceptions turned into ndv::Error.
#pragma once

// protozero does not compile under the min and max of <windows.h>.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/varint.hpp>
#pragma pop_macro("max")
#pragma pop_macro("min")

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "ndview/io/file/file_image.hpp"
#include "ndview/io/file/raw_elements.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

using WireType = protozero::pbf_wire_type;

/// Protocol Buffers allows no longer message or field.
inline constexpr index_t longest_message = INT32_MAX;

[[noreturn]] NDVIEW_COLD inline void fail_truncated(const char* context) {
  fail(ErrorKind::format, context, {"the file is truncated or damaged: a field runs past its end"});
}

/// Returns `read()`, which calls protozero.
template <std::invocable Read>
auto read_wire(const char* context, const Read& read) {
  try {
    return read();
  } catch (const protozero::end_of_buffer_exception&) {
    fail_truncated(context);
  } catch (const protozero::exception& error) {
    fail(ErrorKind::format, context, {"this is not a valid ONNX file (", error.what(), ")"});
  }
}

/// One occurrence of a field. Asking for a value of another wire type is an error.
class WireField {
 public:
  /// Consumes the next field of `reader`, which is not at its end.
  WireField(const char* context, protozero::pbf_reader& reader) : context_(context) {
    reader.next();
    number_ = static_cast<int>(reader.tag());
    type_ = reader.wire_type();
    if (type_ == WireType::varint) {
      bits_ = reader.get_uint64();
    } else if (type_ == WireType::fixed32) {
      bits_ = reader.get_fixed32();
    } else if (type_ == WireType::fixed64) {
      bits_ = reader.get_fixed64();
    } else {
      check_length(reader.data());
      const protozero::data_view view = reader.get_view();
      bytes_ = text_bytes({view.data(), view.size()});
    }
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_packed() const { return type_ == WireType::length_delimited; }

  [[nodiscard]] std::int64_t integer() const {
    expect(WireType::varint);
    return static_cast<std::int64_t>(bits_);
  }

  [[nodiscard]] ByteSpan bytes() const {
    expect(WireType::length_delimited);
    return bytes_;
  }

  [[nodiscard]] std::string_view text() const { return as_text(bytes()); }

  /// Calls `take(bits)` for each number of a repeated field of `type`, packed or not.
  template <std::invocable<std::uint64_t> Take>
  void for_each_number(WireType type, const Take& take) const {
    if (!is_packed()) {
      expect(type);
      take(bits_);
    } else if (type == WireType::varint) {
      const char* next = text().data();
      const char* const end = next + bytes_.size();
      const auto next_varint = [&] { return protozero::decode_varint(&next, end); };
      while (next != end) take(read_wire(context_, next_varint));
    } else {
      const std::size_t width = type == WireType::fixed32 ? 4 : 8;
      if (bytes_.size() % width != 0) fail_truncated(context_);
      for (std::size_t at = 0; at < bytes_.size(); at += width) {
        take(little_endian_value(bytes_.subspan(at, width)));
      }
    }
  }

 private:
  /// protozero would keep only the low 32 bits of a length.
  void check_length(protozero::data_view rest) const {
    const char* start = rest.data();
    const std::uint64_t length = protozero::decode_varint(&start, start + rest.size());
    if (length <= longest_message) return;
    fail(ErrorKind::format, context_,
         {"field ", number_, " claims ", length, " bytes, which is more than the format allows"});
  }

  void expect(WireType type) const {
    if (type_ == type) return;
    fail(ErrorKind::format, context_,
         {"field ", number_, " has the wrong wire type: the file is damaged, or holds another ",
          "kind of message"});
  }

  const char* context_;
  int number_ = 0;
  WireType type_ = WireType::unknown;
  std::uint64_t bits_ = 0;
  ByteSpan bytes_;
};

/// Calls `visit(field)` for each field of `message`, in the order of the file.
template <std::invocable<const WireField&> Visit>
void for_each_field(const char* context, ByteSpan message, const Visit& visit) {
  protozero::pbf_reader reader(reinterpret_cast<const char*>(message.data()), message.size());
  while (reader) visit(read_wire(context, [&] { return WireField(context, reader); }));
}

/// Visits only the occurrences of the field with this `number`.
template <std::invocable<const WireField&> Visit>
void for_each_field(const char* context, ByteSpan message, int number, const Visit& visit) {
  for_each_field(context, message, [&](const WireField& field) {
    if (field.number() == number) visit(field);
  });
}

/// The bytes of a field, of which the last occurrence counts; empty if there is none.
inline ByteSpan last_bytes(const char* context, ByteSpan message, int number) {
  ByteSpan bytes = message.first(0);
  for_each_field(context, message, number, [&](const WireField& field) { bytes = field.bytes(); });
  return bytes;
}

/// Builds a message. Unlike protozero's writer, it leaves a tensor's elements where they are.
class MessageWriter {
 public:
  explicit MessageWriter(const char* operation) : operation_(operation) {}

  void add_integer(int number, std::int64_t value) { add_key(number, WireType::varint, value); }

  void add_text(int number, std::string_view text) {
    add_key(number, WireType::length_delimited, std::ssize(text));
    pending_.append(text);
  }

  /// Adds a field whose value is `contents`: raw elements, or another message.
  void add_image(int number, const FileImage& contents) {
    add_key(number, WireType::length_delimited, contents.size_bytes(operation_));
    image_.append_bytes(std::exchange(pending_, {}));
    image_.append(contents);
  }

  /// Refuses a message that would take at least `bytes`.
  void check_room_for(index_t bytes) const {
    if (bytes <= longest_message) return;
    fail(ErrorKind::overflow, operation_,
         {"the message would take at least ", bytes,
          " bytes, but the format stops at 2 GiB; use save_npy"});
  }

  /// The message; an error if it is too long for Protocol Buffers to read.
  [[nodiscard]] FileImage finish() {
    image_.append_bytes(std::exchange(pending_, {}));
    check_room_for(image_.size_bytes(operation_));
    return std::move(image_);
  }

 private:
  /// The key, and the varint that follows it: a value or a length.
  void add_key(int number, WireType type, std::int64_t varint) {
    const auto out = std::back_inserter(pending_);
    protozero::write_varint(out, protozero::tag_and_type(number, type));
    protozero::write_varint(out, static_cast<std::uint64_t>(varint));
  }

  const char* operation_;
  FileImage image_;
  std::string pending_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
