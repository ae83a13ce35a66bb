// MessagePart: a borrowed piece of an error message. It is formatted only once a check has failed,
// so a check compiles to little.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

#include "ndview/core/config.hpp"

namespace ndv::detail {

/// Text, a number, or a list of integers.
struct MessageValue {
  enum class Form { text, integer, natural, real, list };

  Form form;
  union {
    const char* text;
    const index_t* list;
    std::int64_t integer;
    std::uint64_t natural;
    double real;
  };
  std::size_t count = 0;
};

inline namespace NDVIEW_BUILD {

struct MessagePart : MessageValue {
  MessagePart(const char* words) : MessagePart(std::string_view(words)) {}
  MessagePart(const std::string& words) : MessagePart(std::string_view(words)) {}
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is kept beside it
  MessagePart(std::string_view words) : MessageValue{Form::text, {words.data()}, words.size()} {}
  MessagePart(double number) : MessageValue{Form::real, {.real = number}} {}

  template <std::signed_integral Integer>
  MessagePart(Integer number) : MessageValue{Form::integer, {.integer = number}} {}

  template <std::unsigned_integral Integer>
  MessagePart(Integer number) : MessageValue{Form::natural, {.natural = number}} {}

  template <class List>
    requires requires(const List& values) {
      { values.data() } -> std::convertible_to<const index_t*>;
    }
  MessagePart(const List& values)
      : MessageValue{Form::list, {.list = values.data()}, static_cast<std::size_t>(values.size())} {
  }
};

}  // namespace NDVIEW_BUILD

}  // namespace ndv::detail
