// FilePath: a path of any usual type, without the cost of parsing <filesystem>.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "ndview/core/error.hpp"
#include "ndview/io/file/context.hpp"

#if defined(_WIN32)
#include "ndview/io/os/windows.hpp"
#else
#include "ndview/io/os/posix.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class T>
concept PathText =
    std::convertible_to<const T&, std::string_view> || std::convertible_to<const T&, os::PathView>;

/// Such as `std::filesystem::path`.
template <class T>
concept PathObject = requires(const T& path) {
  { path.native() } -> std::convertible_to<os::PathView>;
};

}  // namespace detail::inline NDVIEW_BUILD

/// The parameter type of a path: a literal, a string, a string view or a `std::filesystem::path`.
/// On Windows a wide string also serves, and a narrow one is in the code page that `fopen` uses.
class FilePath {
 public:
  /// The empty path.
  FilePath() = default;

  /// An error if the text is null, or holds a NUL character.
  template <detail::PathText Text>
  NDVIEW_PER_BUILD FilePath(const Text& text) {
    if constexpr (std::is_pointer_v<Text> || std::is_null_pointer_v<Text>) {
      if (text == nullptr) detail::fail(ErrorKind::argument, "FilePath", {"the path is null"});
    }
    native_ = detail::os::to_path(text);
    // The operating system would stop there, and open some other file.
    if (native_.find(detail::os::Path::value_type()) != detail::os::Path::npos) {
      detail::fail(ErrorKind::argument, "FilePath",
                   {detail::in_quotes(string()), " holds a NUL character"});
    }
  }

  /// From a `std::filesystem::path`.
  template <detail::PathObject Path>
  FilePath(const Path& path) : FilePath(path.native()) {}

  /// The path as the operating system takes it.
  [[nodiscard]] const detail::os::Path& native() const noexcept { return native_; }

  /// The path as text for a message.
  [[nodiscard]] NDVIEW_PER_BUILD std::string string() const { return detail::os::to_text(native_); }

 private:
  detail::os::Path native_;
};

}  // namespace ndv
