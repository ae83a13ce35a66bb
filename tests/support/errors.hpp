// Asserting on ndv::Error.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

#include "ndview/core/error.hpp"

namespace ndv::test {

/// Whether `action` throws an Error of this kind whose message holds every one of `fragments`.
template <class Action>
testing::AssertionResult fails(const Action& action, ErrorKind kind,
                               std::initializer_list<std::string_view> fragments) {
  try {
    action();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (error.kind() != kind) return testing::AssertionFailure() << "wrong kind for: " << message;
    for (const std::string_view fragment : fragments) {
      if (message.find(fragment) == std::string_view::npos) {
        return testing::AssertionFailure() << '"' << fragment << "\" is not in: " << message;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "no error";
}

}  // namespace ndv::test

/// EXPECT_ERROR(t[9], index, "9", "[2, 3]"): the expression, the ErrorKind, parts of the message.
#define EXPECT_ERROR(expression, kind, ...)                                                  \
  EXPECT_TRUE(ndv::test::fails([&] { static_cast<void>(expression); }, ndv::ErrorKind::kind, \
                               {__VA_ARGS__}))
