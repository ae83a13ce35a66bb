// Zip archives in memory, through libzip. No name of a member ever becomes a path.
#pragma once

#include <zip.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "ndview/io/file/context.hpp"
#include "ndview/io/file/file_contents.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct ZipDeleter {
  void operator()(zip_t* archive) const { zip_discard(archive); }
  void operator()(zip_file_t* member) const { zip_fclose(member); }
  void operator()(zip_source_t* source) const { zip_source_free(source); }
  void operator()(zip_error_t* error) const { zip_error_fini(error); }
};

template <class T>
using ZipPointer = std::unique_ptr<T, ZipDeleter>;

[[noreturn]] inline void fail_zip(ErrorKind kind, const char* context, const char* what,
                                  zip_error_t* error) {
  fail(kind, context, {what, ": ", zip_error_strerror(error)});
}

/// `bytes` are borrowed.
inline ZipPointer<zip_source_t> zip_source_of(ByteSpan bytes) {
  ZipPointer<zip_source_t> source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr));
  if (!source) throw std::bad_alloc();
  return source;
}

/// The archive shares `source`.
inline ZipPointer<zip_t> open_zip(const char* context, zip_source_t* source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  const ZipPointer<zip_error_t> guard(&error);
  ZipPointer<zip_t> archive(zip_open_from_source(source, flags, &error));
  if (archive) {
    zip_source_keep(source);
    return archive;
  }
  if (zip_error_code_zip(&error) == ZIP_ER_EXISTS)
    fail(ErrorKind::format, context, {"two members have the same name"});
  fail_zip(ErrorKind::format, context, "the archive is truncated or damaged", &error);
}

class ZipReader {
 public:
  struct Member {
    zip_uint64_t index;
    std::string name;
    /// What the directory claims that it inflates to.
    std::uint64_t size;
  };

  /// `bytes` must outlive this.
  ZipReader(const char* context, ByteSpan bytes)
      : archive_(open_zip(context, zip_source_of(bytes).get(), ZIP_RDONLY)), size_(bytes.size()) {}

  [[nodiscard]] std::uint64_t count() const {
    return static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
  }

  [[nodiscard]] std::vector<Member> members(const char* context) const {
    std::vector<Member> all;
    std::uint64_t unclaimed = size_;
    for (zip_uint64_t index = 0; index < count(); ++index) {
      zip_stat_t facts;
      if (zip_stat_index(archive_.get(), index, 0, &facts) != 0) refuse(context);
      if (facts.comp_size > unclaimed) {
        fail(ErrorKind::format, context,
             {"the members overlap: up to ", in_quotes(facts.name),
              ", they take more than the file's ", size_, " bytes"});
      }
      unclaimed -= facts.comp_size;
      all.push_back({index, facts.name, facts.size});
    }
    return all;
  }

  /// Never inflates more than the size claimed, which must fit in memory.
  [[nodiscard]] FileContents read(const char* context, const Member& member) const {
    const ZipPointer<zip_file_t> file(zip_fopen_index(archive_.get(), member.index, 0));
    if (!file) refuse(context);
    const auto read_some = [&](void* to, std::uint64_t wanted) {
      const zip_int64_t count = zip_fread(file.get(), to, wanted);
      if (count < 0)
        fail_zip(ErrorKind::format, context, "it is damaged", zip_file_get_error(file.get()));
      return static_cast<std::uint64_t>(count);
    };
    const auto size = static_cast<std::size_t>(member.size);
    const auto memory = std::const_pointer_cast<void>(allocate_bytes(static_cast<index_t>(size)));
    // It is the read past the end that makes libzip compare the checksum.
    char extra = 0;
    if (read_some(memory.get(), size) != size || read_some(&extra, 1) != 0) {
      fail(ErrorKind::format, context,
           {"it is damaged: it does not inflate to the ", size, " bytes that it claims"});
    }
    return {{static_cast<const std::byte*>(memory.get()), size}, memory, size};
  }

 private:
  [[noreturn]] void refuse(const char* context) const {
    fail_zip(ErrorKind::format, context, "it cannot be read", zip_get_error(archive_.get()));
  }

  ZipPointer<zip_t> archive_;
  std::uint64_t size_;
};

class ZipWriter {
 public:
  explicit ZipWriter(const char* operation)
      : operation_(operation),
        output_(zip_source_of({})),
        archive_(open_zip(operation, output_.get(), ZIP_TRUNCATE)) {}

  /// `name` is UTF-8 with no NUL.
  void add(const std::string& name, std::vector<std::byte> contents, bool deflates) {
    ZipPointer<zip_source_t> source = zip_source_of(contents_.emplace_back(std::move(contents)));
    const zip_int64_t added =
        zip_file_add(archive_.get(), name.c_str(), source.get(), ZIP_FL_ENC_UTF_8);
    check_call(added >= 0);
    [[maybe_unused]] const zip_source_t* const now_the_archives = source.release();
    // NumPy's level, and its date: 1 January 1980, so that equal tensors give equal files.
    const auto index = static_cast<zip_uint64_t>(added);
    check_call(zip_set_file_compression(archive_.get(), index,
                                        deflates ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 6) == 0 &&
               zip_file_set_dostime(archive_.get(), index, 0, 0x21, 0) == 0);
  }

  [[nodiscard]] std::string finish() && {
    // libzip writes nothing for an archive with no members, which is only its closing record.
    if (contents_.empty()) return std::string("PK\5\6").append(18, '\0');
    check_call(zip_close(archive_.get()) == 0);
    [[maybe_unused]] const zip_t* const closed = archive_.release();
    contents_.clear();

    zip_stat_t facts;
    std::string bytes;
    if (zip_source_stat(output_.get(), &facts) == 0 && zip_source_open(output_.get()) == 0) {
      bytes.resize(static_cast<std::size_t>(facts.size));
      if (zip_source_read(output_.get(), bytes.data(), bytes.size()) == std::ssize(bytes))
        return bytes;
    }
    fail_zip(ErrorKind::io, operation_, "cannot make the archive", zip_source_error(output_.get()));
  }

 private:
  void check_call(bool succeeded) const {
    if (!succeeded)
      fail_zip(ErrorKind::io, operation_, "cannot make the archive", zip_get_error(archive_.get()));
  }

  const char* operation_;
  std::vector<std::vector<std::byte>> contents_;
  ZipPointer<zip_source_t> output_;
  ZipPointer<zip_t> archive_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
