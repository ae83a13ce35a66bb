// The header of a safetensors file: a length, and then JSON that describes each tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "ndview/io/file/named_views.hpp"
#include "ndview/io/file/other_formats.hpp"
#include "ndview/io/file/raw_elements.hpp"
#include "ndview/io/safetensors/types.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

inline constexpr std::string_view safetensors_metadata_key = "__metadata__";
inline constexpr std::size_t safetensors_length_bytes = 8;

/// What the header says of one tensor. Nothing but its form has been checked.
struct SafetensorsEntry {
  std::string name;
  std::string type;
  std::vector<index_t> shape;
  index_t begin;
  index_t end;
};

struct SafetensorsHeader {
  std::vector<SafetensorsEntry> entries;
  ByName<std::string> metadata;
  /// The rest of the file.
  ByteSpan data;
};

/// Takes each entry as the parser finishes it, so that no more than one is ever held as JSON.
class SafetensorsEntries {
  using Json = nlohmann::json;
  using Event = Json::parse_event_t;

 public:
  SafetensorsEntries(const Context& context, SafetensorsHeader& header)
      : context_(context), header_(header) {}

  /// Returns whether the parser should keep `parsed`.
  bool operator()(int depth, Event event, const Json& parsed) {
    limits::json_depth.enforce(context_, static_cast<std::uint64_t>(depth));
    if (depth == 0) {
      if (event == Event::object_start || event == Event::object_end) return true;
      fail(ErrorKind::format, context_, {"the header is not a JSON object"});
    }
    if (depth > 1) {
      (is_metadata() ? limits::metadata_tokens : limits::entry_tokens).enforce(context_, ++tokens_);
      if (depth == 2 && event == Event::key) check_new(fields_, parsed, "fields");
      return true;
    }
    if (event == Event::key) {
      check_new(names_, parsed, "tensors");
      name_ = parsed.get<std::string>();
      fields_.clear();
      tokens_ = 0;
    }
    if (event == Event::key || event == Event::object_start) return true;
    if (is_metadata() && event == Event::value && parsed.is_null()) return false;
    if (event != Event::object_end) refuse("it is not a JSON object");
    is_metadata() ? take_metadata(parsed) : take_tensor(parsed);
    return false;
  }

 private:
  [[nodiscard]] bool is_metadata() const { return name_ == safetensors_metadata_key; }

  [[noreturn]] void refuse(std::string_view first, std::string_view second = {}) const {
    fail(ErrorKind::format, context_.within(in_quotes(name_)), {first, second});
  }

  void check_new(std::set<std::string>& seen, const Json& key, const char* what) const {
    const auto& name = key.get_ref<const std::string&>();
    if (!seen.insert(name).second)
      fail(ErrorKind::format, context_, {"two ", what, " are named ", in_quotes(name)});
  }

  void take_metadata(const Json& object) {
    for (const auto& item : object.items()) {
      if (!item.value().is_string()) refuse(in_quotes(item.key()), " is not a string");
      header_.metadata.emplace(item.key(), item.value().get<std::string>());
    }
  }

  [[nodiscard]] const Json& field(const Json& object, const char* key) const {
    const auto found = object.find(key);
    if (found == object.end()) refuse(key, " is missing");
    return *found;
  }

  [[nodiscard]] std::vector<index_t> counts(const Json& object, const char* key) const {
    const Json& list = field(object, key);
    if (!list.is_array()) refuse(key, " is not a list");
    std::vector<index_t> numbers;
    for (const Json& number : list) {
      if (!number.is_number_unsigned() || number.get<std::uint64_t>() > INT64_MAX)
        refuse(key, " holds something other than a whole number from 0 to 2^63 - 1");
      numbers.push_back(number.get<index_t>());
    }
    return numbers;
  }

  void take_tensor(const Json& object) {
    limits::tensors.enforce(context_, header_.entries.size() + 1);
    const Json& type = field(object, "dtype");
    if (!type.is_string()) refuse("dtype is not a string");
    const std::vector<index_t> offsets = counts(object, "data_offsets");
    if (offsets.size() != 2 || offsets[0] > offsets[1])
      refuse("data_offsets is not a start and an end");
    header_.entries.push_back(
        {name_, type.get<std::string>(), counts(object, "shape"), offsets[0], offsets[1]});
  }

  const Context& context_;
  SafetensorsHeader& header_;
  std::set<std::string> names_;
  /// These three are of the entry that is being parsed.
  std::string name_;
  std::set<std::string> fields_;
  std::uint64_t tokens_ = 0;
};

inline SafetensorsHeader parse_safetensors_header(const Context& context, ByteSpan file) {
  const bool has_length = file.size() >= safetensors_length_bytes;
  const std::uint64_t length =
      has_length ? little_endian_value(file.first(safetensors_length_bytes)) : 0;
  if (!has_length || length >> 32 != 0) {
    refuse_other_formats(context, as_text(file));
    fail(ErrorKind::format, context,
         {"this is not a safetensors file: it does not start with the length of a header"});
  }
  limits::safetensors_header.enforce(context, length);
  const ByteSpan rest = file.subspan(safetensors_length_bytes);
  if (length > rest.size()) {
    fail(ErrorKind::format, context,
         {"the file is truncated: its ", file.size(), " bytes end inside the header"});
  }
  const std::string_view text = as_text(rest.first(static_cast<std::size_t>(length)));
  SafetensorsHeader header{{}, {}, rest.subspan(text.size())};
  SafetensorsEntries entries(context, header);
  try {
    [[maybe_unused]] const auto emptied = nlohmann::json::parse(text, std::ref(entries));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();
    fail(ErrorKind::format, context,
         {"the header is not valid JSON: ", in_quotes(reason.substr(reason.find(' ') + 1))});
  }
  return header;
}

/// It is padded so that the data starts at a multiple of 8 bytes.
inline std::string format_safetensors_header(const char* operation,
                                             const std::vector<SafetensorsEntry>& entries,
                                             const ByName<std::string>& metadata) {
  nlohmann::json object = nlohmann::json::object();
  limits::metadata_tokens.enforce(operation, 2 * metadata.size());
  for (const auto& [key, value] : metadata) {
    if (!is_utf8(key) || !is_utf8(value))
      fail(ErrorKind::argument, operation,
           {"the metadata ", in_quotes(key), " is not valid UTF-8"});
    object[std::string(safetensors_metadata_key)][key] = value;
  }
  for (const SafetensorsEntry& entry : entries) {
    object[entry.name] = {
        {"dtype", entry.type}, {"shape", entry.shape}, {"data_offsets", {entry.begin, entry.end}}};
  }
  std::string text = object.dump();
  text.append(-text.size() % 8, ' ');
  limits::safetensors_header.enforce(operation, text.size());
  std::string length;
  for (std::size_t i = 0; i < safetensors_length_bytes; ++i)
    length += static_cast<char>(std::uint64_t{text.size()} >> 8 * i);
  return length + text;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
