// The functions of arrange_cases.py: building, joining, scattering and sorting.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ops/peers/calls.hpp"

namespace ndv::test {

template <class T>
Results parts_of(const std::vector<Tensor<T>>& parts) {
  return {parts.begin(), parts.end()};
}

template <class T>
Results parts_of(const UniqueResult<T>& found) {
  return {found.values, found.indices, found.inverse, found.counts};
}

inline void offer_building(Calls& calls) {
  using A = const Arguments&;
  calls.offer<float, bool>("zeros_like", [](const auto& x, A) { return zeros_like(x); });
  calls.offer<float16, bool>("ones_like", [](const auto& x, A) { return ones_like(x); });
  calls.offer<float, index_t>("full_like",
                              [](const auto& x, A a) { return full_like(x, a.real(1)); });
  calls.offer<float, bool>("to_vector", [](const auto& x, A) {
    auto copy = empty_like(x).flatten();
    std::ranges::copy(to_vector(x), copy.data());
    return copy;
  });
  calls.offer<double, index_t>("arange", [](const auto& x, A) { return arange(x(0), x(1), x(2)); });
  calls.offer<index_t>("one_hot",
                       [](const auto& x, A a) { return one_hot(x, a.integer(1), a.integer(2)); });
  calls.offer<float>("concatenate", [](const auto& x, A a) {
    return concatenate({x, a.like(x, 1), a.like(x, 2)}, a.integer(3));
  });
  calls.offer<float>("stack", [](const auto& x, A a) {
    return stack(std::vector{x, a.like(x, 1)}, a.integer(2));
  });
  calls.offer<float>(
      "split", [](const auto& x, A a) { return parts_of(split(x, a.integer(1), a.integer(2))); });
  calls.offer<float>(
      "split_at", [](const auto& x, A a) { return parts_of(split(x, a.list(1), a.integer(2))); });
  calls.offer<float, std::int8_t>("tile", [](const auto& x, A a) { return tile(x, a.list(1)); });
  calls.offer<float>("repeat",
                     [](const auto& x, A a) { return repeat(x, a.indices(1), a.integer(2)); });
  calls.offer<float>("repeat_flat", [](const auto& x, A a) { return repeat(x, a.integer(1)); });
  calls.offer<float>("rot90", [](const auto& x, A a) { return rot90(x, a.integer(1), a.list(2)); });
  calls.offer<float>("pad", [](const auto& x, A a) {
    std::vector<Padding> widths;
    for (const auto width : a.indices(1)) widths.push_back({width[0], width[1]});
    return pad(x, widths, a.real(2));
  });
}

inline void offer_scattering(Calls& calls) {
  using A = const Arguments&;
  calls.offer<float, std::int8_t>("gather_nd", [](const auto& x, A a) {
    return gather_nd(x, a.indices(1), {.batch_dims = a.integer(2)});
  });
  calls.offer<float>("sequence_mask",
                     [](const auto& x, A a) { return sequence_mask(x, a.indices(1), a.real(2)); });
  calls.offer<float>("put",
                     [](const auto& x, A a) { return put(x, a.indices(1), a.like(x, 2)), x; });
  calls.offer<float>(
      "place", [](const auto& x, A a) { return place(x, a.array<bool>(1), a.like(x, 2)), x; });
  calls.offer<float>("put_where", [](const auto& x, A a) {
    return put_where(x, a.array<bool>(1), a.like(x, 2)), x;
  });
  calls.offer<float, std::int8_t>("put_along_axis", [](const auto& x, A a) {
    return put_along_axis(x, a.indices(1), a.like(x, 2), a.integer(3)), x;
  });
}

inline void offer_ordering(Calls& calls) {
  using A = const Arguments&;
  calls.offer<float, float16, std::uint8_t, index_t, bool>(
      "sort", [](const auto& x, A a) { return sort(x, a.integer(1)); });
  calls.offer<float, double, std::int32_t>("argsort", [](const auto& x, A a) {
    return argsort(x, a.integer(1), {.descending = a.flag(2)});
  });
  calls.offer<index_t>("unique_consecutive",
                       [](const auto& x, A) { return unique_consecutive(x); });
  calls.offer<float, index_t>("unique", [](const auto& x, A) { return parts_of(unique_all(x)); });
  calls.offer<float, index_t>(
      "unique_along", [](const auto& x, A a) { return parts_of(unique_all(x, a.integer(1))); });
  calls.offer<float, index_t>(
      "median", [](const auto& x, A a) { return median(x, a.list(1), {.keepdims = a.flag(2)}); });
  calls.offer<float, index_t>(
      "percentile", [](const auto& x, A a) { return percentile(x, a.real(1), a.list(2)); });
  calls.offer<float>("percentile_flat",
                     [](const auto& x, A a) { return percentile(x, a.real(1)); });
}

inline void offer_arranging(Calls& calls) {
  offer_building(calls);
  offer_scattering(calls);
  offer_ordering(calls);
}

}  // namespace ndv::test
