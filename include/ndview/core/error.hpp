// ndv::Error, and `fail`: the one path by which the library reports anything.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include "ndview/core/message_part.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/core/message_text.hpp"
#endif

namespace ndv {

/// What an `Error` is about. Later releases may add kinds.
enum class ErrorKind {
  shape,        ///< a shape or rank that is invalid, or not the one needed
  axis,         ///< an axis that is out of range or repeated
  index,        ///< an index or slice that is out of range
  dtype,        ///< an element type other than the one needed
  layout,       ///< strides, alignment or storage that cannot be viewed as asked
  read_only,    ///< write access to read-only data
  argument,     ///< any other bad value
  overflow,     ///< a size beyond what can be addressed, or beyond a stated limit
  io,           ///< a file that cannot be read or written
  format,       ///< malformed file contents
  unsupported,  ///< valid input that ndview has no way to represent
};

/// The library's only exception. Its message gives the operation, the bad value and the shape.
class Error : public std::runtime_error {
 public:
  /// An error whose `what()` is `message`.
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  /// What the error is about.
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

namespace detail::inline NDVIEW_COMPILED {

void append_text(std::string& message, const MessageValue& value);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// Throws "operation: parts...", or prints it and aborts where exceptions are off.
[[noreturn]] NDVIEW_COLD inline void fail(ErrorKind kind, const char* operation,
                                          std::initializer_list<MessagePart> parts) {
  std::string message(operation);
  message.append(": ");
  for (const MessagePart& part : parts) append_text(message, part);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw Error(kind, message);
#else
  static_cast<void>(kind);
  std::fprintf(stderr, "ndview: %s\n", message.c_str());
  std::abort();
#endif
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
