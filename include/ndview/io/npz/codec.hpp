// Between the bytes of a .npz file, which is a zip archive of .npy files, and its tensors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ndview/io/file/named_views.hpp"
#include "ndview/io/file/opened_file.hpp"
#include "ndview/io/npy/codec.hpp"
#include "ndview/io/npz/archive.hpp"

namespace ndv {

/// The options of `load_npz` and `load_sparse_npz`.
struct NpzOptions {
  /// The element type of those members that do not say theirs, as for `load_npy`.
  DType dtype = DType::undefined;
  /// The most memory that the members may inflate to, in all. By default that is 64 times the size
  /// of the file, plus 128 MiB.
  std::optional<std::uint64_t> max_bytes = {};
  /// Whether a large file is mapped while it is loaded. The tensors are copies in any case.
  bool memory_map = true;
};

/// The options of `save_npz` and `save_sparse_npz`.
struct SaveNpzOptions {
  /// Deflates the members, as `numpy.savez_compressed` does.
  bool compress = false;
};

namespace detail::inline NDVIEW_BUILD {

inline constexpr std::string_view npy_suffix = ".npy";

/// Counts what a load allocates against its limit.
class InflationLimit {
 public:
  InflationLimit(const OpenedFile& file, const NpzOptions& options)
      : most_(options.max_bytes.value_or(limits::inflated_bytes(file.contents.bytes.size()))) {
    if (most_ > PTRDIFF_MAX) most_ = PTRDIFF_MAX;
  }

  void spend(const char* context, std::uint64_t bytes) {
    if (bytes > most_ - spent_) {
      fail(ErrorKind::overflow, context,
           {"it inflates to ", bytes, " bytes, and the limit for the whole file is ", most_,
            "; if you trust the file, raise .max_bytes"});
    }
    spent_ += bytes;
  }

 private:
  std::uint64_t most_;
  std::uint64_t spent_ = 0;
};

inline AnyTensor decode_npz_member(const char* context, const FileContents& contents, DType named,
                                   InflationLimit& limit) {
  const NpyHeader header = parse_npy_header(context, contents.bytes);
  const NpyType type = parse_npy_type(context, header.descr);
  const DType exact = exact_dtype(type);
  if (exact == DType::string)
    limit.spend(context,
                header.data.size() / static_cast<std::uint64_t>(type.bytes) * sizeof(std::string));
  return decode_npy(context, contents, exact == DType::undefined ? named : exact);
}

inline ByName<AnyTensor> decode_npz(const OpenedFile& file, const NpzOptions& options) {
  if (const std::string_view text = as_text(file.contents.bytes); !text.starts_with("PK")) {
    refuse_other_formats(file.context, text);
    fail(ErrorKind::format, file.context, {"this is not a .npz file: it is not a zip archive"});
  }
  const ZipReader archive(file.context, file.contents.bytes);
  limits::tensors.enforce(file.context, archive.count());

  // Every claim is checked before the first member is inflated.
  InflationLimit limit(file, options);
  ByName<ZipReader::Member> members;
  for (const ZipReader::Member& member : archive.members(file.context)) {
    if (member.name.ends_with('/') && member.size == 0) continue;  // a folder
    std::string_view name = member.name;
    if (name.ends_with(npy_suffix)) name.remove_suffix(npy_suffix.size());
    if (!members.emplace(name, member).second)
      fail(ErrorKind::format, file.context, {"two members are named ", in_quotes(name)});
    limit.spend(file.context.within(in_quotes(name)), member.size);
  }
  ByName<AnyTensor> tensors;
  for (const auto& [name, member] : members) {
    const Context context = file.context.within(in_quotes(name));
    tensors.emplace(
        name, decode_npz_member(context, archive.read(context, member), options.dtype, limit));
  }
  return tensors;
}

inline FileImage encode_npz(const Context& operation, const NamedViews& tensors,
                            const SaveNpzOptions& options) {
  ZipWriter archive(operation);
  for (const auto& [name, x] : tensors.checked(operation)) {
    const Context context = operation.within(in_quotes(name));
    limits::member_name.enforce(context, name.size());
    if (name.find('\0') != std::string::npos)
      fail(ErrorKind::argument, context, {"a name in a zip archive cannot hold a NUL"});
    archive.add(std::string(name).append(npy_suffix), encode_npy(context, x).to_bytes(context),
                options.compress);
  }
  FileImage image;
  image.append_bytes(std::move(archive).finish());
  return image;
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
