// The functions of vocabulary_cases.py: losses, masks, statistics, grids and windows.
#pragma once

#include <cstdint>

#include "ops/peers/calls.hpp"

namespace ndv::test {

template <class Pair>
Results both_of(const Pair& pair) {
  const auto& [first, second] = pair;
  return {first, second};
}

inline void offer_over_lanes(Calls& calls) {
  using A = const Arguments&;
  calls.offer<float, double, float16>("masked_softmax", [](const auto& x, A a) {
    return masked_softmax(x, a.array<bool>(1), a.integer(2));
  });
  calls.offer<float, double>("masked_log_softmax", [](const auto& x, A a) {
    return masked_log_softmax(x, a.indices(1), a.integer(2), {.temperature = 2});
  });
  calls.offer<float, double, float16>("cross_entropy", [](const auto& x, A a) {
    return cross_entropy(x, a.indices(1), a.integer(2), {.ignore_index = a.integer(3)});
  });
  calls.offer<float16>("widened", [](const auto& x, A a) {
    const index_t axis = a.integer(1);
    const auto like = [](const auto& result) { return empty<float>(result.shape()); };
    const auto [best, tokens] = topk(x, a.integer(2), axis);
    Results results{like(x).flip(0), like(x), like(amax(x, axis)), like(best), like(amax(x, axis))};
    softmax_into(results[0].as<float>(), x, axis);
    log_softmax_into(results[1].as<float>(), x, axis);
    logsumexp_into(results[2].as<float>(), x, axis);
    softmax_topk_into(results[3].as<float>(), tokens, x, a.integer(2), axis);
    cross_entropy_into(results[4].as<float>(), x, argmin(x, axis), axis);
    return results;
  });
  calls.offer<float, double>(
      "top_p_filter", [](const auto& x, A a) { return top_p_filter(x, a.real(1), a.integer(2)); });

  calls.offer<float, std::uint8_t>("argmax_axes", [](const auto& x, A a) {
    const ArgmaxOptions options{.keepdims = a.flag(2), .select_last = a.flag(3)};
    return Results{argmax(x, a.list(1), options), argmin<int>(x, a.list(1), options)};
  });
  calls.offer<float16, std::int32_t>("max_with_index_axes", [](const auto& x, A a) {
    return both_of(max_with_index(x, a.list(1), {.keepdims = a.flag(2), .select_last = a.flag(3)}));
  });
  calls.offer<double>("min_with_index_axes", [](const auto& x, A a) {
    return both_of(min_with_index(x, a.list(1), {.keepdims = a.flag(2), .select_last = a.flag(3)}));
  });
  calls.offer<float, float16>("logsumexp_axes", [](const auto& x, A a) {
    return logsumexp(x, a.list(1), {.keepdims = a.flag(2)});
  });
  calls.offer<float, double, float16, std::uint8_t>("var", [](const auto& x, A a) {
    return var(x, a.list(1), {.keepdims = a.flag(2), .ddof = a.integer(3)});
  });
  calls.offer<float, std::int32_t>("stddev", [](const auto& x, A) { return stddev(x); });
}

inline void offer_vocabulary(Calls& calls) {
  using A = const Arguments&;
  using std::int32_t;
  offer_over_lanes(calls);
  calls.offer<float, int32_t>("relu", [](const auto& x, A) { return relu(x); });
  calls.offer<float, double>("log1p", [](const auto& x, A) { return log1p(x); });
  calls.offer<float, double>("expm1", [](const auto& x, A) { return expm1(x); });
  calls.offer<float, double>("rsqrt", [](const auto& x, A) { return rsqrt(x); });

  calls.offer<index_t, std::int8_t, std::uint16_t, bool>(
      "bincount", [](const auto& x, A a) { return bincount(x, a.integer(1)); });
  calls.offer<float, int32_t>("searchsorted", [](const auto& x, A a) {
    return searchsorted(x, a.like(x, 1), {.right = a.flag(2)});
  });
  calls.offer<float, std::uint8_t>("add_at", [](const auto& x, A a) {
    add_at(x, a.indices(1), a.like(x, 2));
    return x;
  });

  calls.offer<float, double>("linspace",
                             [](const auto& x, A a) { return linspace(x(0), x(1), a.integer(1)); });
  calls.offer<index_t>("eye", [](const auto& x, A) { return eye(x(0), x(1), x(2)); });
  calls.offer<float>("tril", [](const auto& x, A a) { return tril(x, a.integer(1)); });
  calls.offer<bool>("triu", [](const auto& x, A a) { return triu(x, a.integer(1)); });
  calls.offer<float>("meshgrid", [](const auto& x, A a) {
    const auto [xs, ys, zs] = meshgrid(x, a.like(x, 1), a.like(x, 2));
    return Results{meshgrid(x)[0], meshgrid(x, a.like(x, 1))[1], xs, ys, zs};
  });
  calls.offer<float>("moveaxis",
                     [](const auto& x, A a) { return moveaxis(x, a.integer(1), a.integer(2)); });
  calls.offer<float>("sliding_window", [](const auto& x, A a) {
    return sliding_window(x, a.integer(1), a.integer(2), a.integer(3));
  });
  calls.offer<float, index_t>("pad_sequence", [](const auto& x, A a) {
    return both_of(pad_sequence({x, a.like(x, 1), a.like(x, 2)}, -1));
  });
  calls.offer<float, int32_t>("in_order", [](const auto& x, A) {
    return Results{contiguous(x), ravel(x), ravel(AnyTensor(x)), asarray<double>(x),
                   asarray<float>(AnyView(x))};
  });
  calls.offer<float, int32_t>("run_time_type", [](const auto& x, A a) {
    const auto dtype = static_cast<DType>(a.integer(1));
    const AnyTensor out = empty(x.transpose().shape(), dtype).transpose();
    cast_into(out, AnyView(x));
    return Results{cast(AnyView(x), dtype), out, zeros(x.shape(), dtype)};
  });
}

}  // namespace ndv::test
