// The files in which ONNX tensors keep their elements, found by ONNX's own rules.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "ndview/core/text/utf8.hpp"
#include "ndview/io/file/input_file.hpp"
#include "ndview/io/file/limits.hpp"
#include "ndview/io/onnx/info.hpp"
#include "ndview/io/onnx/storage.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The regular file that `location` names inside `folder`; an error if it could be any other,
/// unless the caller trusts the folder's links.
inline std::filesystem::path external_data_path(const char* context,
                                                const std::filesystem::path& folder,
                                                std::string_view location, bool follow_links) {
  namespace fs = std::filesystem;
  const auto refuse_if = [&](bool is_refused, const char* reason) {
    if (is_refused) fail(ErrorKind::format, context, {"the location ", reason});
  };
  refuse_if(location.empty(), "is missing or empty");
  refuse_if(location.find('\0') != std::string_view::npos, "holds a NUL character");
  limits::location.enforce(context, location.size());
  // On Windows, the path's constructor would throw an exception of its own.
  refuse_if(!is_utf8(location), "is not valid UTF-8");
  const fs::path relative =
      fs::path(std::u8string(location.begin(), location.end())).lexically_normal();
  refuse_if(relative.has_root_path(), "is absolute, but must be relative to the model's folder");
  refuse_if(relative.u8string().find(u8"..") != std::u8string::npos, "may not contain '..'");

  std::error_code error;
  const auto checked = [&](auto result) {
    if (error) fail(ErrorKind::io, context, {"cannot open the file: ", error.message()});
    return result;
  };
  const fs::path base = checked(fs::canonical(folder, error));
  const auto refuse_link_if = [&](bool is_link, const char* reason) {
    if (!is_link || follow_links) return;
    fail(ErrorKind::format, context,
         {"the location ", reason, "; if you trust the folder, pass {.follow_links = true}"});
  };
  refuse_link_if(fs::is_symlink(checked(fs::symlink_status(base / relative, error))),
                 "is a symbolic link");
  fs::path real = checked(fs::canonical(base / relative, error));
  refuse_if(!fs::is_regular_file(checked(fs::status(real, error))), "is not a regular file");
  // A folder on the way may still be a link.
  refuse_link_if(
      std::mismatch(base.begin(), base.end(), real.begin(), real.end()).first != base.end(),
      "leads out of the model's folder");
  refuse_link_if(checked(fs::hard_link_count(real, error)) > 1, "has more than one hard link");
  return real;
}

/// The external data of one model. A large file is mapped once, however many tensors it holds. From
/// any other, each tensor reads only its own bytes.
class ExternalData {
 public:
  /// Looks in `folder` if that is not empty, and otherwise beside the file `model`.
  ExternalData(const FilePath& folder, const FilePath& model, bool may_map, bool follow_links)
      : folder_(folder.native()), may_map_(may_map), follow_links_(follow_links) {
    if (folder_.empty() && !model.native().empty() && !os::names_descriptor(model.native())) {
      folder_ = std::filesystem::path(model.native()).replace_filename(".");
    }
    if (folder_.empty()) return;
    // The working directory may change before a tensor is loaded.
    std::error_code error;
    std::filesystem::path absolute = std::filesystem::absolute(folder_, error);
    if (!error) folder_ = std::move(absolute);
  }

  /// The same folder, with nothing mapped, now or later, and nothing counted against the limit.
  [[nodiscard]] ExternalData afresh() const { return {folder_, {}, false, follow_links_}; }

  /// The tensor that the entries of `info` point to.
  AnyTensor load(const Context& tensor, const TensorProtoInfo& info, DType dtype,
                 const Shape& shape) {
    const FileContents raw = bytes_of(tensor, info);
    AnyTensor result = decode_raw_data(tensor, dtype, shape, raw);
    // Counted last, so that a load that fails takes nothing from those that follow.
    bytes_given_ += raw.bytes.size();
    return result;
  }

 private:
  struct Mapping {
    FileContents contents;
    /// The ranges that tensors point into, each as its end and then its start.
    std::map<std::size_t, std::size_t> claimed = {};

    /// False if a part of the range is taken.
    bool claim(std::size_t offset, std::size_t length) {
      if (length == 0) return true;
      const auto next = claimed.upper_bound(offset);
      if (next != claimed.end() && next->second < offset + length) return false;
      claimed.emplace(offset + length, offset);
      return true;
    }
  };

  FileContents bytes_of(const Context& tensor, const TensorProtoInfo& info) {
    const std::string location(entry(info, "location").value_or(""));
    const Context context = tensor.within("external data " + in_quotes(location));
    if (folder_.empty()) {
      fail(ErrorKind::argument, context,
           {"a message from memory or a descriptor has no folder to look in; ",
            "pass {.external_data_folder = ...}"});
    }
    const std::filesystem::path path =
        external_data_path(context, folder_, location, follow_links_);
    if (!mappings_.contains(path)) {
      // It is not kept open: a model may have more files than a process has descriptors.
      InputFile file(context, path);
      if (counted_files_.insert(path).second) bytes_in_files_ += file.size();
      if (!may_map_ || !file.suits_mapping()) {
        const auto [offset, length] = checked_range(context, info, file.size());
        return file.read(context, offset, length);
      }
      mappings_.emplace(path, Mapping{file.map(context)});
    }
    Mapping& mapping = mappings_.at(path);
    const FileContents& whole = mapping.contents;
    const auto [offset, length] = checked_range(context, info, whole.bytes.size());
    // Tensors may share bytes of the file, but a write to one must not show in another.
    if (!mapping.claim(offset, length))
      return InputFile(context, path).read(context, offset, length);
    return whole.part(whole.bytes.subspan(offset, length));
  }

  /// The offset and length that `info` gives, in a file of `size` bytes.
  [[nodiscard]] std::pair<std::size_t, std::size_t> checked_range(const char* context,
                                                                  const TensorProtoInfo& info,
                                                                  std::uint64_t size) const {
    const std::uint64_t offset = number(context, info, "offset").value_or(0);
    const std::uint64_t left = offset < size ? size - offset : 0;
    const std::uint64_t length = number(context, info, "length").value_or(left);
    if (offset > size || length > left) {
      fail(ErrorKind::format, context,
           {"offset ", offset, " and length ", length, " run past the file's ", size, " bytes"});
    }
    limits::external_bytes(bytes_in_files_).enforce(context, bytes_given_ + length);
    return {static_cast<std::size_t>(offset), static_cast<std::size_t>(length)};
  }

  /// The last value given for `key`.
  static std::optional<std::string_view> entry(const TensorProtoInfo& info, std::string_view key) {
    std::optional<std::string_view> value;
    for (const TensorProtoInfo::Entry& candidate : info.external_data) {
      if (candidate.key == key) value = candidate.value;
    }
    return value;
  }

  static std::optional<std::uint64_t> number(const char* context, const TensorProtoInfo& info,
                                             std::string_view key) {
    const std::optional<std::string_view> text = entry(info, key);
    if (!text) return std::nullopt;
    std::uint64_t value = 0;
    const char* const first = text->data();
    const char* const last = first + text->size();
    const auto [stop, error] = std::from_chars(first, last, value);
    if (error == std::errc() && stop == last) return value;
    fail(ErrorKind::format, context, {key, " ", in_quotes(*text), " is not a number of bytes"});
  }

  std::filesystem::path folder_;
  bool may_map_;
  bool follow_links_;
  std::set<std::filesystem::path> counted_files_;
  std::map<std::filesystem::path, Mapping> mappings_;
  std::uint64_t bytes_in_files_ = 0;
  std::uint64_t bytes_given_ = 0;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
