// ndv::Error, and `fail`: the one path by which the library reports anything.
#pragma once

#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ndview/core/config.hpp"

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
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  /// What the error is about.
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

namespace detail::inline NDVIEW_BUILD {

/// A borrowed part of a message. Formatting is left to `fail`, so that a check compiles to little.
class MessagePart {
 public:
  MessagePart(const char* text) : MessagePart(std::string_view(text)) {}
  MessagePart(const std::string& text) : MessagePart(std::string_view(text)) {}
  MessagePart(std::string_view text) : form_(Form::text), text_(text.data()), count_(text.size()) {}
  MessagePart(double number) : form_(Form::real), real_(number) {}

  template <std::signed_integral Integer>
  MessagePart(Integer number) : form_(Form::integer), integer_(number) {}

  template <std::unsigned_integral Integer>
  MessagePart(Integer number) : form_(Form::natural), natural_(number) {}

  template <class List>
    requires requires(const List& list) {
      { list.data() } -> std::convertible_to<const index_t*>;
    }
  MessagePart(const List& list)
      : form_(Form::list), list_(list.data()), count_(static_cast<std::size_t>(list.size())) {}

  /// Appends the part to `message`. Integers never take the locale's digit grouping.
  NDVIEW_COLD void append_to(std::string& message) const {
    switch (form_) {
      case Form::text:
        message.append(text_, count_);
        break;
      case Form::integer:
        append_number(message, "%lld", integer_);
        break;
      case Form::natural:
        append_number(message, "%llu", natural_);
        break;
      case Form::real:
        append_number(message, "%g", real_);
        break;
      case Form::list:
        message.append("[");
        for (std::size_t i = 0; i < count_; ++i) {
          append_number(message, i == 0 ? "%lld" : ", %lld", static_cast<long long>(list_[i]));
        }
        message.append("]");
        break;
    }
  }

 private:
  enum class Form { text, integer, natural, real, list };

  template <class Number>
  static void append_number(std::string& message, const char* format, Number number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, format, number);
    message.append(digits);
  }

  Form form_;
  union {
    const char* text_;
    const index_t* list_;
    long long integer_;
    unsigned long long natural_;
    double real_;
  };
  std::size_t count_ = 0;
};

/// Throws "operation: parts...", or prints it and aborts where exceptions are off.
[[noreturn]] NDVIEW_COLD inline void fail(ErrorKind kind, const char* operation,
                                          std::initializer_list<MessagePart> parts) {
  std::string message(operation);
  message.append(": ");
  for (const MessagePart& part : parts) part.append_to(message);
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
