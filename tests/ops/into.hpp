// EXPECT_INTO: an `_into` form gives what its function does, wherever the output lies.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include "ndview/ndview.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace ndv::test {

/// Calls `write(out, x)` with an `out` that is contiguous, one that is permuted with gaps, one that
/// overlaps `x`, and one of the wrong shape. Returns the allocations of the first.
template <class R, class T, class Write>
std::int64_t expect_writes(const Tensor<R>& expected, const Tensor<T>& x, const Write& write) {
  const auto is_right = [&](const Tensor<R>& out) {
    return out.shape() == expected.shape() && allclose(out, expected, {.atol = 1e-5});
  };
  const auto plain = empty_like(expected);
  const std::int64_t allocations = allocations_in([&] { write(plain, x); });
  EXPECT_TRUE(is_right(plain));

  Shape doubled = expected.transpose().shape();
  doubled.push_back(2);
  const auto both = zeros<R>(doubled).transpose();
  write(both.select(0, 1), x);
  EXPECT_TRUE(is_right(both.select(0, 1)) && !any(both[0]));

  if constexpr (std::same_as<R, T>) {
    const auto memory = zeros<T>({x.size() + expected.size() + 1});
    const auto input = memory.narrow(0, 0, x.size()).reshape(x.shape());
    const auto out = memory.narrow(0, 1, expected.size()).reshape(expected.shape());
    copy_into(input, x);
    write(out, input);
    EXPECT_TRUE(is_right(out));
  }

  EXPECT_ERROR(write(zeros<R>({1, 1, 1, 1, 1, 7}), x), shape, "_into", "[1, 1, 1, 1, 1, 7]");
  return allocations;
}

}  // namespace ndv::test

/// EXPECT_INTO(tile, input, x, 2): the function, a tensor, and the arguments, which call that `x`.
#define EXPECT_INTO(name, input, ...)                                                             \
  [&] {                                                                                           \
    SCOPED_TRACE(#name);                                                                          \
    const auto expected = [&](const auto& x) { return name(__VA_ARGS__); }(input);                \
    return ndv::test::expect_writes(                                                              \
        expected, input, [&](const auto& out, const auto& x) { name##_into(out, __VA_ARGS__); }); \
  }()
