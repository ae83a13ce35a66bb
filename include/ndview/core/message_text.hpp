// The text of a part of a message, whatever the locale.
#pragma once

#include <charconv>
#include <string>

#include "ndview/core/message_part.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class... Arguments>
void append_number(std::string& message, Arguments... number_and_format) {
  char digits[32];
  message.append(digits, std::to_chars(digits, digits + sizeof digits, number_and_format...).ptr);
}

NDVIEW_COLD NDVIEW_INLINE_IF_HEADER_ONLY void append_text(std::string& message,
                                                          const MessageValue& value) {
  using Form = MessageValue::Form;
  if (value.form == Form::text) message.append(value.text, value.count);
  if (value.form == Form::integer) append_number(message, value.integer);
  if (value.form == Form::natural) append_number(message, value.natural);
  if (value.form == Form::real) append_number(message, value.real, std::chars_format::general, 6);
  if (value.form != Form::list) return;
  message.append("[");
  for (std::size_t i = 0; i < value.count; ++i)
    append_number(message.append(i == 0 ? "" : ", "), value.list[i]);
  message.append("]");
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
