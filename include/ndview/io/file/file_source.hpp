// FileSource: what a loader reads, be it on disk or in memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>
#include "ndview/io/file/file_contents.hpp"
#include "ndview/io/file/file_path.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {
struct OpenedFile;
}

/// The parameter type of every loader: a path, or the contents of a file in memory.
class FileSource {
 public:
  /// Anything that makes a `FilePath`. A string is always a path, never the contents.
  template <std::convertible_to<FilePath> Path>
  NDVIEW_PER_BUILD FileSource(const Path& path) : path_(path), is_path_(true) {}

  /// Borrows a span, vector or array of `std::byte` for the call. What is loaded is a copy.
  template <std::convertible_to<std::span<const std::byte>> Bytes>
  NDVIEW_PER_BUILD FileSource(const Bytes& bytes NDVIEW_LIFETIMEBOUND) : memory_{bytes, nullptr} {}

  /// Takes over a vector. What is loaded points into it where it can.
  NDVIEW_PER_BUILD FileSource(std::vector<std::byte>&& bytes)
      : memory_(detail::contents_of(std::move(bytes))) {}

 private:
  friend detail::OpenedFile;

  FilePath path_;
  detail::FileContents memory_;
  bool is_path_ = false;
};

}  // namespace ndv
